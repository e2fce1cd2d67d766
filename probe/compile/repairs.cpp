#include "probe/compile/repairs.h"

#include <algorithm>

#include <fmt/format.h>

#include "probe/ast/limits.h"

namespace equiv::probe {
namespace {

bool may_mend(unsigned repairs, const UnitIndex& failed) {
  if (is_about_a_limit(failed.error)) return false;
  if (repairs == kInferredIncludes) return lacks_header(failed);
  if (repairs == kOtherLanguage) return !language_of(failed.unit.path);
  return !lacks_header(failed) && (failed.unit.language == Language::Cxx || repairs == kNewerStandard);
}

std::ptrdiff_t successes(const UnitIndexes& indexes) {
  return std::ranges::count_if(indexes, [](const auto& index) { return index->error.empty(); });
}

bool any_lacks_header(const UnitIndexes& indexes) {
  return std::ranges::any_of(indexes, [](const auto& index) { return lacks_header(*index); });
}

}  // namespace

bool lacks_header(const UnitIndex& index) { return index.error.find("file not found") != std::string::npos; }

bool BestAttempt::may_gain_from(unsigned repairs) const {
  const auto may_be_mended = [&](const auto& index) { return !index->error.empty() && may_mend(repairs, *index); };
  return repairs == kNoRepair || std::ranges::any_of(indexes_, may_be_mended);
}

void BestAttempt::weigh(unsigned repairs, UnitIndexes indexes) {
  const std::ptrdiff_t gain = successes(indexes) - successes(indexes_);
  const bool found_headers = gain >= 0 && any_lacks_header(indexes_) && !any_lacks_header(indexes);
  if (repairs != kNoRepair && gain <= 0 && !found_headers) return;
  indexes_ = std::move(indexes);
  repairs_ = repairs | partial_repairs_;
  if (found_headers) partial_repairs_ = repairs_;
}

BestAttempt best_attempt(const std::function<std::shared_ptr<const UnitIndex>(Side, unsigned)>& compile) {
  BestAttempt best;
  for (const unsigned repairs : kRepairsInOrder) {
    const unsigned all = repairs | best.partial_repairs();
    if (best.may_gain_from(repairs)) best.weigh(repairs, {compile(Side::Old, all), compile(Side::New, all)});
  }
  return best;
}

std::string repairs_in_words(unsigned repairs) {
  std::vector<std::string_view> words;
  if ((repairs & kOlderStandard) != 0) words.emplace_back("as C++14");
  if ((repairs & kNewerStandard) != 0) words.emplace_back("under the standard of 2023");
  if ((repairs & kStandardHeaders) != 0) words.emplace_back("with standard headers that it does not include");
  if ((repairs & kInferredIncludes) != 0) words.emplace_back("with include paths from the layout");
  return fmt::format("{}", fmt::join(words, " and "));
}

}  // namespace equiv::probe
