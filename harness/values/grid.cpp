#include "harness/values/grid.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

Value without_slice(const Value& record, std::uint32_t dimension, std::uint64_t slice, const Form& form,
                    const Domains& domains) {
  Value smaller = record;
  --smaller.items[dimension].bits;
  for (std::size_t member = 0; member < form.members().size(); ++member) {
    const std::vector<std::uint32_t>& dimensions = form.members()[member].dimensions;
    if (dimensions.empty() || record.items[member].state != State::Present) continue;
    const auto is_in_slice = [&](std::uint64_t index) {
      return std::ranges::any_of(dimensions | std::views::reverse, [&](std::uint32_t axis) {
        const std::uint64_t size = record.items[axis].bits;
        return std::exchange(index, index / size) % size == slice && axis == dimension;
      });
    };
    const Elements elements(domains.contract()[form.members()[member].form], domains);
    const Value run = fitted_grid(record, member, form, domains);
    std::vector<Value> kept;
    for (std::uint64_t index = 0; index < elements.count(run); ++index) {
      if (!is_in_slice(index)) kept.push_back(elements.at(run, index));
    }
    elements.assign(smaller.items[member], std::move(kept));
    elements.repair(smaller.items[member]);
  }
  return smaller;
}

}  // namespace

Value fitted_grid(const Value& record, std::size_t member, const Form& form, const Domains& domains) {
  Value run = record.items[member];
  if (run.state != State::Present) return run;
  const std::vector<std::uint32_t>& dimensions = form.members()[member].dimensions;
  const Elements elements(domains.contract()[form.members()[member].form], domains);
  std::uint64_t count = 1;
  for (const std::uint32_t dimension : dimensions) count *= record.items[dimension].bits;
  elements.resize(run, count);
  // Callers keep a string in a row of char, and so there is one in each.
  const std::uint64_t width = record.items[dimensions.back()].bits;
  for (std::uint64_t start = 0; elements.element_form().is_character() && start < count; start += width) {
    if (run.bytes.find('\0', start) >= start + width) run.bytes[start + width - 1] = '\0';
  }
  return run;
}

void shrink_grids(Value& record, const Form& form, const Domains& domains, const StillShows& still_shows) {
  std::set<std::uint32_t> dimensions;
  for (const domain::Member& member : form.members())
    dimensions.insert(member.dimensions.begin(), member.dimensions.end());
  for (const std::uint32_t dimension : dimensions) {
    for (std::uint64_t slice = record.items[dimension].bits; slice-- > 0 && record.items[dimension].bits > 1;)
      try_instead(record, without_slice(record, dimension, slice, form, domains), still_shows);
  }
}

std::string print_grid(const Value& record, std::size_t member, const Form& form, const Domains& domains) {
  const Value run = fitted_grid(record, member, form, domains);
  if (run.state != State::Present) return "NULL";
  const std::vector<std::uint32_t>& dimensions = form.members()[member].dimensions;
  const Elements elements(domains.contract()[form.members()[member].form], domains);
  const std::uint64_t width = record.items[dimensions.back()].bits;
  std::vector<std::string> rows;
  for (std::uint64_t start = 0; start < elements.count(run); start += width)
    rows.push_back(elements.print_range(run, start, start + width));
  for (const std::uint32_t dimension : dimensions | std::views::reverse | std::views::drop(1)) {
    const std::uint64_t height = record.items[dimension].bits;
    std::vector<std::string> tables;
    for (auto first = rows.begin(); first != rows.end(); first += height)
      tables.push_back(fmt::format("{{{}}}", fmt::join(first, first + height, ", ")));
    rows = std::move(tables);
  }
  return rows.front();
}

}  // namespace equiv::harness
