// Output to stdout and stderr is bytes, however it was printed. This turns each call that prints into one call for each
// byte, string or conversion, so that `puts("a")` and `printf("%c\n", 'a')` come out the same.
#pragma once

#include <llvm/IR/Function.h>

namespace equiv::prover::lockstep {

// A call whose result is used, or whose format is not plain, stays as it is.
void spell_out_output(llvm::Function& function);

// Whether it is one of the functions that those calls become. None of them writes to the program's memory.
bool is_printer(const llvm::GlobalValue& global);

}  // namespace equiv::prover::lockstep
