#include "core/prover/semantics/printing.h"

#include <array>

#include <llvm/Support/Regex.h>

namespace equiv::prover {
namespace {

struct Printer {
  llvm::StringRef name;
  llvm::StringRef format;  // that it is short for; empty if it takes one
  bool takes_stream = false;
};

constexpr std::array<Printer, 7> kPrinters{{
    {"printf", ""},
    {"fprintf", "", true},
    {"puts", "%s\n"},
    {"fputs", "%s", true},
    {"putchar", "%c"},
    {"putc", "%c", true},
    {"fputc", "%c", true},
}};

bool fits(const PrintModel::Piece& piece, const llvm::Type& type) {
  if (piece.letter == 's') return piece.length.empty() && type.isPointerTy();
  if (piece.letter == 'c') return piece.length.empty() && type.isIntegerTy(32);
  if (llvm::StringRef("aAeEfFgG").contains(piece.letter))
    return (piece.length.empty() || piece.length == "l") && type.isDoubleTy();
  return type.isIntegerTy(piece.length.empty() || piece.length.front() == 'h' ? 32 : 64);
}

// Returns whether the format is plain, and converts just the arguments from `next` up to `end`.
bool add_pieces(llvm::StringRef format, const llvm::CallBase& call, unsigned next, unsigned end, PrintModel& printing) {
  static const llvm::Regex kConversion(R"(^%([-+ #0]*[0-9]*(\.[0-9]*)?)(hh|h|ll|l|z|j|t)?([diouxXcsaAeEfFgG]))");
  while (!format.empty()) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (format.consume_front("%%")) {
      printing.pieces.push_back({"%"});
    } else if (format.front() != '%') {
      printing.pieces.push_back({format.split('%').first.str()});
      format = format.drop_front(printing.pieces.back().text.size());
    } else if (kConversion.match(format, &parts) && next < end) {
      printing.pieces.push_back({"", parts[4] == "i" ? 'd' : parts[4].front(), parts[1].str(), parts[3].str(), next});
      if (!fits(printing.pieces.back(), *call.getArgOperand(next++)->getType())) return false;
      format = format.drop_front(parts[0].size());
    } else {
      return false;
    }
  }
  return next == end;
}

}  // namespace

std::optional<PrintModel> printing_of(const llvm::CallBase& call, llvm::StringRef callee, ConstantText text_at) {
  const auto* printer = std::ranges::find(kPrinters, callee, &Printer::name);
  if (printer == kPrinters.end()) return std::nullopt;
  const unsigned streams = printer->takes_stream ? 1 : 0;
  if (call.arg_size() <= streams) return std::nullopt;
  PrintModel printing{.has_format = printer->format.empty()};
  if (printer->takes_stream) printing.stream = printing.has_format ? 0 : 1;
  // A format comes after the stream, and the stream of fputs and its kin comes last.
  const std::optional<std::string> format = printing.has_format ? text_at(streams) : printer->format.str();
  const unsigned first = printing.has_format ? streams + 1 : 0;
  const unsigned end = call.arg_size() - (printing.has_format ? 0 : streams);
  return format && add_pieces(*format, call, first, end, printing) ? std::optional(printing) : std::nullopt;
}

}  // namespace equiv::prover
