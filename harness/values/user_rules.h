// The user's rules about values. Each wraps the domain that the form would have had, and changes only what it must.
#pragma once

#include <memory>

#include "harness/values/domain.h"

namespace equiv::harness {

// `plain` itself if no rule applies to the form.
std::unique_ptr<Domain> ruled(std::unique_ptr<Domain> plain, FormId id, const Domains& domains);

// Some buffers of a record share one length. These keep them equally long; `changed` is the member that sets it.
bool are_even(const Value& record, const Form& form, const Domains& domains);
void even_out(Value& record, std::size_t changed, const Form& form, const Domains& domains);
void shorten_together(Value& record, const Form& form, const Domains& domains, const StillShows& still_shows);

}  // namespace equiv::harness
