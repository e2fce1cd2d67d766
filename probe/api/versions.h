// The two versions of a header's Api, indexed so that each declaration finds its partner in the other. A type that has
// moved or been renamed, but is still known by its old name, is the same type to callers. So the old version's types go
// by their new names here.
#pragma once

#include "probe/api/differences.h"
#include "probe/tree/spelling.h"

namespace equiv::probe::api {

using Declarations = std::vector<const Declaration*>;

class Index {
 public:
  // The Api must outlive it.
  explicit Index(const Api& api);

  const Declarations& named(const std::string& name) const;
  const Declaration* partner_of(const Declaration& other) const;
  bool has_entity(const std::string& entity) const { return entities_.contains(entity); }

 private:
  std::map<std::string_view, Declarations> by_name_;
  std::set<std::string_view> entities_;
};

struct Versions {
  explicit Versions(const Both<const Api*>& apis);
  Versions(const Versions&) = delete;
  Versions& operator=(const Versions&) = delete;

  const Api& after;
  Index newer;
  std::map<std::string, std::string> old_entities;  // of the types that have moved or been renamed, by their new ones
  Api before;
  Index older;
};

bool is_type(const Declaration& declaration);

// As reports have them.
std::string name_of(Kind kind);
std::string text_of(const Declaration& declaration);
Difference difference_between(const Declaration& was, const Declaration& is, Both<std::string> meanings,
                              const std::string& kind = "");

// Adds a difference unless it is harmless, and the questions whose answers could show that it is.
void weigh_addition(const Declaration& added, const Versions& versions, Comparison& comparison);

// Adds a difference if the type has moved to a namespace in which argument-dependent lookup finds other functions.
void compare_argument_lookup(const Declaration& was, const Declaration& is, const Versions& versions,
                             Comparison& comparison);

// The old version's types must already go by their new names. `lengthened_types` are the aggregates whose lists in
// braces take more items than they did, to which this may add.
std::vector<Difference> compare_layouts(const Both<const Declaration*>& records, const Api& old_api,
                                        std::set<std::string>& lengthened_types);

}  // namespace equiv::probe::api
