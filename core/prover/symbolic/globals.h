// Gives each global of both programs a block. A constant holds its initial value. A mutable global that the contract
// does not list is private state: it holds anything, the same in both versions, and must be left the same.
#pragma once

#include <map>
#include <string>

#include "core/model/side.h"
#include "core/prover/program/linked_module.h"
#include "core/prover/symbolic/symbolic_value.h"

namespace equiv::prover {

class Globals {
 public:
  // `inputs` are the blocks of the public globals, by symbol. Throws ObstacleError if the private states cannot be
  // paired.
  Globals(const Both<Subject>& subjects, const Both<LinkedModule>& programs,
          const std::map<std::string, BlockId>& inputs, Both<SymbolicState>& machines);

  const Addresses& addresses(Side side) const { return addresses_[side]; }
  std::vector<std::string> private_names() const;

  // The private state is as the program starts it; only then is a model an input that can be replayed.
  Term is_initial() const { return is_initial_; }
  // To be asked after both versions have run.
  Term is_left_alike() const;

 private:
  struct State {
    std::string name;
    std::string definition;
    BlockContents on_entry;
    std::uint64_t size = 0;
    Both<std::optional<BlockId>> blocks;
  };

  void fill(Side side, const llvm::GlobalVariable& variable, bool is_public);
  void fill_private(Side side, const llvm::GlobalVariable& variable);
  BlockContents initial_contents(Side side, const llvm::GlobalVariable& variable) const;

  Both<SymbolicState>& machines_;
  TermPool& pool_;
  Both<Addresses> addresses_;
  std::map<std::string, State> states_;
  Term is_initial_;
};

}  // namespace equiv::prover
