// Compares what a header gave its callers with what it gives now. Whatever differs, has gone or is new is a difference,
// unless it is shown to be harmless.
#pragma once

#include "core/model/side.h"
#include "probe/api/api.h"

namespace equiv::probe::api {

// What must be so in the rest of the project for a difference to count.
struct ListingCondition {
  enum class Kind {
    None,
    IsNoCount,          // the enumerator is not used as the count of the others
    HasNoBody,          // no source defines one of the symbols, so the engines do not judge it
    AddressIsTaken,     // of the function
    MemberIsPointedTo,  // the same, for a method
    TraitIsAsked,       // the code has a name that begins with one of the words
    IsDetected,         // a template may ask whether a member or a function of that name can be used
    IsListInitialised,  // an object of one of the types is given its fields by position
  };

  Kind kind = Kind::None;
  std::set<std::string> words;
};

struct Difference {
  std::string name;
  std::string kind;  // as reports name it
  std::string file;
  std::uint32_t line = 1;
  Both<std::string> meanings;
  std::string entity;  // the same under each of its names
  bool is_removal = false;
  ListingCondition proviso;
};

inline Difference edit_to_header(const std::string& path, Both<std::string> meanings) {
  return {path, "header", path, 1, std::move(meanings), path};
}

// The old name of a function, and the function of another name that it now stands for.
using Reexports = std::set<std::pair<std::string, std::string>>;

struct Comparison {
  Reexports reexports;
  std::set<std::string> supplied;  // special members, such as "S::~S", that another writes now and that were compared
  std::vector<Difference> differences;  // with those that only the answers could rule out
  DeferredQueries questions;            // to put to both versions before comparing again
};

Comparison compare(const Both<const Api*>& apis);

}  // namespace equiv::probe::api
