#include "harness/surveyor.h"

#include "harness/replayer.h"

namespace equiv::harness {
namespace {

std::string answer_to(Job job, Build build, Rig& rig, const Deadline& deadline) try {
  on_both_sides([&](Side side) { rig.prepare(side, build, deadline); });
  const ScratchFolder folder;
  rig.run_both(std::move(job), build, folder.path(), deadline);
  return rig.answer_in(folder.path());
} catch (const Blocked&) {
  return "";
}

}  // namespace

std::optional<Scouting> scout(Rig& rig, ScoutPlan plan, const Deadline& deadline) {
  return parse_scouting(answer_to({.scout = std::move(plan)}, Build::Hunting, rig, deadline));
}

std::optional<Census> take_census(Rig& rig, CensusPlan plan, const Deadline& deadline) {
  const auto take_in = [&](Build build, std::uint8_t fill) {
    return parse_census(answer_to({.census = plan, .replay = {.fill = fill}}, build, rig, deadline));
  };
  const auto is_instrumented = for_both([&](Side side) { return rig.can_instrument_all(side); });
  if (!is_instrumented.same()) return std::nullopt;
  std::optional<Census> first = take_in(Build::Address, kFill);
  if (!first || first->marks.size() != plan.inputs.size() + plan.count) return std::nullopt;
  plan.earlier_marks = first->marks;

  const std::optional<Census> plain = take_in(Build::Plain, kOtherFill);
  if (!plain || plain->marks != first->marks || plain->checksum != first->checksum) return std::nullopt;
  if (is_instrumented.after) {
    const std::optional<Census> checked = take_in(Build::Memory, kFill);
    if (!checked || checked->marks != first->marks) return std::nullopt;
  }
  return first;
}

}  // namespace equiv::harness
