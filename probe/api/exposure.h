// A private declaration reaches callers all the same if a public one mentions it, as `#define N detail::kSize` does.
// This goes by words, since a macro or a template is no more than that until a caller uses it.
#pragma once

#include "probe/api/api.h"

namespace equiv::probe::api {

// `reached_by` is in step with the Api: the words that expose each declaration, if it is private.
void expose_what_is_mentioned(Api& api, const std::vector<std::vector<std::string>>& reached_by);

}  // namespace equiv::probe::api
