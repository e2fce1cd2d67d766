#include "core/prover/lockstep/sums.h"

#include <algorithm>

namespace equiv::prover::lockstep {
namespace {

using llvm::APInt;

// A longer sum is taken as it is.
constexpr std::size_t kMostAddends = 12;

// Multiples of terms that are not sums, and a constant.
class Sum {
 public:
  explicit Sum(Term like) : pool_(*like->pool), constant_(like.width(), 0) {}

  // Only the low bits of a wider term count. Returns whether the sum is still short.
  bool add(Term term, const APInt& factor) {
    const unsigned width = constant_.getBitWidth();
    if (++steps_ > 4 * kMostAddends) return false;
    if (term.is_constant()) {
      constant_ += factor * term->value.trunc(width);
      return true;
    }
    if (term.is(Op::Add) || term.is(Op::Sub))
      return add(term[0], factor) && add(term[1], term.is(Op::Add) ? factor : -factor);
    if (term.is(Op::Extract) && term->low_bit == 0) return add(term[0], factor);
    if (term.is(Op::Mul)) return add_product(term[0], term[1], factor);
    if (is_shifted_left(term) && term[1].width() < width) return add(term[0][0], factor << term[1].width());
    return add_atom(extract(term, 0, width), factor);
  }

  // What is added, and what is taken away.
  std::pair<Term, Term> halves() {
    std::ranges::sort(addends_, {}, [](const auto& addend) { return addend.first->digest; });
    Term added = pool_.constant(constant_.getBitWidth(), 0);
    Term taken = added;
    for (const auto& [atom, factor] : addends_) {
      Term& half = factor.isNegative() ? taken : added;
      half = half + atom * pool_.constant(factor.abs());
    }
    return {added, taken};
  }

  Term constant() const { return pool_.constant(constant_); }

 private:
  static bool is_shifted_left(Term term) {
    return term.is(Op::Concat) && term[1].is_zero() && term[0].is(Op::Extract) && term[0]->low_bit == 0 &&
           term[0][0].width() >= term.width();
  }

  bool add_product(Term a, Term b, const APInt& factor) {
    const unsigned width = constant_.getBitWidth();
    if (b.is_constant()) return add(a, factor * b->value.trunc(width));
    for (const auto& [sum, other] : {std::pair(a, b), std::pair(b, a)}) {
      if (sum.is(Op::Add) && sum[1].is_constant())
        return add(other, factor * sum[1]->value.trunc(width)) && add_product(sum[0], other, factor);
    }
    return add_atom(extract(a, 0, width) * extract(b, 0, width), factor);
  }

  bool add_atom(Term atom, const APInt& factor) {
    const auto known = std::ranges::find(addends_, atom, &std::pair<Term, APInt>::first);
    if (known == addends_.end()) {
      addends_.emplace_back(atom, factor);
    } else {
      known->second += factor;
    }
    return addends_.size() <= kMostAddends;
  }

  TermPool& pool_;
  APInt constant_;
  std::vector<std::pair<Term, APInt>> addends_;
  std::size_t steps_ = 0;
};

bool is_sum(Term term) { return term.is(Op::Add) || term.is(Op::Sub) || term.is(Op::Mul); }

}  // namespace

Term with_sums_in_order(Term term) {
  if (term.is(Op::Equal) && (is_sum(term[0]) || is_sum(term[1]))) {
    Sum gap(term[0]);
    const APInt one(term[0].width(), 1);
    if (!gap.add(term[0], one) || !gap.add(term[1], -one)) return term;
    auto [added, taken] = gap.halves();
    // Either side may have been written first.
    const bool turns = added.is_zero() || (!taken.is_zero() && taken->digest < added->digest);
    return turns ? equal(taken, added + gap.constant()) : equal(added, taken - gap.constant());
  }
  const bool is_truncated_sum = term.is(Op::Extract) && term->low_bit == 0 && is_sum(term[0]);
  if (term.width() == 1 || (!is_sum(term) && !is_truncated_sum)) return term;
  Sum sum(term);
  if (!sum.add(term, APInt(term.width(), 1))) return term;
  const auto [added, taken] = sum.halves();
  return (added - taken) + sum.constant();
}

}  // namespace equiv::prover::lockstep
