// Terms fold and rewrite themselves, and a proof trusts that. Here Z3 checks it, on random expressions.
#include <random>

#include <gtest/gtest.h>
#include <z3++.h>

#include "core/prover/lockstep/sums.h"
#include "core/prover/smt/smtlib.h"

namespace equiv::prover {
namespace {

// One expression, as a term and as Z3 has it with no rewriting.
struct Twin {
  Term term;
  z3::expr plain;
};

class RandomExpressions {
 public:
  explicit RandomExpressions(unsigned seed) : random_(seed) {}

  Twin make(unsigned width, int depth) {
    if (depth == 0 || below(8) == 0) return leaf(width);
    const Twin a = make(width, depth - 1);
    switch (below(8)) {
      case 0: return {~a.term, ~a.plain};
      case 1: {
        const Twin test = make(1, depth - 1);
        const Twin b = make(width, depth - 1);
        return {ite(test.term, a.term, b.term), z3::ite(test.plain == 1, a.plain, b.plain)};
      }
      case 2: return resized(width, depth - 1);
      case 3:
        if (width == 1) return comparison(depth - 1);
        [[fallthrough]];
      default: return operation(a, below(6) == 0 ? a : make(width, depth - 1));
    }
  }

  // Whether the script for the term means just what the plain expression does.
  bool is_faithful(const Twin& twin) {
    const Twin result = variable(twin.term.width());
    const z3::expr parsed = z3::mk_and(z3_.parse_string(script_for(equal(twin.term, result.term)).c_str()));
    z3::solver solver(z3_, z3::solver::simple());
    solver.add(parsed != (twin.plain == result.plain));
    return solver.check() == z3::unsat;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }

  z3::expr as_bit(const z3::expr& truth) { return z3::ite(truth, z3_.bv_val(1, 1), z3_.bv_val(0, 1)); }

  Twin variable(unsigned width) {
    const Term term = pool_.variable("x", width);
    const char* name = term->name.c_str();
    return {term, width == 1 ? as_bit(z3_.bool_const(name)) : z3_.bv_const(name, width)};
  }

  Twin leaf(unsigned width) {
    if (below(2) == 0) {
      const std::uint64_t value = below(2) == 0 ? below(3) - 1ULL : random_();
      const Term term = pool_.constant(llvm::APInt(64, value).trunc(width));
      return {term, z3_.bv_val(term->value.getZExtValue(), width)};
    }
    const std::pair key(width, below(2));
    if (!variables_.contains(key)) variables_.emplace(key, variable(width));
    return variables_.at(key);
  }

  Twin resized(unsigned width, int depth) {
    const unsigned other = 1 + below(6);
    const Twin a = make(other, depth);
    if (other >= width) {
      const unsigned low = below(other - width + 1);
      return {extract(a.term, low, width), a.plain.extract(low + width - 1, low)};
    }
    const Twin high = make(width - other, depth);
    switch (below(3)) {
      case 0: return {zero_extend(a.term, width), z3::zext(a.plain, width - other)};
      case 1: return {sign_extend(a.term, width), z3::sext(a.plain, width - other)};
      default: return {concat(high.term, a.term), z3::concat(high.plain, a.plain)};
    }
  }

  Twin comparison(int depth) {
    const unsigned width = 1 + below(5);
    const Twin a = make(width, depth);
    const Twin b = make(width, depth);
    switch (below(3)) {
      case 0: return {equal(a.term, b.term), as_bit(a.plain == b.plain)};
      case 1: return {unsigned_less(a.term, b.term), as_bit(z3::ult(a.plain, b.plain))};
      default: return {signed_less(a.term, b.term), as_bit(a.plain < b.plain)};
    }
  }

  Twin operation(const Twin& a, const Twin& b) {
    static const std::vector<std::pair<Op, Z3_ast (*)(Z3_context, Z3_ast, Z3_ast)>> operations{
        {Op::And, Z3_mk_bvand},   {Op::Or, Z3_mk_bvor},     {Op::Xor, Z3_mk_bvxor},   {Op::Add, Z3_mk_bvadd},
        {Op::Sub, Z3_mk_bvsub},   {Op::Mul, Z3_mk_bvmul},   {Op::UDiv, Z3_mk_bvudiv}, {Op::URem, Z3_mk_bvurem},
        {Op::SDiv, Z3_mk_bvsdiv}, {Op::SRem, Z3_mk_bvsrem}, {Op::Shl, Z3_mk_bvshl},   {Op::LShr, Z3_mk_bvlshr},
        {Op::AShr, Z3_mk_bvashr}};
    const auto& [op, make_plain] = operations[below(operations.size())];
    return {apply(op, a.term, b.term), z3::expr(z3_, make_plain(z3_, a.plain, b.plain))};
  }

  std::mt19937 random_;
  z3::context z3_;
  TermPool pool_;
  std::map<std::pair<unsigned, unsigned>, Twin> variables_;
};

TEST(Term, MeansWhatItWasBuiltFrom) {
  RandomExpressions expressions(1);
  for (unsigned round = 0; round < 3000; ++round) {
    const Twin twin = expressions.make(1 + round % 5, 1 + static_cast<int>(round % 4));
    ASSERT_TRUE(expressions.is_faithful(twin)) << twin.plain;
  }
}

TEST(Term, MeansTheSameWithItsSumsInOrder) {
  RandomExpressions expressions(2);
  for (unsigned round = 0; round < 3000; ++round) {
    Twin twin = expressions.make(1 + round % 5, 2 + static_cast<int>(round % 3));
    twin.term = rebuild(twin.term, [](Term, Term term) { return lockstep::with_sums_in_order(term); }).front();
    ASSERT_TRUE(expressions.is_faithful(twin)) << twin.plain;
  }
}

TEST(Term, EqualExpressionsAreOneTerm) {
  TermPool pool;
  const Term x = pool.variable("x", 32);
  const Term y = pool.variable("y", 32);
  EXPECT_TRUE(x * y + x == x + y * x);
  EXPECT_TRUE(concat(extract(x, 8, 24), extract(x, 0, 8)) == x);
}

TEST(Term, FoldsWhatItsRangeSettles) {
  TermPool pool;
  const Term x = pool.variable("x", 32);
  EXPECT_TRUE(unsigned_less(x & x.like(15), x.like(16)).is_true());
  EXPECT_FALSE(unsigned_less(x & x.like(15), x.like(15)).is_constant());
}

}  // namespace
}  // namespace equiv::prover
