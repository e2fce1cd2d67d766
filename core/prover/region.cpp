#include "core/prover/region.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/prover/rungs/rungs.h"
#include "core/prover/smt/solver.h"
#include "core/prover/unrolling/encoding.h"

namespace equiv::prover {
namespace {

using Dimension = Region::Dimension;
using Point = Region::Point;

// More would be no help to a reader.
constexpr std::size_t kMostCuts = 12;
constexpr std::size_t kMostCells = 256;
constexpr int kMostQueries = 8;
constexpr int kRandomPoints = 32;
constexpr std::array kSplits{0U, 1U, 2U, 3U, 4U, 8U};

struct Formulas {
  Term diverges;
  Term is_unsure;
};

// A proof of equivalence may suspect more differences than there are, but a region may not. So where the encoding
// sees one that a run might not show, it is unsure.
Formulas formulas_of(const Encoding& encoding) {
  const auto& [before, after] = encoding.summaries;
  const Term both_are_clean = ~(before.faults | after.faults);
  const Term differ = encoding.endings_differ | (before.returns & after.returns & ~encoding.values_agree);
  const Term may_differ = ~equal(before.trace, after.trace) | ~equal(before.error_number, after.error_number);
  const Term one_faults = (before.faults & ~(after.faults | after.events.fails_assert)) |
                          (after.faults & ~(before.faults | before.events.fails_assert));
  Formulas formulas{(both_are_clean & differ) | one_faults, both_are_clean & may_differ & ~differ};
  for (const Side side : kSides) {
    const Summary& summary = encoding.summaries[side];
    const Events& events = summary.events;
    if (!events.assumptions.empty() ||
        std::ranges::count(encoding.machines[side].blocks(), Block::Kind::Heap, &Block::kind) > 0)
      give_up("it leans on what the prover does not model exactly");
    formulas.is_unsure |=
        summary.is_doubted | events.is_abandoned | (summary.faults & ~(events.crashes | events.overflows));
  }
  return formulas;
}

Term variable_of(const InputAxis& axis, const Encoding& encoding) {
  const BlockContents& frame = *encoding.machines.before.blocks().at(encoding.inputs.frame()).initial;
  const Term bits = read_bits(frame, axis.bit_offset.value(), axis.width).bits;
  if (!bits.is(Op::Variable)) give_up(axis.name + " is not one variable");
  return bits;
}

std::vector<Dimension> dimensions_of(const std::vector<InputAxis>& axes, const std::vector<unsigned>& splits_at) {
  std::vector<Dimension> dimensions;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const InputAxis& axis = axes[i];
    const unsigned split = splits_at[i];
    const std::uint64_t low = low_mask(split);
    const bool splits =
        split > 0 && axis.enumerators.empty() && axis.last > low && (axis.first & low) == 0 && (axis.last & low) == low;
    dimensions.push_back({.axis = i, .shift = splits ? split : 0, .last = axis.last >> (splits ? split : 0)});
    if (splits) dimensions.push_back({.axis = i, .last = low, .is_low_part = true});
  }
  return dimensions;
}

class RegionSearch {
 public:
  RegionSearch(const Encoding& encoding, const std::vector<InputAxis>& axes, const Deadline& deadline)
      : axes_(axes),
        deadline_(deadline),
        formulas_(formulas_of(encoding)),
        is_valid_(encoding.inputs.is_meaningful() & encoding.inputs.is_likely() &
                  equal(failing_allocation(*encoding.is_cut->pool), 0)) {
    for (const InputAxis& axis : axes) variables_.push_back(variable_of(axis, encoding));
  }

  std::optional<Region> run(const Point& witness) && {
    if (!diverges_at(witness)) return std::nullopt;
    sample_around(witness);
    while (fit_plainest_grid()) {
      if (is_proved()) return std::move(region_);
    }
    return std::nullopt;
  }

 private:
  bool diverges_at(const Point& positions) {
    const auto [entry, is_new] = answers_.try_emplace(positions);
    if (!is_new) return entry->second;
    give_up_if_passed(deadline_);
    Model model;
    for (std::size_t i = 0; i < axes_.size(); ++i)
      model.assign(variables_[i]->name, llvm::APInt(64, axes_[i].bits_at(positions[i])));
    return entry->second = model.satisfies(formulas_.diverges);
  }

  // These show most shapes that no grid will fit, before any solver is started.
  void sample_around(const Point& witness) {
    known_ = {witness};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      for (std::uint64_t step = 1; step != 0 && step <= axes_[i].last; step *= 2) {
        if (step <= witness[i]) known_.emplace_back(witness)[i] -= step;
        if (step <= axes_[i].last - witness[i]) known_.emplace_back(witness)[i] += step;
      }
    }
    std::mt19937_64 random;
    for (int count = 0; count < kRandomPoints; ++count) {
      Point& point = known_.emplace_back();
      for (const InputAxis& axis : axes_) point.push_back(axis.last == ~0ULL ? random() : random() % (axis.last + 1));
    }
  }

  // Each cell is taken to be as its lowest corner is. If the point belies that, this cuts its cell where they part.
  bool cut_for(const Point& positions) {
    const Point target = region_.split(positions);
    Point point;
    for (const auto& [dimension, part] : llvm::zip_equal(region_.dimensions, target))
      point.push_back(*(std::ranges::upper_bound(dimension.cuts, part) - 1));
    const bool expected = diverges_at(region_.joined(point));
    if (diverges_at(positions) == expected) return false;
    const auto is_expected_with = [&](std::size_t dimension, std::uint64_t part) {
      point[dimension] = part;
      return diverges_at(region_.joined(point)) == expected;
    };
    for (std::size_t i = 0;; ++i) {
      std::uint64_t alike = point[i];
      std::uint64_t unlike = target[i];
      if (is_expected_with(i, unlike)) continue;
      while (unlike - alike > 1) {
        const std::uint64_t middle = std::midpoint(alike, unlike);
        (is_expected_with(i, middle) ? alike : unlike) = middle;
      }
      std::vector<std::uint64_t>& cuts = region_.dimensions[i].cuts;
      cuts.insert(std::ranges::upper_bound(cuts, unlike), unlike);
      return true;
    }
  }

  // Returns false if the grid has grown too fine.
  bool lay_out_cells() {
    region_.cells = {{}};
    std::size_t cuts = 0;
    for (const Dimension& dimension : region_.dimensions) {
      cuts += dimension.cuts.size() - 1;
      if (cuts > kMostCuts || region_.cells.size() * dimension.cuts.size() > kMostCells) return false;
      for (const Region::Cell& cell : std::exchange(region_.cells, {})) {
        for (std::size_t slab = 0; slab < dimension.cuts.size(); ++slab) {
          Region::Cell& finer = region_.cells.emplace_back(cell);
          finer.slabs.push_back(slab);
          finer.low.push_back(dimension.cuts[slab]);
          finer.high.push_back(dimension.end_of(slab));
        }
      }
    }
    for (Region::Cell& cell : region_.cells) cell.diverges = diverges_at(region_.joined(cell.low));
    return true;
  }

  // Any axis may be split, but one stays so only if that spares cells.
  bool fit_plainest_grid() {
    for (const unsigned split : kSplits) {
      std::vector<unsigned> splits_at(axes_.size(), split);
      if (!fit_known_points(splits_at)) continue;
      for (std::size_t i = 0; i < axes_.size() && split > 0; ++i) {
        Region fitted = region_;
        splits_at[i] = 0;
        if (fit_known_points(splits_at) && region_.cells.size() <= fitted.cells.size()) continue;
        splits_at[i] = split;
        region_ = std::move(fitted);
      }
      return true;
    }
    return false;
  }

  bool fit_known_points(const std::vector<unsigned>& splits_at) {
    region_ = {.dimensions = dimensions_of(axes_, splits_at)};
    const auto cuts_at_corner = [&](const Region::Cell& cell) { return cut_for(region_.joined(cell.high)); };
    while (lay_out_cells()) {
      if (std::ranges::none_of(known_, [&](const Point& point) { return cut_for(point); }) &&
          std::ranges::none_of(region_.cells, cuts_at_corner))
        return true;
    }
    return false;
  }

  Term is_between(const Dimension& dimension, std::uint64_t low, std::uint64_t high) const {
    const InputAxis& axis = axes_[dimension.axis];
    const Term bits = variables_[dimension.axis];
    const auto constant = [&](std::uint64_t number) { return bits->pool->constant(bits.width(), number); };
    if (!axis.enumerators.empty()) {
      Term is_among = bits->pool->truth(false);
      for (; low <= high; ++low) is_among |= equal(bits, constant(axis.bits_at(low) & low_mask(axis.width)));
      return is_among;
    }
    const Term position = bits - constant(axis.first);
    const Term part = dimension.is_low_part ? position & constant(dimension.last)
                                            : apply(Op::LShr, position, constant(dimension.shift));
    return ~unsigned_less(part, constant(low)) & ~unsigned_less(constant(high), part);
  }

  // Else it has learnt of another point. One query is both directions of the proof.
  bool is_proved() {
    Term is_inside = is_valid_->pool->truth(false);
    for (const Region::Cell& cell : region_.cells) {
      Term is_in_cell = is_valid_->pool->truth(cell.diverges);
      for (const auto& [dimension, low, high] : llvm::zip_equal(region_.dimensions, cell.low, cell.high))
        is_in_cell &= is_between(dimension, low, high);
      is_inside |= is_in_cell;
    }
    const SolverQuery mistake = solve("region", "is there an input about which the region is wrong?",
                                      is_valid_ & (formulas_.is_unsure | (formulas_.diverges ^ is_inside)), deadline_);
    if (mistake.answer() == Answer::Unsat) return true;
    if (mistake.answer() != Answer::Sat || ++queries_ == kMostQueries) give_up("no region was proved in time");

    Point& point = known_.emplace_back();
    for (const auto& [axis, bits] : llvm::zip_equal(axes_, variables_)) {
      point.push_back(axis.position_of(mistake.model()[bits].getZExtValue()));
      if (point.back() > axis.last) give_up("the prover takes more inputs than the axes hold");
    }
    if (!cut_for(point)) give_up("the difference hangs on more than these numbers");
    return false;
  }

  const std::vector<InputAxis>& axes_;
  const Deadline& deadline_;
  const Formulas formulas_;
  const Term is_valid_;
  std::vector<Term> variables_;
  std::map<Point, bool> answers_;
  std::vector<Point> known_;  // with which any grid has to agree
  Region region_;
  int queries_ = 0;
};

}  // namespace

Point Region::split(const Point& positions) const {
  Point parts;
  for (const Dimension& dimension : dimensions) {
    const std::uint64_t position = positions[dimension.axis];
    parts.push_back(dimension.is_low_part ? position & dimension.last : position >> dimension.shift);
  }
  return parts;
}

Point Region::joined(const Point& parts) const {
  Point positions(dimensions.back().axis + 1);
  for (const auto& [dimension, part] : llvm::zip_equal(dimensions, parts))
    positions[dimension.axis] |= part << dimension.shift;
  return positions;
}

std::optional<Region> prove_region(const Both<Subject>& subjects, const Contract& contract,
                                   const std::vector<InputAxis>& axes, const Point& witness,
                                   const Deadline& deadline) try {
  require_behaviour_in_ir(subjects);
  const Both<LinkedModule> programs = for_both([&](Side side) { return load_program(subjects[side], deadline); });
  const ProofProblem problem{subjects, programs, &contract, deadline};
  require_two_functions(problem);
  if (!programs.after.unnamed.empty()) return std::nullopt;
  const Encoding encoding(problem, /*unwind_limits=*/nullptr, /*aliases=*/{},
                          "both versions were unrolled into formulas");
  if (!encoding.globals.private_names().empty()) return std::nullopt;
  return RegionSearch(encoding, axes, deadline).run(witness);
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace equiv::prover
