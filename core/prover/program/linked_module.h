// One version of a function as a single small module: the function and all that it names, from whichever units
// define them, and nothing else. Units are read lazily, since one can hold thousands of functions.
//
// A private global is renamed `label:name`, so that two statics of one name stay apart and each can find its partner
// in the other version. One that nothing in its unit can write becomes a constant.
#pragma once

#include <memory>
#include <string>

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "core/model/subject.h"
#include "core/system/deadline.h"

namespace equiv::prover {

struct LinkedModule {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  llvm::GlobalValue* root = nullptr;
  std::vector<llvm::GlobalValue*> unnamed;  // changed code that the root may run without naming it
};

// Throws ObstacleError if the code cannot be gathered.
LinkedModule load_program(const Subject& subject, const Deadline& deadline);

// One that may be changed. It shares the context, so it must go first.
LinkedModule copy_of(const LinkedModule& program);

// What the user calls a global of a LinkedModule.
std::string source_name(const llvm::GlobalValue& global);
inline bool is_standard(const llvm::Function& function) { return source_name(function).starts_with("std::"); }

// Whether it was compiled for another processor or system than this one.
bool is_foreign(const llvm::Module& module);

// Ends the attempt at a proof; `why` completes "not proved: ...".
[[noreturn]] void give_up(const std::string& why);

// An obstacle whose words begin with one of the project's names.
class BlockedBy : public ObstacleError {
 public:
  BlockedBy(const std::string& name, const char* predicate)
      : ObstacleError(Reason::NoProof, name + ' ' + predicate), predicate_(predicate) {}

  const char* predicate() const { return predicate_; }

 private:
  const char* predicate_;
};

void give_up_if_passed(const Deadline& deadline);

// Whether callers can tell the constant's address from that of an equal one, as they can a sentinel's.
bool has_identity(const llvm::GlobalVariable& constant);

inline bool names_errno(const llvm::Module& module) { return module.getFunction("__errno_location") != nullptr; }

// Whether code in the module reads errno, or has the library put it into words.
bool may_read_errno(const llvm::Module& module);

}  // namespace equiv::prover
