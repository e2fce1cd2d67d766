#include "gate/results/report.h"

#include <algorithm>
#include <tuple>

namespace equiv::gate {
namespace {

bool shows(const Result& result, const ChangedDeclaration& declaration) {
  if (result.verdict != VerdictKind::Diverges || result.difference.kind == "fixed-fault" ||
      !result.function.is_public || result.ignored)
    return false;
  const std::string& cause = result.cause.chain.empty() ? result.function.name : result.cause.chain.back();
  return declaration.name == cause || (result.cause.kind == "type" && declaration.name.starts_with(cause + "::"));
}

}  // namespace

const Result* Report::find(std::size_t id) const {
  const auto found = std::ranges::lower_bound(results, id, {}, &Result::id);
  return found != results.end() && found->id == id ? &*found : nullptr;
}

std::vector<const Result*> Report::in_reading_order() const {
  std::vector<const Result*> ordered;
  for (const Result& result : results) ordered.push_back(&result);
  std::ranges::sort(ordered, {}, [](const Result* result) {
    const FunctionRef& function = result->function;
    return std::tuple(result->verdict != VerdictKind::Diverges, result->verdict != VerdictKind::Unknown,
                      !function.is_public, std::string_view(function.file), result->is_file() ? 0 : function.line,
                      result->id);
  });
  return ordered;
}

bool Report::has_result_for_file(const std::string& file) const {
  return std::ranges::any_of(results, [&](const Result& one) { return one.is_file() && one.function.file == file; });
}

void Report::add_result_for_file(const std::string& file, const Obstacle& obstacle, const std::string& configuration) {
  results.push_back({.id = results.size(),
                     .function = {.file = file},
                     .configuration = configuration,
                     .doubt = doubt_from(obstacle)});
}

void Report::drop_shown_declarations() {
  for (const Result& result : results)
    std::erase_if(changed, [&](const ChangedDeclaration& declaration) { return shows(result, declaration); });
}

}  // namespace equiv::gate
