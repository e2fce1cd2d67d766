// An instantiation as a user writes it, such as "ns::Ring<int, 4>::map<long>".
#pragma once

#include <optional>
#include <string_view>

#include "probe/unit/generics.h"

namespace equiv::probe {

struct TemplateId {
  std::string text;
  std::string name;  // without the arguments
  TemplateArguments arguments;

  bool operator==(const TemplateId&) const = default;
};

// Nothing unless it is names and balanced brackets, and ends in arguments.
std::optional<TemplateId> parse_template_id(std::string_view text);

// Whether the arguments are only names, numbers and balanced brackets, and so cannot derail what is parsed after them.
bool can_be_written(const TemplateArguments& arguments);

// Whether they are only numbers, their types and pointers to those.
bool is_plain(const TemplateArguments& arguments);

// The standard headers that declare what they name.
std::vector<std::string> headers_for(const TemplateArguments& arguments);

}  // namespace equiv::probe
