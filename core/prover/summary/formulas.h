// Terms as C expressions. Each is written with a C type as wide as the term, and gets a cast wherever C would otherwise
// read it in another way. A term of an odd width is held in the next unsigned type. Arithmetic is taken to wrap.
#pragma once

#include <algorithm>
#include <array>

#include "core/prover/summary/function_summary.h"
#include "core/prover/summary/simplifier.h"

namespace equiv::prover::summary {

// How tightly an operator binds.
enum class Precedence { Choice, Either, Both, Bits, Equality, Order, Shift, Sum, Product, Prefix, Whole };

inline bool binds_looser(Precedence one, Precedence other) {
  using enum Precedence;
  constexpr std::array kLoosestFirst{Choice, Either, Both, Bits, Equality, Order, Shift, Sum, Product, Prefix, Whole};
  return std::ranges::find(kLoosestFirst, one) < std::ranges::find(kLoosestFirst, other);
}

struct Formula {
  std::string text;
  Precedence level = Precedence::Whole;
  ValueSort sort;
  std::string unwidened;  // the same number, without the cast that widens it; or empty

  // As an operand that must bind at least so tightly.
  std::string at(Precedence least) const { return binds_looser(level, least) ? '(' + text + ')' : text; }
};

class Formulas {
 public:
  explicit Formulas(SymbolNotations& vocabulary) : vocabulary_(vocabulary) {}

  // In whichever sort suits it.
  Formula of(Term term);
  Formula as(Term term, const ValueSort& sort);
  // The object at an address, through fields and elements if they are known. places.cpp has it.
  Formula place(Term address, const ValueSort& sort, unsigned width);

  bool has_name(Term term) const { return names.contains(term->id); }

  std::map<std::uint32_t, Formula> names;  // by the id of a term

 private:
  struct Addend {
    Formula formula;
    Term term;
    llvm::APInt times;
  };

  struct Total {
    std::vector<Addend> addends;
    llvm::APInt constant;
  };

  class Path;

  Total total_of(Term term);
  static Formula sum(const Total& total);
  static bool is_address(const Total& total);
  Formula pointer(Total total);

  static Formula converted(Formula formula, unsigned width, const ValueSort& sort);
  static Formula literal(const llvm::APInt& value, const ValueSort& sort, bool stands_alone = false);
  static Formula fitted(Formula formula, unsigned width);

  Formula alone(Term term, const ValueSort& sort);
  Formula meant(Term term);
  Formula choice(Term term, const ValueSort* wanted);
  Formula condition(Term term, bool is_negated);
  Formula comparison(Term term, bool is_negated);
  Formula binary(Term term);
  Formula widened(Term term, unsigned width, bool is_signed);
  Formula extracted(Term term);
  std::pair<Formula, Formula> alike(Term a, Term b);
  std::size_t age_of(Term term);

  SymbolNotations& vocabulary_;
  std::map<std::uint32_t, std::size_t> ages_;
};

}  // namespace equiv::prover::summary
