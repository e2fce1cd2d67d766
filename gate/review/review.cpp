#include "gate/review/review.h"

#include <fmt/chrono.h>
#include <llvm/ADT/IntEqClasses.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/intent/accept.h"
#include "gate/intent/last_diff.h"
#include "gate/io/escapes.h"
#include "gate/io/files.h"

namespace equiv::gate::review {
namespace {

using intent::Acceptance;
using intent::AcceptedFile;
using intent::kAcceptedFile;

// `equiv accept` signs off the last diff, which must therefore be of the code that the page shows.
void require_last_diff_of(const Result& entry, const fs::path& checkout, const Cache& cache) {
  std::vector<intent::DiffEntry> findings =
      intent::recall_last_diff(checkout, cache).value_or(intent::LastDiff()).findings;
  std::erase_if(findings,
                [&](const intent::DiffEntry& finding) { return finding.entry.signature != entry.function.signature; });
  if (findings.empty() || std::ranges::any_of(findings, [&](const intent::DiffEntry& finding) {
        return finding.fingerprints != entry.fingerprints;
      }))
    throw SetupError("this checkout's last diff is not of the code that the report shows; run equiv diff again");
}

// Accepting a divergence edits equiv-accepted.toml, prunes it too, and people then edit it by hand. So a decision keeps
// what its accept added and displaced, and undoing it reverses just that.
void accept(const Result& entry, Decision& decision) {
  if (decision.reason.empty()) throw SetupError("say why the change is intended");
  const auto repository = git::Repository::here();
  const Cache cache(Cache::default_root());
  require_last_diff_of(entry, repository.checkout(), cache);
  const intent::AcceptOutcome outcome =
      intent::accept({.functions = {entry.function.signature}, .reason = decision.reason}, repository, cache);
  decision.added = intent::text_of({.entries = outcome.added});
  decision.displaced = intent::text_of({.entries = outcome.displaced});
}

void take_back(const Result& entry, const Decision& decision) {
  const AcceptedFile added = intent::parse_accepted(decision.added, "the decision");
  const AcceptedFile displaced = intent::parse_accepted(decision.displaced, "the decision");
  const auto is_about_it = [&](const Acceptance& one) { return one.is_about(intent::entry_about(entry.function)); };
  // A decision of release 0.1.0 has only its reason to tell its entry by.
  const auto is_its_own = [&](const Acceptance& one) {
    return decision.added.empty() ? is_about_it(one) && one.reason == decision.reason : added.has(one);
  };
  intent::edit_accepted(git::Repository::here().checkout(), [&](AcceptedFile& file) {
    if (std::erase_if(file.entries, is_its_own) == 0 && std::ranges::any_of(file.entries, is_about_it)) {
      throw SetupError(fmt::format("{} is now accepted by another entry in {}; take that out, and undo again",
                                   entry.function.name, kAcceptedFile));
    }
    for (const Acceptance& earlier : displaced.entries) {
      if (!file.has(earlier)) file.entries.push_back(earlier);
    }
    return true;
  });
}

}  // namespace

Review::Review(const std::string& report, std::string reviewer)
    : agenda_(read_agenda(report)),
      report_(fs::absolute(report)),
      file_(fs::path(report_).replace_extension(".decisions.json")),
      reviewer_(std::move(reviewer)) {
  load_decisions(file_);
}

const ReviewQuestion* Review::find(const std::string& id) const {
  const auto found = std::ranges::find(agenda_.questions, id, &ReviewQuestion::id);
  return found != agenda_.questions.end() ? &*found : nullptr;
}

std::vector<Decision>::const_iterator Review::last_own(const std::vector<Decision>& decisions) const {
  const auto last = std::find_if(decisions.rbegin(), decisions.rend(), [&](const Decision& one) {
    return one.reviewer == reviewer_ && find(one.id) != nullptr;
  });
  return last != decisions.rend() ? std::prev(last.base()) : decisions.end();
}

std::vector<Review::State> Review::states_after(const std::vector<Decision>& decisions) const {
  std::map<std::string_view, const Decision*> latest;
  for (const Decision& decision : decisions) latest[decision.id] = &decision;
  llvm::IntEqClasses same(agenda_.things);
  for (const auto& [first, second] : agenda_.equal) same.join(first, second);
  std::vector<Both<std::size_t>> different = agenda_.inequal;
  std::vector<State> states;
  for (const ReviewQuestion& question : agenda_.questions) {
    const Decision* decision = states.emplace_back(State{latest[question.id]}).decision;
    if (decision != nullptr && decision->answer == "same") same.join(question.things.before, question.things.after);
    if (decision != nullptr && decision->answer == "different") different.push_back(question.things);
  }
  same.compress();
  const auto classes_of = [&](const Both<std::size_t>& two) -> std::pair<unsigned, unsigned> {
    return std::minmax({same[two.before], same[two.after]});
  };
  std::set<std::pair<unsigned, unsigned>> apart;
  for (const Both<std::size_t>& two : different) apart.insert(classes_of(two));
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto classes = classes_of(agenda_.questions[i].things);
    if (!states[i].is_decided())
      states[i].implied = classes.first == classes.second ? "same" : (apart.contains(classes) ? "different" : "");
  }
  return states;
}

ReviewStatus Review::standing() const {
  const std::vector<Decision> decisions = load_decisions(file_);
  const std::vector<State> states = states_after(decisions);
  ReviewStatus standing;
  const State* next = nullptr;
  for (const State& state : states) {
    ++(state.is_decided() ? standing.decided : (state.implied.empty() ? standing.open : standing.implied));
    // One that nobody has seen comes first, and then the one that was skipped longest ago.
    const bool is_open = !state.is_decided() && state.implied.empty();
    if (is_open && (next == nullptr || std::less()(state.decision, next->decision))) next = &state;
  }
  if (next != nullptr) standing.next = &agenda_.questions[next - states.data()];
  if (const auto last = last_own(decisions); last != decisions.end()) standing.last = *last;
  return standing;
}

void Review::decide(const std::string& id, const std::string& answer, const std::string& reason) const {
  const FileLock lock(report_);
  std::vector<Decision> decisions = load_decisions(file_);
  const ReviewQuestion* question = find(id);
  if (question == nullptr) throw SetupError("this report has no such question");
  const State state = states_after(decisions)[question - agenda_.questions.data()];
  if (state.is_decided() || !state.implied.empty()) throw SetupError("that question has been settled meanwhile");
  // A replayed witness leaves no room for "same".
  if (!is_listed(answer, question->divergence ? "accept different skip" : "same different skip"))
    throw SetupError("that is no answer to this question");
  decisions.push_back({id, question->group, question->names, answer, std::string(trimmed(reason)), reviewer_,
                       fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))});
  if (answer == "accept") accept(*question->divergence, decisions.back());
  save_decisions(decisions, file_);
}

void Review::undo() const {
  const FileLock lock(report_);
  std::vector<Decision> decisions = load_decisions(file_);
  const auto last = last_own(decisions);
  if (last == decisions.end()) throw SetupError("there is nothing of yours to undo");
  if (const auto& divergence = find(last->id)->divergence; divergence && last->answer == "accept")
    take_back(*divergence, *last);
  decisions.erase(last);
  save_decisions(decisions, file_);
}

std::string Review::as_csv() const {
  const std::vector<Decision> decisions = load_decisions(file_);
  std::string table = csv_row({"group", "first", "second", "decision", "basis", "reviewer", "time", "reason"});
  for (const ReviewQuestion* question = agenda_.questions.data(); const State& state : states_after(decisions)) {
    const auto& [first, second] = question->names;
    const Decision* made = state.decision;
    if (state.is_decided())
      table +=
          csv_row({question->group, first, second, made->answer, "reviewer", made->reviewer, made->time, made->reason});
    if (!state.implied.empty())
      table += csv_row({question->group, first, second, state.implied, "implied", "", "", ""});
    ++question;
  }
  return table;
}

}  // namespace equiv::gate::review
