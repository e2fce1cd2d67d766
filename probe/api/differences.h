// Compares what a header gave its callers with what it gives now. Whatever differs, has gone or is new is a difference,
// unless it is shown to be harmless.
#pragma once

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
  bool may_be_count = false;        // the uses of the enumerator decide whether it is a difference
  std::set<std::string> judged_as;  // no difference if a source defines such a symbol, since the engines then judge it
};

// The old name of a function, and the function of another name that it now stands for.
using Reexports = std::set<std::pair<std::string, std::string>>;

struct Comparison {
  Reexports reexports;
  std::set<std::string> supplied;       // special members, such as "S::~S", that another writes now, to the same effect
  std::vector<Difference> differences;  // with those that only the answers could rule out
  Questions questions;                  // to put to both versions before comparing again
};

Comparison compare(const Both<const Api*>& apis);

}  // namespace equiv::probe::api
