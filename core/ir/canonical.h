// The text of a function or a global with every arbitrary name taken out. Two definitions with the same text, whose
// references are pairwise the same, behave the same. The probe digests it into fingerprints; the prover's first
// rung compares it after normalising.
//
// Locals are numbered in order, struct types are spelled by their layout, and other globals appear as @0, @1 and so
// on. Debug locations and alias-analysis tags are left out on purpose.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class GlobalValue;
class Type;
}  // namespace llvm

namespace equiv::ir {

struct Reference {
  const llvm::GlobalValue* target = nullptr;
  bool is_only_called = true;  // so its address does not matter here, only what it does
};

struct CanonicalForm {
  std::string text;
  std::vector<Reference> references;  // the meaning of @0, @1, ...; intrinsics are named in the text instead
  bool has_assembly = false;
};

CanonicalForm canonical_form(const llvm::GlobalValue& definition);

// The type of a function, as text that is equal across modules.
std::string call_type(const llvm::Type& function);

}  // namespace equiv::ir
