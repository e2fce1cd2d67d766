// An argument may be an inner pointer, which leads into the object of another and so has no value of its own: see
// core/model/aliases.h.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/aliases.h"
#include "harness/values/domain.h"

namespace equiv::harness {

// In the bits of an inner pointer's item. The outer object is then laid out twice more: first to stay as it is, and
// then for the inner pointer.
inline constexpr std::uint64_t kOnACopy = 1;

class AliasedArguments {
 public:
  // There are none but among the arguments of a single call.
  AliasedArguments(const Form& record, const Domains& domains);

  bool are_possible() const { return !aliases_.empty(); }
  // Nothing, unless that member is an inner pointer and its outer object can hold it.
  std::optional<Alias> alias_of(const Value& record, std::size_t member) const;

  void add_one(Value& record, MutationSource& entropy) const;
  // Gives a value of its own to each that its outer object can no longer hold.
  void repair(Value& record) const;
  // Gives each a copy of its outer object, where the input shows without the two being one object.
  void shrink(Value& record, const StillShows& still_shows) const;
  // The other members must have been stored.
  void store(const Value& record, std::byte* place, Memory& memory) const;
  // The inner pointer as an expression, given one for its outer object.
  std::string spell(const Alias& alias, const std::string& outer) const;

 private:
  const Form& form_of(std::size_t member) const { return domains_.contract()[form_.members()[member].form]; }
  const Domain& domain_of(std::size_t member) const { return domains_[form_.members()[member].form]; }
  bool can_lay_out(const Alias& alias) const;

  const Form& form_;
  const Domains& domains_;
  std::vector<Alias> aliases_;
};

}  // namespace equiv::harness
