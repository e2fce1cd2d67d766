#include "harness/fuzzing/sampling.h"

#include "harness/replay/replayer.h"

namespace equiv::harness {
namespace {

std::string answer_to(Job job, Build build, Executor& executor, const Deadline& deadline) try {
  on_both_sides([&](Side side) { executor.prepare(side, build, deadline); });
  const ScratchFolder folder;
  executor.run_both(std::move(job), build, folder.path(), deadline);
  return executor.answer_in(folder.path());
} catch (const ObstacleError&) {
  return "";
}

}  // namespace

std::optional<NeighbourSearchResult> search_neighbours(Executor& executor, NeighbourSearchPlan plan,
                                                       const Deadline& deadline) {
  return parse_neighbours(answer_to({.search_neighbours = std::move(plan)}, Build::Fuzzing, executor, deadline));
}

std::optional<SamplingResult> sample(Executor& executor, SamplingPlan plan, const Deadline& deadline) {
  const auto take_in = [&](Build build, std::uint8_t fill) {
    return parse_sampling(answer_to({.sampling = plan, .replay = {.fill = fill}}, build, executor, deadline));
  };
  const auto is_instrumented = for_both([&](Side side) { return executor.can_instrument_all(side); });
  if (!is_instrumented.same()) return std::nullopt;
  std::optional<SamplingResult> first = take_in(Build::Address, kFill);
  if (!first || first->marks.size() != plan.inputs.size() + plan.count) return std::nullopt;
  plan.earlier_marks = first->marks;

  const std::optional<SamplingResult> plain = take_in(Build::Plain, kOtherFill);
  if (!plain || plain->marks != first->marks || plain->checksum != first->checksum) return std::nullopt;
  if (is_instrumented.after) {
    const std::optional<SamplingResult> checked = take_in(Build::Memory, kFill);
    if (!checked || checked->marks != first->marks) return std::nullopt;
  }
  return first;
}

}  // namespace equiv::harness
