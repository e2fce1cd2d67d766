// Which global of one version stands for which of the other. Each gets an identity, and two with the same identity may
// be taken for one: a function by its name, a constant by what it holds, a variable by both.
//
// That two functions of one name behave alike is only assumed, until rungs/composition.cpp has proved it or marked them
// as differing.
#pragma once

#include <map>
#include <set>
#include <string>

#include "core/ir/canonical.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover::lockstep {

class Counterparts {
 public:
  explicit Counterparts(const Both<LinkedModule>& programs) : programs_(programs) {}

  Side side_of(const llvm::GlobalValue& global) const;
  std::string identity(const llvm::GlobalValue& global);
  // The function and its partner; nothing unless both are defined, with one signature, and are not marked as differing.
  std::optional<Both<llvm::Function*>> pair_of(const llvm::GlobalValue& global) const;
  void mark_as_differing(const Both<llvm::Function*>& pair);

  // Of a definition, with the identities of all that it names.
  std::string digest(const ir::CanonicalForm& form);
  const ir::CanonicalForm& form_of(const llvm::GlobalValue& global);

 private:
  std::string identify(const llvm::GlobalValue& global);
  std::string digest_with_tables(const llvm::GlobalVariable& first);

  const Both<LinkedModule>& programs_;
  std::set<const llvm::Function*> marked_as_differing_;
  std::map<const llvm::GlobalValue*, ir::CanonicalForm> forms_;
  std::map<const llvm::GlobalValue*, std::string> identities_;
};

// All that caller and callee must agree on, as text that is equal across modules.
std::string convention_of(const llvm::FunctionType& type, const llvm::AttributeList& attributes,
                          llvm::CallingConv::ID convention, const llvm::DataLayout& layout);

}  // namespace equiv::prover::lockstep
