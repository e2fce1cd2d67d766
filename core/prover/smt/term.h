// Bit-vector terms, with the meaning that SMT-LIB gives them. A truth value is a term of one bit.
//
// Terms are shared, so equal expressions are one object and `a == b` means "the same expression". They fold as they
// are built, which is what lets a loop with a fixed trip count unroll without a solver:
//
//   const Term x = pool.variable("x", 32);
//   unsigned_less(x & x.like(15), x.like(16)).is_true()
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/KnownBits.h>

namespace equiv::prover {

// clang-format off
enum class Op : std::uint8_t {
  Constant, Variable,
  Not, And, Or, Xor, Add, Sub, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr,
  Equal, ULess, SLess,
  Ite, Extract, Concat, SignExtend,
  Call,
};
// clang-format on

inline constexpr std::size_t kMostTerms = 400'000;  // that an executor makes of two versions

struct Node;
class TermPool;

// Valid as long as its pool.
class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  const Node& node() const { return *node_; }
  const Node* operator->() const { return node_; }
  Term operator[](std::size_t position) const;
  explicit operator bool() const = delete;
  bool operator==(const Term&) const = default;

  bool exists() const { return node_ != nullptr; }
  unsigned width() const;
  bool is(Op op) const;
  bool is_constant() const { return is(Op::Constant); }
  bool is_zero() const;
  bool is_all_ones() const;
  bool is_false() const { return is_zero(); }
  bool is_true() const { return is_all_ones(); }

  // A constant of this width; a negative one is sign-extended.
  Term like(std::int64_t value) const;

 private:
  const Node* node_ = nullptr;
};

// What a Call calls. Unless it has a meaning, all that is known of it is that equal operands give equal values.
struct Symbol {
  std::string name;
  bool commutes = false;  // in its two operands
  // A meaning: how to compute it, and a formula of SMT-LIB that relates its value, {0}, to its operands, {1} to {3}.
  // Solvers are shown the formula only if they cannot do without.
  std::function<llvm::APInt(std::span<const llvm::APInt>)> compute;
  std::string formula;
};

// What makes two terms the same.
struct Expression {
  Op op = Op::Constant;
  unsigned width = 0;
  std::array<Term, 3> operands{};
  unsigned low_bit = 0;            // of an Extract
  llvm::APInt value{1, 0};         // of a Constant
  const Symbol* symbol = nullptr;  // of a Call

  std::span<const Term> parts() const;
  bool operator==(const Expression&) const = default;
};

// What holds of a term whatever its variables are.
struct TermFacts {
  llvm::ConstantRange range;
  llvm::KnownBits bits;
};

struct Node : Expression {
  TermPool* pool = nullptr;
  std::uint32_t id = 0;  // greater than those of its operands
  // Of its structure. Scripts go by this and not by ids, so they do not depend on what else the pool has held.
  std::uint64_t digest = 0;
  TermFacts facts;
  unsigned choices = 0;  // if it only chooses among a few constants, how many
  std::string name;      // of a Variable
};

class TermPool {
 public:
  TermPool() = default;
  TermPool(const TermPool&) = delete;
  TermPool& operator=(const TermPool&) = delete;

  Term constant(const llvm::APInt& value);
  Term constant(unsigned width, std::uint64_t value) { return constant(llvm::APInt(width, value)); }
  Term truth(bool value) { return constant(1, value ? 1 : 0); }
  // A new one on each call. The hint only makes scripts easier to read.
  Term variable(std::string_view hint, unsigned width);
  // The same one for the same name and width.
  Term named(const std::string& name, unsigned width);
  // The first to be given under its name.
  const Symbol& symbol(const Symbol& wanted) { return symbols_.try_emplace(wanted.name, wanted).first->second; }
  // The term for exactly this expression, or a constant if it can have one value only.
  Term intern(const Expression& expression);

  std::size_t size() const { return nodes_.size(); }

 private:
  struct Hash {
    std::size_t operator()(const Expression& expression) const;
  };

  Node& add(const Expression& expression, TermFacts facts);

  std::deque<Node> nodes_;
  std::unordered_map<Expression, Term, Hash> known_;
  std::map<std::pair<std::string, unsigned>, Term> named_;
  std::map<std::string, Symbol> symbols_;
  std::size_t variables_ = 0;
};

inline Term Term::operator[](std::size_t position) const { return node_->operands.at(position); }
inline unsigned Term::width() const { return node_->width; }
inline bool Term::is(Op op) const { return node_->op == op; }
inline bool Term::is_zero() const { return is_constant() && node_->value.isZero(); }
inline bool Term::is_all_ones() const { return is_constant() && node_->value.isAllOnes(); }

// Any operation from And to SLess, on terms of one width.
Term apply(Op op, Term a, Term b);

Term operator~(Term a);
inline Term operator&(Term a, Term b) { return apply(Op::And, a, b); }
inline Term operator|(Term a, Term b) { return apply(Op::Or, a, b); }
inline Term operator^(Term a, Term b) { return apply(Op::Xor, a, b); }
inline Term operator+(Term a, Term b) { return apply(Op::Add, a, b); }
inline Term operator-(Term a, Term b) { return apply(Op::Sub, a, b); }
inline Term operator*(Term a, Term b) { return apply(Op::Mul, a, b); }
inline Term& operator&=(Term& a, Term b) { return a = a & b; }
inline Term& operator|=(Term& a, Term b) { return a = a | b; }

inline Term equal(Term a, Term b) { return apply(Op::Equal, a, b); }
inline Term equal(Term a, std::uint64_t b) { return equal(a, a.like(static_cast<std::int64_t>(b))); }
inline Term nonzero(Term a) { return ~equal(a, 0); }
inline Term unsigned_less(Term a, Term b) { return apply(Op::ULess, a, b); }
inline Term signed_less(Term a, Term b) { return apply(Op::SLess, a, b); }

Term ite(Term condition, Term then, Term otherwise);
Term extract(Term a, unsigned low_bit, unsigned width);
Term concat(Term high, Term low);
Term zero_extend(Term a, unsigned width);
Term sign_extend(Term a, unsigned width);
inline Term extend(Term a, unsigned width, bool is_signed) { return (is_signed ? sign_extend : zero_extend)(a, width); }

// The disjunction of the items' conditions.
template <class Items, class Condition>
Term any_holds(TermPool& pool, Items&& items, Condition condition) {
  Term any = pool.truth(false);
  for (const auto& item : items) any |= std::invoke(condition, item);
  return any;
}

// There must be an operand. One name may serve for several widths, and is then another function for each.
Term call(const Symbol& symbol, unsigned width, llvm::ArrayRef<Term> operands);
inline Term uninterpreted(std::string name, unsigned width, llvm::ArrayRef<Term> operands) {
  return call({.name = std::move(name)}, width, operands);
}
inline bool is_division(Term a) { return a.is(Op::UDiv) || a.is(Op::URem) || a.is(Op::SDiv) || a.is(Op::SRem); }
inline bool is_call(Term term, std::string_view name) { return term.is(Op::Call) && term->symbol->name == name; }

// The same operation on other operands.
Term with_operands(Term term, const std::array<Term, 3>& operands);

// Visits each part of the root that is not done, operands first; a visit must make it done. Terms can be too deep for
// recursion.
template <class IsDone, class Visit>
void visit_bottom_up(Term root, IsDone is_done, Visit visit) {
  for (llvm::SmallVector<Term> pending{root}; !is_done(root);) {
    const std::span<const Term> parts = pending.back()->parts();
    const auto missing = std::ranges::find_if_not(parts, is_done);
    missing != parts.end() ? pending.push_back(*missing) : visit(pending.pop_back_val());
  }
}

// The constants among which a term chooses, whatever else it may be.
std::vector<Term> constants_among(Term choice);

// The roots and all that they are made of, each once, operands first, in an order that their structure decides.
std::vector<Term> subterms(llvm::ArrayRef<Term> roots);

// The roots, rebuilt from the leaves up. `change` gets each term as it was, and as it is with its operands changed.
std::vector<Term> rebuild(llvm::ArrayRef<Term> roots, llvm::function_ref<Term(Term was, Term is)> change);

// The value of an operation on these values of its operands.
llvm::APInt compute(const Expression& expression, std::span<const llvm::APInt> operands);

TermFacts deduce(const Expression& expression);

}  // namespace equiv::prover
