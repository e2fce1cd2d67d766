// Whether the two versions leave the caller the same values. Memory is compared form by form, so padding is left out
// and fields pair by name. What cannot be compared is a Doubt on the machine that holds it.
#pragma once

#include <map>
#include <string>

#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {

class OutcomeComparison {
 public:
  OutcomeComparison(const Contract& contract, const Inputs& inputs, const Both<BlockId>& results,
                    Both<Machine>& machines);

  // Of the bits that both versions have set.
  Term agree() const { return agree_; }
  // An uninitialised value reaches the caller, which is a fault.
  Term leaks(Side side) const { return leaks_[side]; }

 private:
  Both<Scalar> read(const Places& places, Both<unsigned> width) const;
  void compare(const Form& form, const Places& places);
  void compare_scalar(const Form& form, const Places& places);
  void compare_hidden(const Form& form, const Places& places);
  Term identity(const Form& form, const Scalar& pointer, Side side);
  Term identity_of_string(const Scalar& pointer, BlockId block, Machine& machine);

  const Contract& contract_;
  const Inputs& inputs_;
  Both<Machine>& machines_;
  TermPool& pool_;
  Term agree_;
  Both<Term> leaks_;
  std::map<std::string, std::uint64_t> strings_;  // a number for each text
};

}  // namespace equiv::prover
