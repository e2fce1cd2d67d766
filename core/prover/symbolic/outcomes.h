// Whether the two versions leave the caller the same values. Memory is compared form by form, so padding is left out
// and fields pair by name. A pointer to memory that the function allocated is followed.
// What cannot be compared is a Doubt in the SymbolicState that holds it.
#pragma once

#include <map>
#include <string>

#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {

class OutcomeComparison {
 public:
  OutcomeComparison(const Contract& contract, const Inputs& inputs, const Both<BlockId>& results,
                    Both<SymbolicState>& machines);

  // Of the bits that both versions have set.
  Term agree() const { return agree_; }
  // An uninitialised value reaches the caller, which is a fault.
  Term leaks(Side side) const { return leaks_[side]; }
  // How many allocations are neither freed nor handed to the caller.
  Term lost_blocks(Side side) const;

 private:
  Both<Scalar> read(const BlockOffsets& places, Both<unsigned> width) const;
  void compare(const Form& form, const BlockOffsets& places);
  void compare_scalar(const Form& form, const BlockOffsets& places);
  void compare_hidden(const Form& form, const BlockOffsets& places);
  void compare_names(const Both<Scalar>& pointers);
  void follow(const Form& form, const Both<Scalar>& pointers);
  BlockId view_of(const Scalar& pointer, Side side);
  void compare_strings(const Both<BlockId>& views, std::uint64_t size, unsigned width);
  void compare_bytes(const Both<BlockId>& views, std::uint64_t size);
  void require(Term same) { agree_ &= same | ~(is_reached_.before & is_reached_.after); }
  void doubt_if(Side side, Term condition, const std::string& why);
  Term identity(const Form& form, const Scalar& pointer, Side side);
  Term identity_of_string(const Scalar& pointer, BlockId block, Side side);

  const Contract& contract_;
  const Inputs& inputs_;
  Both<SymbolicState>& machines_;
  TermPool& pool_;
  Term agree_ = pool_.truth(true);
  Both<Term> leaks_{pool_.truth(false), pool_.truth(false)};
  Both<Term> is_reached_{pool_.truth(true),
                         pool_.truth(true)};   // the inputs on which the outcome leads to what is being compared
  Both<std::map<BlockId, Term>> handed_over_;  // for each allocation, those on which it leads there
  unsigned depth_ = 0;
  unsigned views_ = 0;
  std::map<std::string, std::uint64_t> strings_;  // a number for each text
};

}  // namespace equiv::prover
