// Finds the expressions whose operands the language lets a compiler evaluate in any order, and lists what each operand
// reads, writes and calls. An expression whose operands only read is left out.
#pragma once

#include "probe/ast/context.h"

namespace llvm {
class Function;
}

namespace equiv::probe {

// `code` is the function's IR, which gets the result: see core/ir/unspecified.h.
void note_unordered(const Context& context, const clang::FunctionDecl& function, llvm::Function& code);

}  // namespace equiv::probe
