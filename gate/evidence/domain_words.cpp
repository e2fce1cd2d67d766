#include "gate/evidence/domain_words.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace equiv::gate {
namespace {

using prover::Region;
using Slabs = std::set<std::size_t>;
using Clause = std::vector<Slabs>;  // along each dimension

const Form& type_of(const InputAxis& axis, const Contract& contract) {
  return contract.type_in(contract[axis.form], Side::Old);
}

std::string value_at(std::uint64_t position, const InputAxis& axis, const harness::Domains& domains) {
  const Form& type = type_of(axis, domains.contract());
  const std::uint64_t bits = axis.bits_at(position);
  // A bit-field is narrower than its type.
  const bool extends = type.is<domain::Integer>() && type.is_signed();
  return domains[axis.form].print(
      {.bits = extends ? sign_extend(bits, axis.width) & low_mask(type.size.before * 8) : bits});
}

std::string axis_in_words(const InputAxis& axis, const harness::Domains& domains) {
  const Form& type = type_of(axis, domains.contract());
  std::string words = type.name;
  if (type.is<domain::Integer>() && axis.width != type.size.before * 8) words += fmt::format(":{}", axis.width);
  if (axis.lengths && axis.lengths->least != axis.lengths->most) {
    words += fmt::format("[{} to {}]", axis.lengths->least, axis.lengths->most);
  } else if (axis.lengths && axis.lengths->most != 1) {
    words += fmt::format("[{}]", axis.lengths->most);
  }
  if (axis.is_ranged)
    words += fmt::format(" in [{}, {}]", value_at(0, axis, domains), value_at(axis.last, axis, domains));
  if (axis.is_text) words += " without a zero";
  if (type.is<domain::Float>()) words += axis.is_real ? " by value" : " by its bits";
  return words;
}

bool covers(const Clause& clause, const Region::Cell& cell) {
  return std::ranges::equal(clause, cell.slabs,
                            [](const Slabs& slabs, std::size_t slab) { return slabs.contains(slab); });
}

// Each is made as wide as it can be, so they may overlap.
std::vector<Clause> clauses_of(const Region& region) {
  std::vector<Clause> clauses;
  for (const Region::Cell& seed : region.cells) {
    if (!seed.diverges || std::ranges::any_of(clauses, [&](const Clause& clause) { return covers(clause, seed); }))
      continue;
    Clause& clause = clauses.emplace_back();
    for (const std::size_t slab : seed.slabs) clause.push_back({slab});
    const auto is_wrongly_covered = [&](const Region::Cell& cell) { return !cell.diverges && covers(clause, cell); };
    for (std::size_t i = 0; i < clause.size(); ++i) {
      for (std::size_t slab = 0; slab < region.dimensions[i].cuts.size(); ++slab) {
        if (clause[i].insert(slab).second && std::ranges::any_of(region.cells, is_wrongly_covered))
          clause[i].erase(slab);
      }
    }
  }
  return clauses;
}

// What a clause asks of one dimension: conditions of which any one will do; none if it asks nothing.
std::vector<std::string> alternatives(const Slabs& slabs, const Region::Dimension& dimension, const InputAxis& axis,
                                      const harness::Domains& domains) {
  const std::string name = dimension.is_low_part ? fmt::format("({} & {})", axis.name, dimension.last) : axis.name;
  const auto value = [&](std::uint64_t position) {
    return dimension.is_low_part ? std::to_string(position) : value_at(position, axis, domains);
  };
  const auto between = [&](std::uint64_t low, std::uint64_t high) {
    const std::string least = value(low << dimension.shift);
    const std::string most = value(high << dimension.shift | low_mask(dimension.shift));
    if (least == most) return fmt::format("{} == {}", name, least);
    if (low == 0) return fmt::format("{} <= {}", name, most);
    if (high == dimension.last) return fmt::format("{} >= {}", name, least);
    return fmt::format("{} <= {} <= {}", least, name, most);
  };

  std::vector<std::pair<std::uint64_t, std::uint64_t>> spans;
  for (const std::size_t slab : slabs) {
    if (slab == 0 || !slabs.contains(slab - 1)) spans.emplace_back(dimension.cuts[slab], 0);
    spans.back().second = dimension.end_of(slab);
  }
  if (slabs.size() == dimension.cuts.size()) return {};
  if (type_of(axis, domains.contract()).is<domain::Bool>()) return {(slabs.contains(0) ? "!" : "") + name};
  if (spans.size() == 2 && spans[0].first == 0 && spans[1].second == dimension.last &&
      spans[0].second + 2 == spans[1].first && dimension.shift == 0)
    return {fmt::format("{} != {}", name, value(spans[0].second + 1))};
  std::vector<std::string> texts;
  for (auto [low, high] : spans) {
    while (!axis.enumerators.empty() && low < high) texts.push_back(between(low, low)), ++low;
    texts.push_back(between(low, high));
  }
  return texts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view sign, bool is_operand) {
  const std::string text = fmt::format("{}", fmt::join(parts, sign));
  return is_operand && parts.size() > 1 ? '(' + text + ')' : text;
}

}  // namespace

std::string domain_in_words(const std::vector<InputAxis>& axes, const harness::Domains& domains) {
  if (axes.empty()) return "its only input";
  if (axes.size() == 1 && !axes.front().is_ranged && !axes.front().lengths) return axis_in_words(axes.front(), domains);
  std::vector<std::string> parts;
  for (const InputAxis& axis : axes) parts.push_back(axis.name + ": " + axis_in_words(axis, domains));
  return joined(parts, ", ", /*is_operand=*/false);
}

std::string region_in_words(const Region& region, const std::vector<InputAxis>& axes, const harness::Domains& domains) {
  const std::vector<Clause> clauses = clauses_of(region);
  std::vector<std::string> terms;
  for (const Clause& clause : clauses) {
    std::vector<std::vector<std::string>> conditions;
    for (std::size_t i = 0; i < clause.size(); ++i) {
      const Region::Dimension& dimension = region.dimensions[i];
      conditions.push_back(alternatives(clause[i], dimension, axes[dimension.axis], domains));
      if (conditions.back().empty()) conditions.pop_back();
    }
    if (conditions.empty()) return "true";
    std::vector<std::string> factors;
    for (const auto& condition : conditions) factors.push_back(joined(condition, " || ", conditions.size() > 1));
    terms.push_back(joined(factors, " && ", clauses.size() > 1));
  }
  return joined(terms, " || ", /*is_operand=*/false);
}

}  // namespace equiv::gate
