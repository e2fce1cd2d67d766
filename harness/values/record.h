// Structs, and the frame of a call's arguments. Only a record sees siblings, so it is here that a length is kept
// equal to its buffer's, that one pointer is made equal to another or to overlap it, and that the last arguments are
// left out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/values/aliased_arguments.h"
#include "harness/values/domain.h"

namespace equiv::harness {

class RecordDomain final : public Domain {
 public:
  RecordDomain(const Form& form, const Domains& domains);

  Value simplest() const override;
  bool accepts(const Value& value) const override;
  void mutate(Value& value, MutationSource& entropy) const override;
  void shrink(Value& value, const StillShows& still_shows) const override;
  void store(const Value& value, std::byte* place, Memory& memory) const override;
  void load(const std::byte* place, Memory& memory, Value& value) const override;
  std::string print(const Value& value) const override;
  std::string print_outcome(const Value& value, const Value& other) const override;

  // The value of each member of an input, and "name = value" for each.
  std::vector<std::string> texts(const Value& value) const;
  std::vector<std::string> assignments(const Value& value) const;
  bool has_choices() const { return !free_.empty(); }

 private:
  const Form& form_of(std::size_t member) const { return domains_.contract()[members_[member].form]; }
  const Domain& domain_of(std::size_t member) const;
  bool is_left_out(const Value& value, std::size_t member) const { return member + value.bits >= paired_; }
  void mutate_member(Value& value, MutationSource& entropy) const;
  bool is_cursor(std::size_t member) const;
  const Form& element_of(std::size_t buffer) const;
  bool is_negative(const Value& value, std::size_t member) const;
  bool has_negative_length(const Value& value, std::size_t buffer) const;
  bool overlaps(const Value& value, std::size_t member) const;
  void store_free(const Value& value, std::size_t member, std::byte* place, Memory& memory) const;
  std::uint64_t length_of(const Value& value, std::size_t buffer) const;
  void store_end(const Value& value, std::size_t member, std::byte* place, Memory& memory) const;
  void store_member(std::size_t member, const Value& item, std::byte* place, Memory& memory) const;
  void load_member(std::size_t member, const std::byte* place, Memory& memory, Value& item) const;

  const Form& form_;
  const std::vector<domain::Member>& members_;
  std::uint64_t most_left_out_;
  const Domains& domains_;
  AliasedArguments aliased_;
  std::vector<std::unique_ptr<Domain>> narrowed_;  // for each member that is an integer bit-field
  std::vector<std::size_t> free_;                  // the members that have values of their own
  std::vector<std::size_t> odd_;                   // those that may be negative, or overlap another
  std::vector<std::size_t> dependent_;             // those that may take their values from others, or from a default
  bool has_twins_ = false;                         // buffers that have to be as long as each other
  std::size_t paired_ = 0;                         // how many members both versions have; Added ones follow
};

}  // namespace equiv::harness
