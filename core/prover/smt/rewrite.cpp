// The constructors of terms. Each tries a few local identities first; anything deeper is the solvers' work.
#include <optional>
#include <stdexcept>

#include "core/prover/smt/term.h"

namespace equiv::prover {
namespace {

bool commutes(Op op) {
  return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Add || op == Op::Mul || op == Op::Equal;
}

void put_in_order(Term& a, Term& b) {
  if (!b.is_constant() && (a.is_constant() || a->digest > b->digest)) std::swap(a, b);
}

Term intern_call(Expression call) {
  if (call.symbol->commutes) put_in_order(call.operands[0], call.operands[1]);
  return call.operands[0]->pool->intern(call);
}

bool compares(Op op) { return op == Op::Equal || op == Op::ULess || op == Op::SLess; }

bool are_opposite(Term a, Term b) { return (a.is(Op::Not) && a[0] == b) || (b.is(Op::Not) && b[0] == a); }

bool chooses_a_constant(Term a) { return a->choices > 1; }

void require(bool widths_fit) {
  if (!widths_fit) throw std::logic_error("the widths of two terms do not fit");
}

std::optional<Term> simplify_logic(Op op, Term a, Term b) {
  if (op == Op::Xor) {
    if (b.is_zero()) return a;
    if (b.is_all_ones()) return ~a;
    if (a == b) return a.like(0);
    return std::nullopt;
  }
  const Term absorbing = a.like(op == Op::And ? 0 : -1);
  if (b == absorbing || are_opposite(a, b)) return absorbing;
  if (b == ~absorbing || a == b) return a;
  return std::nullopt;
}

std::optional<Term> simplify_comparison(Op op, Term a, Term b) {
  if (a == b) return a->pool->truth(op == Op::Equal);
  if (chooses_a_constant(a) && b.is_constant()) return ite(a[0], apply(op, a[1], b), apply(op, a[2], b));
  if (chooses_a_constant(b) && a.is_constant()) return ite(b[0], apply(op, a, b[1]), apply(op, a, b[2]));
  if (op != Op::Equal || !b.is_constant()) return std::nullopt;
  if (a.width() == 1) return b.is_true() ? a : ~a;
  if (a.is(Op::Concat) && a[0].is_constant()) {
    const unsigned low = a[1].width();
    return equal(a[0], extract(b, low, a[0].width())) & equal(a[1], extract(b, 0, low));
  }
  return std::nullopt;
}

bool adds_constant(Term a) { return a.is(Op::Add) && a[1].is_constant(); }

// (p + i) - p is i.
std::optional<Term> without_addend(Term sum, Term addend, unsigned depth = 3) {
  if (sum == addend) return sum.like(0);
  if (!sum.is(Op::Add) || depth == 0) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    if (const std::optional<Term> rest = without_addend(sum[side], addend, depth - 1)) return *rest + sum[1 - side];
  }
  return std::nullopt;
}

std::optional<Term> simplify(Op op, Term a, Term b) {
  if (compares(op)) return simplify_comparison(op, a, b);
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Xor: return simplify_logic(op, a, b);
    case Op::Add:
      // A constant goes outermost, so that two addresses are plainly a fixed distance apart.
      if (adds_constant(a)) return b.is_constant() ? a[0] + (a[1] + b) : (a[0] + b) + a[1];
      if (adds_constant(b)) return (a + b[0]) + b[1];
      [[fallthrough]];
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return b.is_zero() ? std::optional(a) : std::nullopt;
    case Op::Sub:
      if (const std::optional<Term> rest = without_addend(a, b)) return rest;
      return b.is_constant() ? std::optional(a + a->pool->constant(-b->value)) : std::nullopt;
    case Op::Mul:
    case Op::UDiv: return b == b.like(1) ? std::optional(a) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

Term apply(Op op, Term a, Term b) {
  require(a.width() == b.width());
  if (!a.is_constant() || !b.is_constant()) {
    if (commutes(op)) put_in_order(a, b);
    if (const auto simpler = simplify(op, a, b)) return *simpler;
  }
  return a->pool->intern({.op = op, .width = compares(op) ? 1 : a.width(), .operands = {a, b}});
}

Term operator~(Term a) {
  return a.is(Op::Not) ? a[0] : a->pool->intern({.op = Op::Not, .width = a.width(), .operands = {a}});
}

Term ite(Term condition, Term then, Term otherwise) {
  require(condition.width() == 1 && then.width() == otherwise.width());
  if (condition.is_constant()) return condition.is_true() ? then : otherwise;
  if (condition.is(Op::Not)) return ite(condition[0], otherwise, then);
  if (then.is(Op::Ite) && then[0] == condition) then = then[1];
  if (otherwise.is(Op::Ite) && otherwise[0] == condition) otherwise = otherwise[2];
  if (then == otherwise) return then;
  if (then.width() == 1) {
    if (then.is_constant()) return then.is_true() ? condition | otherwise : ~condition & otherwise;
    if (otherwise.is_constant()) return otherwise.is_true() ? ~condition | then : condition & then;
  }
  return then->pool->intern({.op = Op::Ite, .width = then.width(), .operands = {condition, then, otherwise}});
}

Term extract(Term a, unsigned low_bit, unsigned width) {
  require(width > 0 && low_bit + width <= a.width());
  if (width == a.width()) return a;
  if (a.is(Op::Extract)) return extract(a[0], a->low_bit + low_bit, width);
  if (a.is(Op::SignExtend) && low_bit + width <= a[0].width()) return extract(a[0], low_bit, width);
  if (chooses_a_constant(a)) return ite(a[0], extract(a[1], low_bit, width), extract(a[2], low_bit, width));
  if (a.is(Op::Concat)) {
    const unsigned seam = a[1].width();
    if (low_bit >= seam) return extract(a[0], low_bit - seam, width);
    if (low_bit + width <= seam) return extract(a[1], low_bit, width);
    return concat(extract(a[0], 0, low_bit + width - seam), extract(a[1], low_bit, seam - low_bit));
  }
  return a->pool->intern({.op = Op::Extract, .width = width, .operands = {a}, .low_bit = low_bit});
}

Term concat(Term high, Term low) {
  const unsigned width = high.width() + low.width();
  if (high.is(Op::Extract) && low.is(Op::Extract) && high[0] == low[0] && high->low_bit == low->low_bit + low.width()) {
    return extract(low[0], low->low_bit, width);
  }
  if (high.is_constant() && low.is(Op::Concat) && low[0].is_constant()) return concat(concat(high, low[0]), low[1]);
  if (high.is_constant() && chooses_a_constant(low)) return ite(low[0], concat(high, low[1]), concat(high, low[2]));
  return low->pool->intern({.op = Op::Concat, .width = width, .operands = {high, low}});
}

Term zero_extend(Term a, unsigned width) {
  require(width >= a.width());
  return width == a.width() ? a : concat(a->pool->constant(width - a.width(), 0), a);
}

Term sign_extend(Term a, unsigned width) {
  require(width >= a.width());
  if (width == a.width() || a->facts.range.isAllNonNegative()) return zero_extend(a, width);
  if (a.is(Op::SignExtend)) return sign_extend(a[0], width);
  if (chooses_a_constant(a)) return ite(a[0], sign_extend(a[1], width), sign_extend(a[2], width));
  return a->pool->intern({.op = Op::SignExtend, .width = width, .operands = {a}});
}

Term call(const Symbol& symbol, unsigned width, llvm::ArrayRef<Term> operands) {
  TermPool& pool = *operands.front()->pool;
  Expression expression{.op = Op::Call, .width = width, .symbol = &pool.symbol(symbol)};
  // A term has room for three.
  llvm::copy(operands.take_front(3), expression.operands.begin());
  for (std::size_t next = 3; next < operands.size(); ++next)
    expression.operands[2] = concat(operands[next], expression.operands[2]);
  return intern_call(expression);
}

Term with_operands(Term term, const std::array<Term, 3>& operands) {
  if (operands == term->operands) return term;
  const auto& [a, b, c] = operands;
  switch (term->op) {
    case Op::Not: return ~a;
    case Op::Ite: return ite(a, b, c);
    case Op::Extract: return extract(a, term->low_bit, term.width());
    case Op::Concat: return concat(a, b);
    case Op::SignExtend: return sign_extend(a, term.width());
    case Op::Call:
      return intern_call({.op = Op::Call, .width = term.width(), .operands = operands, .symbol = term->symbol});
    default: return apply(term->op, a, b);
  }
}

}  // namespace equiv::prover
