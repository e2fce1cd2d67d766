// What printf, puts and their kin print. Output is bytes however it was split into calls, so both executors take a call
// apart into pieces: `puts(s)` and `printf("%s\n", s)` have the same.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/IR/InstrTypes.h>

namespace equiv::prover {

struct PrintModel {
  // A text, or a conversion of an argument whose type fits it.
  struct Piece {
    std::string text;
    char letter = 0;    // 'd' for %i too; 0 for a text
    std::string flags;  // with the width and the precision
    std::string length;
    unsigned argument = 0;

    std::string conversion() const { return '%' + flags + length + letter; }
  };

  std::optional<unsigned> stream;  // the position of that argument; none for stdout
  std::vector<Piece> pieces;
  bool has_format = false;  // glibc's printf writes "(null)" where puts and fputs crash
};

// Gives the constant string that the argument at a position points to, if it is one.
using ConstantText = llvm::function_ref<std::optional<std::string>(unsigned position)>;

// Nothing unless it calls such a function, with a format that is constant and plain.
std::optional<PrintModel> printing_of(const llvm::CallBase& call, llvm::StringRef callee, ConstantText text_at);

}  // namespace equiv::prover
