// The whole input: a call's arguments or a sequence of calls; the public globals, each of which is either set or left
// alone; and what the stubs answer.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/values/callback.h"
#include "harness/values/record.h"
#include "harness/values/sequence.h"

namespace equiv::harness {

class InputDomain {
 public:
  explicit InputDomain(const Contract& contract);

  const Domains& parts() const { return domains_; }
  const Contract& contract() const { return contract_; }
  // Null unless an input is a sequence.
  SequenceDomain* sequences() { return sequences_ ? &*sequences_ : nullptr; }
  // False if there is just the one input, so that one call tells all that any number could.
  bool has_choices() const { return has_own_choices() || !settable_.empty() || !answering_.empty(); }

  Value simplest() const;
  // The input in which the judged function is called once, as in this one of a contract for single calls.
  Value from_single_call(Value input) const;
  bool accepts(const Value& input) const;
  void mutate(Value& input, MutationSource& entropy) const;
  void shrink(Value& input, const StillShows& still_shows) const;
  void store_globals(const Value& input, std::span<std::byte* const> globals, Memory& memory) const;

  std::string print(const Value& input) const;
  // Lines of source; none, if one call with plain arguments says it all.
  std::vector<std::string> script(const Value& input) const;

 private:
  bool has_own_choices() const { return sequences_ || arguments_.has_choices(); }
  const Domain& global(std::size_t index) const { return domains_[contract_.globals[index].form]; }
  const CallbackDomain& stub(std::size_t index) const { return domains_.callback(contract_.stubs[index].form); }
  void mutate_global(Value& input, MutationSource& entropy) const;
  std::vector<std::string> surroundings(const Value& input) const;

  const Contract& contract_;
  Domains domains_;
  RecordDomain arguments_;
  std::optional<SequenceDomain> sequences_;
  std::vector<std::size_t> settable_;
  std::vector<std::size_t> answering_;  // the stubs that have more than one answer
};

}  // namespace equiv::harness
