// Every valid input at once. Each value that the contract describes becomes a variable, which is written into both
// versions' memory at each version's own offsets and in its own numbering of enumerators.
#pragma once

#include <string>
#include <vector>

#include "core/prover/smt/model.h"
#include "core/prover/symbolic/layout.h"
#include "core/prover/symbolic/machine.h"

namespace equiv::prover {

// A Value whose numbers are terms.
struct Input {
  const Form* form = nullptr;
  Term bits;
  Term is_null;
  Term is_alias;
  std::vector<Input> items;

  Value value_in(const Model& model) const;
};

// A block that the caller can see, which has the same id in both versions.
struct SharedBlock {
  BlockId id = kNoBlock;
  FormId element = 0;
  std::uint64_t count = 1;
};

// Something that holds of every valid input. A proof is worth more if it does not need it.
struct Restriction {
  Term holds;
  std::string statement;
  bool is_bound = false;  // the old version took other values too, so a proof that needs this has to say so first
  bool is_needed = false;
};

class Inputs {
 public:
  // The machines must have had the same blocks added so far. Throws Blocked at a form that has no model.
  Inputs(const Contract& contract, Both<Machine>& machines);

  // The block that holds the arguments record.
  BlockId frame() const { return frame_; }
  const std::vector<SharedBlock>& shared_blocks() const { return shared_; }
  // By symbol.
  const std::map<std::string, BlockId>& public_globals() const { return public_globals_; }
  const std::vector<std::string>& assumptions() const { return assumptions_; }

  // Without this the two versions' inputs do not correspond at all.
  Term is_meaningful() const { return is_meaningful_; }
  const std::vector<Restriction>& restrictions() const { return restrictions_; }
  Term is_valid() const;
  // Null if the model is a valid input.
  Restriction* first_broken_by(const Model& model);

  Value value_in(const Model& model) const;

 private:
  BlockId add_block(Block block, const Form& element, std::uint64_t count);
  void write(const Places& places, const Both<Scalar>& values);
  Input fill(const Form& form, const Places& places, const std::string& name);
  void keep_in_range(const Form& type, const Ruling& ruling, Term bits, const std::string& name);
  void fill_hidden(const Form& form, const Places& places, const std::string& name);
  Input fill_enum(const Form& form, const Places& places, const std::string& name);
  Input fill_retyped(const Form& form, const Places& places, const std::string& name);
  Input fill_record(const Form& form, const Places& places, const std::string& prefix);
  Input fill_pointer(const Form& form, const Places& places, const std::string& name);
  void allow_alias(Input& pointer, const Places& places, const Places& partner, const std::string& name);

  const Contract& contract_;
  Both<Machine>& machines_;
  TermPool& pool_;
  Term is_meaningful_;
  std::vector<Restriction> restrictions_;  // the first is that each enum holds a value that its type names
  std::vector<SharedBlock> shared_;
  std::map<std::string, BlockId> public_globals_;
  std::vector<std::string> assumptions_;
  std::vector<const Form*> pointers_being_filled_;
  BlockId frame_ = kNoBlock;
  Input arguments_;
  std::vector<Input> globals_;
};

}  // namespace equiv::prover
