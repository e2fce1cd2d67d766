// Replaces calls of the C library by models or by simpler calls, so that the versions need not make the same calls.
#pragma once

#include <llvm/IR/InstrTypes.h>

namespace equiv::prover::lockstep {

// `free(p)` becomes `if (p) free(p)`.
void skip_frees_of_null(llvm::Function& function);

// Output to stdout and stderr is bytes, however it was printed. This turns each call that prints into one call for each
// byte, string or conversion, so that `puts("a")` and `printf("%c\n", 'a')` come out the same. A call whose result is
// used, or whose format is not plain, stays as it is.
void spell_out_output(llvm::Function& function);
// Whether it is one of the functions that those calls become. None of them writes to the program's memory.
bool is_printer(const llvm::GlobalValue& global);

// Marks each pointer that memcpy or its kin may be given with a length of zero, as one that must not be null.
void check_empty_ranges(llvm::Function& function);

bool is_model(const llvm::Function& function);
// A function that does what this call of the library does; null if there is none.
llvm::Function* model_for(const llvm::CallBase& call);
// The same call, in a form that the model can take the place of.
llvm::CallBase& redirect(llvm::CallBase& call, llvm::Function& model);

}  // namespace equiv::prover::lockstep
