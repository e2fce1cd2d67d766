// Evaluates two traces side by side on a few concrete inputs, with made-up results for their calls. This proves
// nothing. But most guessed invariants are false and most loop alignments are wrong, and a run shows that a thousand
// times sooner than a solver.
#pragma once

#include <deque>
#include <map>

#include <llvm/ADT/DenseMap.h>

#include "core/model/side.h"
#include "core/prover/lockstep/trace.h"

namespace equiv::prover::lockstep {

// The value of every term, with each loop on some trip.
class Valuation {
 public:
  explicit Valuation(unsigned seed) : seed_(seed) {}

  llvm::APInt operator[](Term term) const;
  bool satisfies(Term condition) const { return (*this)[condition].isOne(); }

  // The variable has the value that the term has in that valuation, or in this one if that is null.
  void bind(Term variable, Term value, const Valuation* when = nullptr) { bindings_[variable->id] = {value, when}; }
  void inherit(Term variable, const Valuation& earlier) { bind(variable, variable, &earlier); }

 private:
  using Addresses = std::vector<std::uint64_t>;

  llvm::APInt compute_value(Term term) const;
  llvm::APInt value_of_call(Term call) const;
  std::uint8_t byte_at(Term byte_array, std::uint64_t address) const;
  void add_written(Term byte_array, Addresses& addresses) const;

  unsigned seed_;
  llvm::DenseMap<std::uint32_t, std::pair<Term, const Valuation*>> bindings_;
  mutable llvm::DenseMap<std::uint32_t, llvm::APInt> values_;
};

class ConcreteSimulation {
 public:
  // The traces have the same number of loops.
  ConcreteSimulation(const Both<Trace>& traces, Term given);

  // A new variable, which counts the trips round that pair of loops.
  Term trips(std::size_t loop) const { return trips_[loop]; }
  // A checkpoint that was passed with no match; null if the versions stayed in step.
  const Checkpoint* unmatched() const { return unmatched_; }
  // Whether the condition ever held as both versions began a trip round the loop.
  bool has_seen(std::size_t loop, Term condition) const;

 private:
  void run(unsigned seed, Term given);
  Valuation& valuation_after(const Valuation* earlier, std::size_t repeated, unsigned seed);
  const Checkpoint* first_unmatched(const Valuation& valuation) const;

  const Both<Trace>& traces_;
  std::vector<Term> trips_;
  std::deque<Valuation> valuations_;
  std::vector<std::vector<const Valuation*>> heads_;  // for each loop
  const Checkpoint* unmatched_ = nullptr;
};

}  // namespace equiv::prover::lockstep
