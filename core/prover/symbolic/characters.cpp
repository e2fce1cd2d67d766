// <ctype.h>. Locales agree on how ASCII is classified, and on what a digit is; the rest is unknown.
#include <locale>

#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

using Classes = std::ctype<char>;

constexpr const char* kTable = "the table of character classes";
constexpr int kLowest = -128;
constexpr int kHighest = 255;
constexpr int kAsciiEnd = 128;
constexpr unsigned kEntryBytes = 2;

Term classes_of(TermPool& pool, int letter) {
  if (letter >= 0 && letter < kAsciiEnd) return pool.constant(kEntryBytes * 8, Classes::classic_table()[letter]);
  if (letter == EOF) return pool.constant(kEntryBytes * 8, 0);
  const Term unknown = pool.named("classes " + std::to_string(letter & kHighest), kEntryBytes * 8);
  return unknown & ~unknown.like(Classes::digit | Classes::xdigit);
}

// The C library's macros index it through a variable that points to its middle.
BlockId variable_for_table(SymbolicState& machine) {
  const auto made = std::ranges::find(machine.blocks(), kTable, &Block::name);
  if (made != machine.blocks().end()) return made - machine.blocks().begin();
  const BlockId variable = machine.add_block({.kind = Block::Kind::Constant, .name = kTable, .size = kPointerBytes});
  const auto offset_of = [](int letter) { return static_cast<std::uint64_t>(letter - kLowest) * kEntryBytes; };
  const BlockId table =
      machine.add_block({.kind = Block::Kind::Constant, .name = kTable, .size = offset_of(kHighest + 1)});
  for (int letter = kLowest; letter <= kHighest; ++letter) {
    machine.block(table).initial->write(offset_of(letter), Scalar::integer(classes_of(machine.pool(), letter)));
  }
  machine.block(variable).initial->write(0, Scalar::pointer(machine.pool(), table, offset_of(0)));
  return variable;
}

}  // namespace

std::optional<SymbolicValue> call_on_characters(SymbolicState& machine, const LibraryCall& call) {
  if (call.name == "__ctype_b_loc") {
    machine.assume("the locale classifies ASCII as the C locale does");
    return SymbolicValue{Scalar::pointer(machine.pool(), variable_for_table(machine))};
  }
  constexpr std::string_view kFunctions =
      "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower "
      "toupper";
  if (!call.is(kFunctions, 1) || call.arguments[0].bits.width() != 32) return std::nullopt;
  const Term letter = call.arguments[0].bits;
  machine.doubt_if(signed_less(letter, letter.like(kLowest)) | signed_less(letter.like(kHighest), letter),
                   "it may ask about a character that is none");
  machine.assume("the locale does not change during the call");
  return SymbolicValue{computed_from(machine, call.arguments, uninterpreted(call.name.str(), letter.width(), letter))};
}

}  // namespace equiv::prover
