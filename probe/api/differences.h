// Compares what a header gave its callers with what it gives now, and keeps only what an old caller can notice. So
// nothing that is added counts, unless it takes over old uses.
#pragma once

#include <span>

#include "core/model/side.h"
#include "probe/api/api.h"

namespace equiv::probe::api {

struct Difference {
  std::string name;
  std::string kind;  // as reports name it
  std::string file;
  std::uint32_t line = 1;
  Both<std::string> meanings;
  std::string entity;  // the same under each of its names
  bool is_removal = false;
  bool may_be_count = false;         // the uses of the enumerator decide whether it is a difference
  bool is_judged_with_body = false;  // no difference if a source defines the function, since the engines then judge it
};

// The old name of a function, and the function of another name that it now stands for.
using Reexports = std::set<std::pair<std::string, std::string>>;

struct Comparison {
  Reexports reexports;
  std::vector<Difference> differences;  // with those that only the answers could rule out
  Questions questions;                  // to put to both versions before comparing again
};

// `elsewhere` are the new versions of other headers, to which a declaration may have moved.
Comparison compare(const Both<const Api*>& apis, std::span<const Api* const> elsewhere);

}  // namespace equiv::probe::api
