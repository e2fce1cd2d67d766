// The whole input of a call: its arguments, and the public globals, each of which is either set or left alone.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/values/domain.h"
#include "harness/values/record.h"

namespace equiv::harness {

class InputDomain {
 public:
  explicit InputDomain(const Contract& contract);

  const Domains& parts() const { return domains_; }
  // False if there is just the one input, so that one call tells all that any number could.
  bool has_choices() const { return arguments_.has_choices() || !settable_.empty(); }

  Value simplest() const;
  bool accepts(const Value& input) const;
  void mutate(Value& input, Entropy& entropy) const;
  void shrink(Value& input, const StillShows& still_shows) const;
  void store(const Value& input, std::byte* frame, std::span<std::byte* const> globals, Memory& memory) const;
  std::string print(const Value& input) const;

 private:
  const Domain& global(std::size_t index) const { return domains_[domains_.contract().globals[index].form]; }

  Domains domains_;
  RecordDomain arguments_;
  std::vector<std::size_t> settable_;
};

}  // namespace equiv::harness
