#include "gate/cluster/sorting.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/json.h"
#include "core/model/text.h"
#include "gate/cluster/pairings.h"
#include "gate/pipeline/machine.h"
#include "harness/replay/replayer.h"

namespace equiv::gate::cluster {
namespace {

using Kind = Relation::Kind;

// Of the classes that agree with a file and cannot be proved equal to it, the first is fuzzed, and so many get a proof.
constexpr std::size_t kMostUndecidedMeetings = 6;
constexpr double kShareForLaterMeetings = 0.2;

// Functions whose contracts differ only in their parameters' names can share inputs and compare outcomes.
std::string family_of(const Case& opened) {
  if (!opened.contract) return "";
  Contract contract = *opened.contract;
  for (Form& form : contract.forms) form.name.clear();
  for (domain::Member& parameter : contract.forms.at(contract.arguments).as<domain::Record>().members)
    parameter.name.clear();
  return nlohmann::json(contract).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class Sorter {
 public:
  Sorter(const std::vector<fs::path>& files, const Request& request, const Cache& cache)
      : request_(request),
        settings_(request.settings),
        cache_(cache),
        indexer_(flags_for(files.front().parent_path()), cache, 1),
        builder_(cache, settings_.engines.link_flags),
        members_(files.size()) {
    parallel_for(files.size(), settings_.jobs,
                 [&](std::size_t i) { members_[i].submission.emplace(files[i], request, indexer_); });
    std::map<std::string, std::size_t> first_with;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      Member& member = members_[i];
      member.original = member.leader =
          member.is_sound() ? first_with.try_emplace(member.submission->tokens, i).first->second : i;
      if (member.is_sound() && member.original == i) make_executor(member);
    }
  }

  Group sort(ProgressLine& progress) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      progress.show(fmt::format("placing {} of {}: {}", i + 1, members_.size(), members_[i].submission->file.string()));
      if (members_[i].is_sound() && members_[i].original == i) place(i);
    }
    catch_up(members_.size());
    Group group;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Submission& submission = *members_[i].submission;
      group.files.push_back({submission.file.filename(), submission.text, submission.problem});
      for (std::size_t j = i + 1; j < members_.size(); ++j) group.pairs.push_back({{i, j}, relation_of({i, j})});
    }
    group.comparisons = meetings_.size() + searches_.size();
    return group;
  }

 private:
  using Two = std::pair<std::size_t, std::size_t>;

  struct Member {
    std::optional<Submission> submission;
    std::size_t original = 0;  // the first of its duplicates, which has all that follows
    std::size_t leader = 0;    // the first of its class
    Case with_itself;
    std::string family;
    std::unique_ptr<harness::Executor> executor;
    std::vector<std::optional<harness::Replayed>> replays;  // for each input of the pool, as far as it has come

    bool is_sound() const { return submission->problem.empty(); }
  };

  struct Meeting {
    Relation relation;
    std::optional<Value> witness;
  };

  // A wrapped copy must still find the headers that lie beside its file.
  Flags flags_for(const fs::path& folder) const {
    Flags flags = settings_.compile_flags;
    append(flags, {"-iquote", folder});
    return flags;
  }

  void make_executor(Member& member) {
    const Case& opened = member.with_itself =
        admit(subjects_of({&*member.submission, &*member.submission}, request_), {}, settings_.engines);
    member.family = family_of(opened);
    if (opened.why_not_runnable) return;
    builder_.announce(harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, Side::New));
    member.executor = std::make_unique<harness::Executor>(builder_, opened.subjects, opened.api_functions,
                                                          *opened.contract, isolation_of(settings_.engines));
  }

  // Replays the pool's new inputs on the first so many files.
  void catch_up(std::size_t count) {
    std::vector<Two> due;
    for (std::size_t i = 0; i < count; ++i) {
      for (Member& member = members_[i]; member.replays.size() < pool_.size(); member.replays.emplace_back()) {
        if (member.executor && pool_[member.replays.size()].first == member.family)
          due.emplace_back(i, member.replays.size());
      }
    }
    parallel_for(due.size(), settings_.jobs, [&](std::size_t turn) {
      const auto [i, input] = due[turn];
      try {
        members_[i].replays[input] =
            harness::Replayer(*members_[i].executor).replay_alone(pool_[input].second, settings_.engines.deadline);
      } catch (const Blocked&) {
        members_[i].replays[input].reset();
      }
    });
  }

  // A witness from the pool, or else on how many of its inputs the two agree.
  Relation by_pool(const Member& first, const Member& second) const {
    Relation relation;
    std::optional<Witness> best;
    for (std::size_t input = 0; input < pool_.size(); ++input) {
      if (!first.replays[input] || !second.replays[input]) continue;
      relation.agreed_on += first.replays[input]->agrees_with(*second.replays[input]) ? 1 : 0;
      auto witness = harness::Replayer(*first.executor)
                         .contrast(*first.replays[input], *second.replays[input], settings_.engines.deadline);
      if (witness && (!best || is_more_telling(witness->kind(), best->kind()))) best = std::move(witness);
    }
    return best ? relation_from(Verdict::diverges(*best), {}, request_) : relation;
  }

  void place(std::size_t newcomer) {
    Member& member = members_[newcomer];
    std::size_t undecided = 0;
    for (std::size_t i = 0; i < newcomer && undecided < kMostUndecidedMeetings; ++i) {
      if (!members_[i].is_sound() || members_[i].leader != i) continue;
      catch_up(newcomer + 1);
      if (by_pool(members_[i], member).kind == Kind::Inequal) continue;
      const bool is_kin = members_[i].family == member.family;
      const Kind kind = meet({i, newcomer}, /*is_brief=*/is_kin && undecided > 0).relation.kind;
      if (kind == Kind::Unknown && is_kin) ++undecided;
      if (kind != Kind::Equal || !is_kin) continue;
      member.leader = i;
      return;
    }
  }

  const Meeting& meet(Two two, bool is_brief) {
    EngineOptions options = settings_.engines;
    options.fuzzes &= !is_brief;
    if (is_brief) options.budget *= kShareForLaterMeetings;
    Judge judge(options, cache_, {});
    const Case opened =
        judge.open(subjects_of({&*members_[two.first].submission, &*members_[two.second].submission}, request_), {});
    Stats stats;
    const Verdict verdict = judge.decide(opened, stats);
    if (verdict.obstacle() != nullptr && verdict.obstacle()->reason == Reason::NoSandbox) throw missing_sandbox();
    if (may_be_machines_fault(verdict)) require_working_machine(settings_.engines);
    Meeting& meeting = meetings_[two] = {relation_from(verdict, stats, request_)};
    if (const Witness* witness = verdict.witness())
      pool_.emplace_back(family_of(opened), meeting.witness.emplace(witness->input()));
    return meeting;
  }

  Relation relation_of(Two two) {
    for (const std::size_t i : {two.first, two.second}) {
      const Submission& submission = *members_[i].submission;
      if (!members_[i].is_sound())
        return {.detail = fmt::format("{}: {}", submission.file.filename().string(), submission.problem)};
    }
    const Two originals{members_[two.first].original, members_[two.second].original};
    if (originals.first == originals.second) return {Kind::Equal, "duplicate"};
    const Two leaders{members_[originals.first].leader, members_[originals.second].leader};
    // A replayed witness is a fact, and outranks any proof.
    Relation relation = by_pool(members_[originals.first], members_[originals.second]);
    if (relation.kind == Kind::Unknown)
      relation = leaders.first == leaders.second ? Relation{Kind::Equal, "proved"}
                                                 : by_meeting(originals, leaders, relation.agreed_on);
    return relation.kind != Kind::Equal && request_.takes_any_order ? by_pairings(originals, leaders).value_or(relation)
                                                                    : relation;
  }

  Relation by_meeting(Two two, Two leaders, std::uint64_t agreed_on) const {
    const auto meeting = meetings_.find(std::minmax(leaders.first, leaders.second));
    if (meeting == meetings_.end())
      return {.detail = "no witness of the group tells them apart", .agreed_on = agreed_on};
    Relation relation = meeting->second.relation;
    if (leaders.first > leaders.second) std::swap(relation.outcomes.before, relation.outcomes.after);
    relation.agreed_on += agreed_on;
    if (two == leaders || relation.kind != Kind::Inequal) return relation;
    // A proof holds only for the inputs of its own contract.
    const auto is_covered = [&](std::size_t i) {
      return members_[i].leader == i ||
             (members_[i].executor && members_[i].executor->inputs().accepts(*meeting->second.witness));
    };
    if (!is_covered(two.first) || !is_covered(two.second))
      return {.detail = "their classes differ only outside the inputs that were proved", .agreed_on = agreed_on};
    relation.detail = replayed_on(leaders);
    return relation;
  }

  std::string replayed_on(Two leaders) const {
    const auto name = [&](std::size_t i) { return members_[i].submission->file.filename().string(); };
    return fmt::format("replayed on {} and {}, which are proved equal to them", name(leaders.first),
                       name(leaders.second));
  }

  std::optional<Relation> by_pairings(Two two, Two leaders) {
    if (leaders.first == leaders.second) return std::nullopt;
    const auto [search, is_new] = searches_.try_emplace(leaders);
    if (is_new)
      search->second = try_pairings({&*members_[leaders.first].submission, &*members_[leaders.second].submission},
                                    request_, indexer_.flags(), cache_);
    if (!search->second) return std::nullopt;
    Relation relation = search->second->relation;
    relation.pairing = search->second->pairing.in_words(
        {&members_[two.first].submission->function(), &members_[two.second].submission->function()});
    if (two != leaders && relation.kind == Kind::Inequal) relation.detail += "; " + replayed_on(leaders);
    return relation;
  }

  const Request& request_;
  const Settings& settings_;
  const Cache& cache_;
  probe::Indexer indexer_;
  harness::ModuleBuilder builder_;
  std::vector<Member> members_;
  std::vector<std::pair<std::string, Value>> pool_;  // each input with its family
  std::map<Two, Meeting> meetings_;
  std::map<Two, std::optional<Paired>> searches_;
};

}  // namespace

Group sort_group(const std::vector<fs::path>& files, const Request& request, const Cache& cache,
                 ProgressLine& progress) {
  return Sorter(files, request, cache).sort(progress);
}

Relation relation_from(const Verdict& verdict, const Stats& stats, const Request& request) {
  if (const Witness* witness = verdict.witness()) {
    const std::string input =
        request.function.empty() ? c_literal(request.format.text_of(witness->input())) : witness->account().input;
    return {Kind::Inequal, "replayed", input, witness->account().outcomes};
  }
  const Certificate* certificate = verdict.certificate();
  if (certificate != nullptr && certificate->covers_all_inputs()) return {Kind::Equal, "proved"};
  return {.detail = certificate != nullptr ? "proved only for " + certificate->record().bound.value()
                                           : verdict.obstacle()->detail,
          .agreed_on = stats.completions};
}

}  // namespace equiv::gate::cluster
