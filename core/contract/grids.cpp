#include "core/contract/grids.h"

#include <algorithm>

#include "core/model/obstacle.h"

namespace equiv::contract {
namespace {

using Dimensions = std::vector<std::uint32_t>;

constexpr std::uint64_t kLargestDimension = 16;

// One version may take as a flat buffer what the other declares in full.
Dimensions dimensions_of(const Both<Subject>& subjects, std::size_t position) {
  const Dimensions& was = subjects.before.function.parameters[position].dimensions;
  const Dimensions& is = subjects.after.function.parameters[position].dimensions;
  if (was.size() > 1 && is.size() > 1 && !std::ranges::equal(was.begin() + 1, was.end(), is.begin() + 1, is.end()) &&
      !std::ranges::is_permutation(was, is))
    throw ObstacleError(Reason::SignatureChanged, "it was " + subjects.before.function.signature);
  return was.size() >= is.size() ? was : is;
}

}  // namespace

std::set<std::uint32_t> state_grids(const Both<Subject>& subjects, std::vector<ParameterOrField>& parameters) {
  std::vector<Dimensions> all;
  for (std::size_t i = 0; i < parameters.size(); ++i) all.push_back(dimensions_of(subjects, i));
  if (std::ranges::none_of(all, [](const Dimensions& dimensions) { return dimensions.size() > 1; })) return {};

  std::set<std::uint32_t> numbers;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    numbers.insert(all[i].begin(), all[i].end());
    if (all[i].empty() || parameters[i].stated) continue;
    parameters[i].stated =
        all[i].front() == Parameter::kUnstated
            ? PointerMeaning{.extent = PointerExtent::Guessed}
            : PointerMeaning{.extent = PointerExtent::Sized, .count = low_mask(31), .dimensions = all[i]};
  }
  numbers.erase(Parameter::kUnstated);
  for (const std::uint32_t position : numbers) {
    ParameterOrField& number = parameters[position];
    if (!are_both<layout::Integer>(number.type) || number.stated) {
      throw ObstacleError(
          Reason::UnsupportedType,
          number.name + " sizes an array of rows, and so has to be an integer that measures nothing else");
    }
    number.stated.emplace();
  }
  return numbers;
}

void limit_dimensions(const std::set<std::uint32_t>& dimensions, FormId frame, Contract& contract) {
  for (const std::uint32_t position : dimensions) {
    Form& number = contract.forms[contract[frame].members()[position].form];
    AppliedRules& rules = number.rules;
    const bool is_signed = contract.type_in(number, Side::Old).is_signed();
    const auto positive = [&](std::uint64_t bits) -> std::uint64_t {
      return bits == 0 || (is_signed && sign_extend(bits, number.size.before * 8) < 0) ? 1 : bits;
    };
    rules.least = rules.has_range ? positive(rules.least) : 1;
    rules.most =
        std::max(rules.least, rules.has_range ? std::min(positive(rules.most), kLargestDimension) : kLargestDimension);
    rules.has_range = true;
    // The range is no rule of the user's that a proof could cite.
    number.is_input = true;
  }
}

}  // namespace equiv::contract
