#include "core/prover/lockstep/guesses.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/lockstep/sums.h"

namespace equiv::prover::lockstep {
namespace {

using Kind = Variable::Kind;

constexpr std::size_t kMostNumbers = 14;
constexpr std::size_t kMostTests = 16;

std::string name_in(Side side, const Variable& variable) { return fmt::format("{}.{}", name_of(side), variable.name); }

Term at_most(Op order, Term a, Term b) { return ~apply(order, b, a); }

class Templates {
 public:
  explicit Templates(const LoopPair& pair) : pair_(pair), trips_(pair.trips.now) {
    for (const Side side : kSides) {
      std::size_t count = 0;
      for (Variable variable : pair.loops[side].variables) {
        variable.name = name_in(side, variable);
        if (variable.kind == Kind::Mask) add(variable.name + " == 0", equal(variable.now, 0));
        if (variable.kind == Kind::Number && ++count <= kMostNumbers / 2) numbers_.push_back(variable);
      }
    }
  }

  std::vector<CandidateInvariant> all(llvm::ArrayRef<Both<Term>> results) && {
    for (const auto& [position, variable] : llvm::enumerate(numbers_)) {
      add_progressions(variable);
      add_bounds(variable);
      for (const Variable& earlier : llvm::ArrayRef(numbers_).take_front(position)) {
        if (!step_of(earlier) || !step_of(variable)) add_links(earlier, variable);
      }
    }
    for (const Side side : kSides) add_tests(pair_.loops[side]);
    for (const auto& [before, after] : results) {
      if (pair_.is_known_at_head(before) && pair_.is_known_at_head(after))
        add("the results would be equal if the loops ended now", equal(before, after));
    }
    return std::move(guesses_);
  }

 private:
  void add(std::string text, Term holds, Term fallback = {}) {
    if (holds.is_constant() || !seen_.insert(holds->id).second) return;
    guesses_.push_back({.text = std::move(text), .is_broken = ~holds, .fallback = fallback});
  }

  // Once every counter is a multiple of the trips, most of what the versions compute from them is plainly the same.
  void add_progressions(const Variable& x) {
    const Term step = with_sums_in_order(x.next - x.now);
    const unsigned wide = trips_.width();
    if (x.now.width() == 1 || x.now.width() > wide || !pair_.is_known_on_entry(step)) return;
    const std::string text = fmt::format("{} grows by the same amount on each trip", x.name);
    const Term wrapped = x.first + extract(trips_, 0, x.now.width()) * step;
    const Term strays = ~equal(x.now, wrapped);
    guesses_.push_back({text, strays, x.now, wrapped});
    if (x.now.width() == wide || !step.is_constant()) return;
    for (const bool is_signed : {false, true}) {
      const Term exact = extend(x.first, wide, is_signed) + trips_ * sign_extend(step, wide);
      guesses_.push_back({text + ", without wrapping round", strays | ~equal(extend(wrapped, wide, is_signed), exact),
                          extend(x.now, wide, is_signed), exact});
    }
  }

  void add_bounds(const Variable& x) {
    add(x.name + " does not change", equal(x.now, x.first));
    if (x.now.width() == 1) return;
    for (const Op order : {Op::ULess, Op::SLess}) {
      add(x.name + " is at least what it was at first", at_most(order, x.first, x.now));
      add(x.name + " is at most what it was at first", at_most(order, x.now, x.first));
    }
    add(x.name + " >= 0", at_most(Op::SLess, x.now.like(0), x.now));
    std::vector<Term> constants = constants_among(x.next);
    llvm::append_range(constants, constants_among(x.first));
    if (constants.size() < 2) return;
    const auto [least, most] = std::ranges::minmax(constants, [](Term a, Term b) { return a->value.slt(b->value); });
    const auto number = [](Term constant) { return llvm::toString(constant->value, 10, /*Signed=*/true); };
    add(fmt::format("{} >= {}", x.name, number(least)), at_most(Op::SLess, least, x.now));
    add(fmt::format("{} <= {}", x.name, number(most)), at_most(Op::SLess, x.now, most));
  }

  void add_links(const Variable& x, const Variable& y) {
    const unsigned width = std::max(x.now.width(), y.now.width());
    for (const bool is_signed : {false, true}) {
      const auto wide = [&](Term number) { return extend(number, width, is_signed); };
      add(fmt::format("{} == {}", x.name, y.name), equal(wide(x.now), wide(y.now)));
      if (width == 1) continue;
      for (const auto& [op, sign] : {std::pair(Op::Sub, '-'), std::pair(Op::Add, '+')}) {
        add(fmt::format("{} {} {} does not change", x.name, sign, y.name),
            equal(apply(op, wide(x.now), wide(y.now)), apply(op, wide(x.first), wide(y.first))));
      }
    }
  }

  // A loop that goes on while i < n is likely to keep i <= n, once it has made a trip.
  void add_tests(const Loop& loop) {
    llvm::DenseSet<std::uint32_t> varying;
    for (const Variable& variable : loop.variables) {
      if (variable.kind == Kind::Number) varying.insert(variable.now->id);
    }
    std::size_t count = 0;
    for (const Term term : subterms(loop.goes_on)) {
      const bool varies = std::ranges::any_of(term->parts(), [&](Term part) { return varying.contains(part->id); });
      if (!varies || term.is(Op::Call)) continue;
      varying.insert(term->id);
      const bool compares = term.is(Op::Equal) || term.is(Op::ULess) || term.is(Op::SLess);
      if (!compares || term[0].width() == 1 || !pair_.is_known_at_head(term) || ++count > kMostTests) continue;
      for (const Op order : {Op::ULess, Op::SLess}) {
        if (!term.is(Op::Equal) && !term.is(order)) continue;
        add_order(order, term[0], term[1]);
        add_order(order, term[1], term[0]);
      }
    }
  }

  void add_order(Op order, Term a, Term b) {
    const auto before_step = [](Term sum) { return sum.is(Op::Add) && sum[1].is_constant() ? sum[0] : sum; };
    const Term x = before_step(a);
    const Term y = before_step(b);
    for (const Term holds : {at_most(order, a, b), at_most(order, x, y), apply(order, x, y)}) {
      add("a counter stays within its limit, once a trip is made", holds, ~holds & nonzero(trips_));
    }
  }

  const LoopPair& pair_;
  Term trips_;
  std::vector<Variable> numbers_;
  std::vector<CandidateInvariant> guesses_;
  llvm::DenseSet<std::uint32_t> seen_;
};

}  // namespace

std::optional<Term> step_of(const Variable& variable) {
  const Term step = with_sums_in_order(variable.next - variable.now);
  return variable.kind == Kind::Number && step.is_constant() && step.width() <= 64 ? std::optional(step) : std::nullopt;
}

std::vector<CandidateInvariant> equalities(const LoopPair& pair) {
  using Likeness = bool (*)(const Variable&, const Variable&);
  static constexpr std::array<Likeness, 4> kLikeliestFirst{
      [](const Variable& a, const Variable& b) { return a.name == b.name && a.first == b.first; },
      [](const Variable& a, const Variable& b) { return a.name == b.name; },
      [](const Variable& a, const Variable& b) { return a.first == b.first; },
      [](const Variable&, const Variable&) { return true; },
  };
  Both<std::vector<Variable>> single = for_both([&](Side side) { return pair.loops[side].variables; });
  std::vector<CandidateInvariant> guesses;
  const auto equate = [&](std::string text, const Variable& x, Term value) {
    guesses.push_back({std::move(text),
                       x.kind == Kind::ByteArray ? byte_arrays_differ(x.now, value) : ~equal(x.now, value), x.now,
                       value});
  };
  for (const Likeness are_alike : kLikeliestFirst) {
    std::erase_if(single.after, [&](const Variable& y) {
      const auto x = std::ranges::find_if(single.before, [&](const Variable& rival) {
        return rival.kind == y.kind && rival.now.width() == y.now.width() && are_alike(rival, y);
      });
      if (x == single.before.end()) return false;
      equate(fmt::format("{} == {}", name_in(Side::Old, *x), name_in(Side::New, y)), y, x->now);
      single.before.erase(x);
      return true;
    });
  }
  // Its partner may be one that plainly never changes.
  for (const Side side : kSides) {
    for (const Variable& x : single[side]) equate(name_in(side, x) + " does not change", x, x.first);
  }
  return guesses;
}

std::vector<CandidateInvariant> relations(const LoopPair& pair, llvm::ArrayRef<Both<Term>> results) {
  return Templates(pair).all(results);
}

}  // namespace equiv::prover::lockstep
