#include "gate/history/bisect.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/io/json.h"

namespace equiv::gate::intent {
namespace {

using Answer = Replay::Answer;
using Outcome = Bisection::Outcome;

constexpr int kSchema = 1;

std::string_view word_for(Answer answer) {
  if (answer == Answer::Diverges) return "DIVERGES";
  return answer == Answer::Agrees ? "agrees" : "untested";
}

std::string_view word_for(Outcome outcome) {
  constexpr std::array kWords{"found", "absent", "earlier", "undecided"};
  return kWords.at(fmt::underlying(outcome));
}

Json json_of(const git::Commit& commit) {
  return {{"commit", commit.id}, {"short", commit.short_id}, {"subject", commit.subject}};
}

}  // namespace

ExitStatus Bisection::status() const {
  if (outcome == Outcome::Absent) return kPassed;
  return steps.front().replay.answer == Answer::Diverges ? kDiverges : kUndecided;
}

Bisection bisect(const Project& project, const Both<std::string>& ends, git::Parents followed, const fs::path& witness,
                 const std::function<void(const Bisection::Step&)>& watch) {
  std::vector<git::Commit> suspects = commits_between(project.repository(), ends, followed);
  if (suspects.empty()) throw SetupError("the range holds no commits");
  std::vector<Bisection::Step> steps;
  std::map<std::string, Answer> answers;
  const auto answer_at = [&](const std::string& id) {
    if (answers.contains(id)) return answers.at(id);
    const Replay replayed = project.settings().engines.deadline.passed()
                                ? Replay{.detail = "the run's time was up"}
                                : replay(witness, {.against = id}, project.settings());
    watch(steps.emplace_back(Bisection::Step{git::describe_commit(project.repository(), id), replayed}));
    return answers[id] = replayed.answer;
  };

  std::string bad = ends.after;
  if (const Answer at_end = answer_at(bad); at_end != Answer::Diverges)
    return {at_end == Answer::Agrees ? Outcome::Absent : Outcome::Undecided, steps};
  std::vector<std::string> good{ends.before};
  std::vector<std::string> left;
  while (true) {
    left = midpoints_of(project.repository(), bad, good, followed);
    const auto next = std::ranges::find_if(left, [&](const std::string& id) { return !answers.contains(id); });
    if (next == left.end()) break;
    const Answer answer = answer_at(*next);
    if (answer == Answer::Diverges) bad = *next;
    if (answer == Answer::Agrees) good.push_back(*next);
  }
  std::erase_if(suspects, [&](const git::Commit& commit) { return std::ranges::count(left, commit.id) == 0; });

  // What lies before the range was only taken to agree, and a commit is not blamed on that. A merge of a branch that
  // predates the function is still to blame, if its first parent agrees.
  const std::vector<std::string>& parents = suspects.front().parents;
  const Answer before = parents.empty() ? Answer::Agrees : answer_at(parents.front());
  if (before == Answer::Diverges) return {Outcome::Earlier, steps};
  return {before == Answer::Agrees && suspects.size() == 1 ? Outcome::Found : Outcome::Undecided, steps, suspects};
}

std::string line_of(const Bisection::Step& step) {
  const auto& [commit, replay] = step;
  return fmt::format("{}  {:10}  {}{}\n", commit.short_id, word_for(replay.answer), printable(commit.subject),
                     replay.detail.empty() ? "" : "  [" + printable(replay.detail) + ']');
}

std::string summary_of(const Bisection& bisection) {
  if (bisection.outcome == Outcome::Absent) return "\nThe difference is not there at the end of the range.\n";
  if (bisection.outcome == Outcome::Earlier) return "\nThe difference is there before the range; start it earlier.\n";
  if (bisection.suspects.empty()) return "\nThe witness cannot be replayed at the end of the range.\n";
  std::string text =
      bisection.outcome == Outcome::Found
          ? "\nThe difference came in with:\n"
          : "\nNot every commit could be tested. The difference came in with one of these, or just before:\n";
  for (const git::Commit& commit : bisection.suspects)
    text += fmt::format("{}  {}\n", commit.short_id, printable(commit.subject));
  return text;
}

std::string bisection_as_json(const Bisection& bisection) {
  Json json{{"schema", kSchema},
            {"outcome", word_for(bisection.outcome)},
            {"commit", bisection.outcome == Outcome::Found ? Json(bisection.suspects.front().id) : Json()},
            {"suspects", Json::array()},
            {"steps", Json::array()}};
  for (const git::Commit& commit : bisection.suspects) json["suspects"].push_back(json_of(commit));
  for (const auto& [commit, replay] : bisection.steps) {
    json["steps"].push_back(json_of(commit));
    json["steps"].back().update({{"answer", word_for(replay.answer)}, {"detail", replay.detail}});
  }
  return written(json);
}

}  // namespace equiv::gate::intent
