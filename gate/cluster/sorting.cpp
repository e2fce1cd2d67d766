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

using Kind = PairRelation::Kind;

// Of the classes that agree with a file and cannot be proved equal to it, the first is fuzzed, and so many get a proof.
constexpr std::size_t kMostUndecidedComparisons = 6;
constexpr double kShareForLaterComparisons = 0.2;

// Functions whose contracts differ only in their parameters' names can share inputs and compare outcomes.
std::string contract_key_of(const FunctionPair& opened) {
  if (!opened.contract) return "";
  Contract contract = *opened.contract;
  for (Form& form : contract.forms) form.name.clear();
  for (domain::Member& parameter : contract.forms.at(contract.arguments).as<domain::Record>().members)
    parameter.name.clear();
  return nlohmann::json(contract).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class Sorter {
 public:
  Sorter(const std::vector<fs::path>& files, const ClusterOptions& request, const Cache& cache)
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
      member.original = member.representative =
          member.is_usable() ? first_with.try_emplace(member.submission->tokens, i).first->second : i;
      if (member.is_usable() && member.original == i) make_executor(member);
    }
  }

  Group sort(ProgressLine& progress) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      progress.show(fmt::format("placing {} of {}: {}", i + 1, members_.size(), members_[i].submission->file.string()));
      if (members_[i].is_usable() && members_[i].original == i) place(i);
    }
    replay_pool(members_.size());
    Group group;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Submission& submission = *members_[i].submission;
      group.files.push_back({submission.file.filename(), submission.text, submission.problem});
      for (std::size_t j = i + 1; j < members_.size(); ++j) group.pairs.push_back({{i, j}, relation_of({i, j})});
    }
    group.comparisons = comparisons_.size() + searches_.size();
    return group;
  }

 private:
  using Two = std::pair<std::size_t, std::size_t>;

  struct Member {
    std::optional<Submission> submission;
    std::size_t original = 0;        // the first of its duplicates, which has all that follows
    std::size_t representative = 0;  // the first of its class
    FunctionPair with_itself;
    std::string contract_key;
    std::unique_ptr<harness::Executor> executor;
    std::vector<std::optional<harness::ReplayResult>> replays;  // for each input of the pool, as far as it has come

    bool is_usable() const { return submission->problem.empty(); }
  };

  struct Comparison {
    PairRelation relation;
    std::optional<Value> witness;
  };

  // A wrapped copy must still find the headers that lie beside its file.
  Flags flags_for(const fs::path& folder) const {
    Flags flags = settings_.compile_flags;
    append(flags, {"-iquote", folder});
    return flags;
  }

  void make_executor(Member& member) {
    const FunctionPair& opened = member.with_itself =
        admit(subjects_of({&*member.submission, &*member.submission}, request_), {}, settings_.engines);
    member.contract_key = contract_key_of(opened);
    if (opened.why_not_runnable) return;
    builder_.announce(harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, Side::New));
    member.executor = std::make_unique<harness::Executor>(builder_, opened.subjects, opened.api_functions,
                                                          *opened.contract, isolation_of(settings_.engines));
  }

  // Replays the pool's new inputs on the first so many files.
  void replay_pool(std::size_t count) {
    std::vector<Two> due;
    for (std::size_t i = 0; i < count; ++i) {
      for (Member& member = members_[i]; member.replays.size() < pool_.size(); member.replays.emplace_back()) {
        if (member.executor && pool_[member.replays.size()].first == member.contract_key)
          due.emplace_back(i, member.replays.size());
      }
    }
    parallel_for(due.size(), settings_.jobs, [&](std::size_t turn) {
      const auto [i, input] = due[turn];
      try {
        members_[i].replays[input] =
            harness::Replayer(*members_[i].executor).replay_alone(pool_[input].second, settings_.engines.deadline);
      } catch (const ObstacleError&) {
        members_[i].replays[input].reset();
      }
    });
  }

  // A witness from the pool, or else on how many of its inputs the two agree.
  PairRelation by_pool(const Member& first, const Member& second) const {
    PairRelation relation;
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

  void place(std::size_t file) {
    Member& member = members_[file];
    std::size_t undecided = 0;
    for (std::size_t i = 0; i < file && undecided < kMostUndecidedComparisons; ++i) {
      if (!members_[i].is_usable() || members_[i].representative != i) continue;
      replay_pool(file + 1);
      if (by_pool(members_[i], member).kind == Kind::Inequal) continue;
      const bool has_same_contract = members_[i].contract_key == member.contract_key;
      const Kind kind = compare({i, file}, /*is_brief=*/has_same_contract && undecided > 0).relation.kind;
      if (kind == Kind::Unknown && has_same_contract) ++undecided;
      if (kind != Kind::Equal || !has_same_contract) continue;
      member.representative = i;
      return;
    }
  }

  const Comparison& compare(Two two, bool is_brief) {
    EngineOptions options = settings_.engines;
    options.fuzzes &= !is_brief;
    if (is_brief) options.budget *= kShareForLaterComparisons;
    Judge judge(options, cache_, {});
    const FunctionPair opened =
        judge.open(subjects_of({&*members_[two.first].submission, &*members_[two.second].submission}, request_), {});
    Stats stats;
    const Verdict verdict = judge.decide(opened, stats);
    if (verdict.obstacle() != nullptr && verdict.obstacle()->reason == Reason::NoSandbox) throw missing_sandbox();
    if (may_be_machines_fault(verdict)) require_working_machine(settings_.engines);
    Comparison& comparison = comparisons_[two] = {relation_from(verdict, stats, request_)};
    if (const Witness* witness = verdict.witness())
      pool_.emplace_back(contract_key_of(opened), comparison.witness.emplace(witness->input()));
    return comparison;
  }

  PairRelation relation_of(Two two) {
    for (const std::size_t i : {two.first, two.second}) {
      const Submission& submission = *members_[i].submission;
      if (!members_[i].is_usable())
        return {.detail = fmt::format("{}: {}", submission.file.filename().string(), submission.problem)};
    }
    const Two originals{members_[two.first].original, members_[two.second].original};
    if (originals.first == originals.second) return {Kind::Equal, "duplicate"};
    const Two representatives{members_[originals.first].representative, members_[originals.second].representative};
    // A replayed witness is a fact, and outranks any proof.
    PairRelation relation = by_pool(members_[originals.first], members_[originals.second]);
    if (relation.kind == Kind::Unknown)
      relation = representatives.first == representatives.second
                     ? PairRelation{Kind::Equal, "proved"}
                     : by_comparison(originals, representatives, relation.agreed_on);
    return relation.kind != Kind::Equal && request_.takes_any_order
               ? by_pairings(originals, representatives).value_or(relation)
               : relation;
  }

  PairRelation by_comparison(Two two, Two representatives, std::uint64_t agreed_on) const {
    const auto comparison = comparisons_.find(std::minmax(representatives.first, representatives.second));
    if (comparison == comparisons_.end())
      return {.detail = "no witness of the group tells them apart", .agreed_on = agreed_on};
    PairRelation relation = comparison->second.relation;
    if (representatives.first > representatives.second) std::swap(relation.outcomes.before, relation.outcomes.after);
    relation.agreed_on += agreed_on;
    if (two == representatives || relation.kind != Kind::Inequal) return relation;
    // A proof holds only for the inputs of its own contract.
    const auto is_covered = [&](std::size_t i) {
      return members_[i].representative == i ||
             (members_[i].executor && members_[i].executor->inputs().accepts(*comparison->second.witness));
    };
    if (!is_covered(two.first) || !is_covered(two.second))
      return {.detail = "their classes differ only outside the inputs that were proved", .agreed_on = agreed_on};
    relation.detail = replayed_on(representatives);
    return relation;
  }

  std::string replayed_on(Two representatives) const {
    const auto name = [&](std::size_t i) { return members_[i].submission->file.filename().string(); };
    return fmt::format("replayed on {} and {}, which are proved equal to them", name(representatives.first),
                       name(representatives.second));
  }

  std::optional<PairRelation> by_pairings(Two two, Two representatives) {
    if (representatives.first == representatives.second) return std::nullopt;
    const auto [search, is_new] = searches_.try_emplace(representatives);
    if (is_new)
      search->second =
          try_pairings({&*members_[representatives.first].submission, &*members_[representatives.second].submission},
                       request_, indexer_.flags(), cache_);
    if (!search->second) return std::nullopt;
    PairRelation relation = search->second->relation;
    relation.pairing = search->second->pairing.in_words(
        {&members_[two.first].submission->function(), &members_[two.second].submission->function()});
    if (two != representatives && relation.kind == Kind::Inequal)
      relation.detail += "; " + replayed_on(representatives);
    return relation;
  }

  const ClusterOptions& request_;
  const Settings& settings_;
  const Cache& cache_;
  probe::Indexer indexer_;
  harness::ModuleBuilder builder_;
  std::vector<Member> members_;
  std::vector<std::pair<std::string, Value>> pool_;  // each input with the key of its contract
  std::map<Two, Comparison> comparisons_;
  std::map<Two, std::optional<PairedFunctions>> searches_;
};

}  // namespace

Group sort_group(const std::vector<fs::path>& files, const ClusterOptions& request, const Cache& cache,
                 ProgressLine& progress) {
  return Sorter(files, request, cache).sort(progress);
}

PairRelation relation_from(const Verdict& verdict, const Stats& stats, const ClusterOptions& request) {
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
