// Makes the symbolic inputs. Each value that the contract describes becomes a variable, which is written into both
// versions' memory at each version's own offsets and in its own numbering of enumerators.
#pragma once

#include <string>
#include <vector>

#include "core/model/aliases.h"
#include "core/prover/smt/model.h"
#include "core/prover/symbolic/layout.h"
#include "core/prover/symbolic/symbolic_state.h"

namespace equiv::prover {

// A Value whose numbers are terms.
struct Input {
  const Form* form = nullptr;
  Term bits;
  Term is_null;
  Term is_alias;
  Term length;  // of a buffer, which may be more or less than it has items
  std::vector<Input> items;
  BlockId block = kNoBlock;  // that a pointer has to itself

  Value value_in(const Model& model) const;
};

// A block that the caller can see, which has the same id in both versions.
struct SharedBlock {
  BlockId id = kNoBlock;
  FormId element = 0;
  std::uint64_t count = 1;
  const Form* pointer = nullptr;  // that leads to it, unless it is a global
};

// Something that holds of every possible input. A proof is worth more if it does not need it.
struct InputAssumption {
  Term holds;
  std::string statement;
  bool is_needed = false;
};

// Inputs that a proof covers, and that are no witnesses.
struct UnlikelyInputs {
  Term when;
  std::string why;
  std::string setting;  // the rule that settles it
};

// The inputs on which the inner pointer points into the outer object. Its own block then holds a copy, and is not used.
struct AliasChoice {
  Alias alias;
  Term is_chosen;
  bool is_copied = true;  // unless it holds pointers
};

// Something that keeps one input small, which a bounded proof may choose to state.
struct Bound {
  Term holds;
  std::string statement;
  unsigned value_bits = 0;  // of what it bounds
};

class Inputs {
 public:
  // The two states must have had the same blocks added so far. Throws ObstacleError at a form that has no model.
  Inputs(const Contract& contract, const std::vector<Alias>& aliases, Both<SymbolicState>& machines);

  // The block that holds the arguments record.
  BlockId frame() const { return frame_; }
  const std::vector<SharedBlock>& shared_blocks() const { return shared_; }
  const Input& argument(std::size_t position) const { return arguments_.items[position]; }
  const std::vector<AliasChoice>& aliases() const { return aliases_; }
  // By symbol.
  const std::map<std::string, BlockId>& public_globals() const { return public_globals_; }
  const std::vector<std::string>& assumptions() const { return assumptions_; }

  // Without this the two versions' inputs do not correspond at all.
  Term is_meaningful() const { return is_meaningful_; }
  const std::vector<InputAssumption>& restrictions() const { return restrictions_; }
  void restrict_to(Term holds, std::string statement) { restrictions_.push_back({holds, std::move(statement)}); }
  Term is_possible() const;
  // Null if the model is a possible input.
  InputAssumption* first_broken_by(const Model& model);
  // These are possible only where the old version does not fault.
  const std::vector<UnlikelyInputs>& unlikely() const { return unlikely_; }
  Term is_likely() const;
  Term has_alias() const { return any_holds(pool_, aliases_, &AliasChoice::is_chosen); }

  // At the bound of the states' unwind limits; none without those.
  const std::vector<Bound>& bounds() const { return bounds_; }
  // No string or buffer is longer than the part that is followed; or than a run can be given.
  Term is_short() const { return is_short_; }
  Term can_be_replayed() const { return can_be_replayed_; }

  Value value_in(const Model& model) const;

 private:
  struct Length {
    Term elements;
    std::string name;
    bool is_distance = false;  // between two pointers
  };

  BlockId add_block(Block block, const Form& element, std::uint64_t count);
  void expose(BlockId id);
  Scalar pointer_at(Side side, const BlockOffset& place) const;
  void write(Side side, const BlockOffset& place, const Scalar& value);
  void write(const BlockOffsets& places, const Both<Scalar>& values);
  void add_bounds(bool is_signed, Term bits, const std::string& name);
  Input fill(const Form& form, const BlockOffsets& places, const std::string& name);
  void keep_in_range(const Form& type, const AppliedRules& rules, Term bits, const std::string& name);
  void fill_hidden(const Form& form, const BlockOffsets& places, const std::string& name);
  Input fill_enum(const Form& form, const BlockOffsets& places, const std::string& name);
  Input fill_retyped(const Form& form, const BlockOffsets& places, const std::string& name);
  Input fill_record(const Form& form, const BlockOffsets& places, const std::string& prefix);
  std::vector<Length> fill_lengths(Input& record, const BlockOffsets& places, const std::string& prefix);
  void note_enum(const Form& form, Term bits, const std::string& name);

  // aliases.cpp
  void allow_partner(Input& pointer, const BlockOffsets& places, const BlockOffsets& partner, const std::string& name);
  void allow_aliases(Input& arguments);
  void copy_outer(AliasChoice& choice, const Input& arguments);

  // buffers.cpp
  Length fill_length(const domain::Member& member, const Form& buffer, const BlockOffsets& places,
                     const std::string& name, Input& item);
  Input fill_pointer(const Form& form, const BlockOffsets& places, const std::string& name, const Length& length);
  Input fill_handle(const Form& form, const BlockOffsets& places, const std::string& name);
  void fill_ends(const Form& record, const BlockOffsets& places, const std::vector<Length>& lengths);
  Term is_null(const Form& pointer, const std::string& name);
  std::uint64_t elements_to_follow(const domain::Pointer& form, const std::string& name) const;
  void set_extent(BlockId id, const Input& buffer, const Length& length, const std::string& name);
  void keep_to_length(const Input& buffer, const Length& length, const std::string& name);
  std::uint64_t most_elements(const domain::Pointer& buffer) const;

  const Contract& contract_;
  Both<SymbolicState>& machines_;
  TermPool& pool_;
  Term is_meaningful_ = pool_.truth(true);
  Term is_short_ = pool_.truth(true);
  Term can_be_replayed_ = pool_.truth(true);
  std::vector<Bound> bounds_;
  std::vector<InputAssumption> restrictions_;
  std::vector<UnlikelyInputs> unlikely_;
  std::vector<AliasChoice> aliases_;
  std::vector<SharedBlock> shared_;
  std::map<std::string, BlockId> public_globals_;
  std::vector<std::string> assumptions_;
  std::vector<const Form*> pointers_being_filled_;
  BlockId frame_ = kNoBlock;
  Input arguments_;
  std::vector<Input> globals_;
};

}  // namespace equiv::prover
