#include "gate/verify/verify.h"

#include <sys/resource.h>

#include <algorithm>

#include <fmt/format.h>

#include "core/model/json.h"
#include "core/system/parallel.h"
#include "gate/evidence/derivation.h"
#include "gate/evidence/writer.h"
#include "gate/verify/solvers.h"

namespace equiv::gate {
namespace {

using nlohmann::json;

constexpr Seconds kDefaultBudget(30);
constexpr rlim_t kMostMemory = 16ULL << 30;
// Each thread reserves a deep stack, which counts as memory.
constexpr unsigned kMostJobs = 16;

// Clang runs in this process, and a few lines of macros can make it ask for any amount.
void limit_own_memory() {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, kMostMemory);
  setrlimit(RLIMIT_DATA, &limit);
}

// An entry of a ledger.
struct Entry {
  const json* query = nullptr;
  Answer needed = Answer::Unsat;
};

std::vector<Entry> entries_of(const json& ledger) {
  std::vector<Entry> entries;
  for (const json& guess : ledger.at("guesses")) entries.push_back({&guess.at("discharged_by"), Answer::Unsat});
  for (const json& query : ledger.at("reachability")) entries.push_back({&query, Answer::Sat});
  for (const json& query : ledger.at("refutations")) entries.push_back({&query, Answer::Unsat});
  return entries;
}

// What a query asks, and what the answer has to be.
using Question = std::pair<std::string, Answer>;

Question question_of(const Entry& entry) { return {entry.query->at("sha256"), entry.needed}; }

std::set<Question> questions_of(const json& ledger) {
  std::set<Question> questions;
  for (const Entry& entry : entries_of(ledger)) questions.insert(question_of(entry));
  return questions;
}

void erase_everywhere(json& tree, const char* key) {
  if (tree.is_object()) tree.erase(key);
  if (!tree.is_structured()) return;
  for (json& part : tree) erase_everywhere(part, key);
}

json without(json tree, std::initializer_list<const char*> keys) {
  for (const char* key : keys) erase_everywhere(tree, key);
  return tree;
}

// A contract that an earlier release stored lacks the keys that came later.
json with_defaults(const json& contract) { return contract.is_null() ? contract : json(contract.get<Contract>()); }

class Verifier {
 public:
  Verifier(const StoredCertificate& stored, std::optional<Seconds> budget, unsigned jobs, Verification& result)
      : stored_(stored),
        manifest_(stored.manifest()),
        ledger_(manifest_.at("ledger")),
        entries_(entries_of(ledger_)),
        budget_(budget),
        jobs_(std::min(jobs, kMostJobs)),
        result_(result) {}

  void run() {
    read_claim();
    read_proof();
    derive();
    solve_again();
    if (result_.reasons.empty()) result_.standing = VerificationStatus::Confirmed;
  }

 private:
  void doubt(std::string reason) { result_.reasons.push_back(std::move(reason)); }

  // Such a proof may need no query, and no contract.
  bool compares_code() const { return result_.has_normal_forms || ledger_.contains("pairs"); }

  void read_claim() {
    const auto of_both = [&](const char* key) {
      return for_both([&](Side side) -> std::string { return manifest_.at(name_of(side)).at(key); });
    };
    Verification::Claim claim{.function = manifest_.at("function"),
                              .signatures = of_both("signature"),
                              .versions = of_both("version"),
                              .assumptions = manifest_.at("assumptions"),
                              .rules = manifest_.at("rules")};
    if (!manifest_.at("bound").is_null()) claim.bound = manifest_.at("bound").get<std::string>();
    if (manifest_.at("scope") != (claim.bound ? "bounded" : "all-inputs"))
      throw InvalidCertificate("its scope does not agree with its bound");
    result_.claim = std::move(claim);
  }

  std::string read(const json& entry) const { return stored_.read(entry.at("file"), entry.at("sha256")); }

  // The ledger has to be consistent, whatever else is true.
  void read_proof() {
    for (const auto& [query, needed] : entries_) {
      const Verification::Query& listed = result_.queries.emplace_back(
          Verification::Query{query->at("file"), query->at("question"), query->at("answer"), query->at("solver")});
      scripts_.push_back(read(*query));
      if (listed.answer != (needed == Answer::Sat ? "sat" : "unsat"))
        throw InvalidCertificate(
            fmt::format("the answer to {} is '{}', which proves nothing", listed.file, listed.answer));
    }
    const json& forms = ledger_.at("normal_forms");
    result_.has_normal_forms = !forms.is_null();
    if (result_.has_normal_forms && read(forms.at("old")) != read(forms.at("new")))
      throw InvalidCertificate("the normal forms differ");
    if (!compares_code() && (ledger_.at("refutations").empty() || ledger_.at("reachability").empty()))
      throw InvalidCertificate("its ledger lacks a query that every proof has");
  }

  void derive() try {
    const Derivation fresh = derive_afresh(stored_, budget_, jobs_);
    budget_ = fresh.budget;
    if (fresh.attempt.certificate) return compare_with(fresh);
    if (fresh.has_run_out_of_time) return doubt("the fresh derivation ran out of time; try a larger --budget");
    if (fresh.has_same_toolchain && !fresh.attempt.candidates.empty())
      throw InvalidCertificate("a solver finds an input on which the recorded sources seem to differ");
    doubt("the fresh derivation found no proof: " + fresh.attempt.obstacle.detail);
  } catch (const ObstacleError& blocked) {
    doubt(fmt::format("its proof cannot be derived afresh: {}", blocked.what()));
  }

  void compare_with(const Derivation& derivation) {
    const json fresh = json::parse(written(claims_of(derivation.opened, *derivation.attempt.certificate)));
    json ledger = fresh.at("ledger");
    // Version 0.1.0 stored the pairs of a lockstep proof as text, in the place of the normal forms.
    if (result_.has_normal_forms && ledger.erase("pairs") > 0) ledger["normal_forms"] = ledger_.at("normal_forms");
    const std::set<Question> derived = questions_of(ledger);
    const std::set<Question> stored = questions_of(ledger_);
    const bool is_same_proof = derived == stored && ledger.at("normal_forms") == ledger_.at("normal_forms") &&
                               ledger.value("pairs", json()) == ledger_.value("pairs", json());
    const bool has_same_steps = without(ledger, {"solver", "sha256"}) == without(ledger_, {"solver", "sha256"});
    require_one_set_of_flags();
    const bool has_same_functions = describes_same_functions(fresh);
    if (derivation.has_same_toolchain && !has_same_functions)
      throw InvalidCertificate("the manifest does not describe the function that the recorded sources define");
    if (derivation.has_same_toolchain && !is_same_proof) {
      if (has_same_steps && fresh.at("bound") == manifest_.at("bound"))
        throw InvalidCertificate("its proof is not the one that the recorded sources give by the same steps");
      if (!stored.empty() && std::ranges::includes(derived, stored))
        throw InvalidCertificate("it lacks a query that its proof needs");
    }

    std::vector<std::string_view> differing;
    if (!has_same_functions) differing.emplace_back("function");
    for (const char* key : {"scope", "bound", "assumptions", "rules"}) {
      if (fresh.at(key) != manifest_.at(key)) differing.emplace_back(key);
    }
    if (!compares_code() && fresh.at("contract") != with_defaults(manifest_.at("contract")))
      differing.emplace_back("contract");
    if (!has_same_steps) differing.emplace_back("ledger");
    if (is_same_proof && derivation.has_same_toolchain && !differing.empty())
      throw InvalidCertificate(fmt::format("the manifest misstates its proof's {}", fmt::join(differing, " and ")));

    for (std::size_t i = 0; i < entries_.size(); ++i)
      result_.queries[i].is_derived = derived.contains(question_of(entries_[i]));
    result_.is_derived = is_same_proof && differing.empty();
    if (result_.is_derived) return;
    std::erase(differing, "ledger");
    doubt(fmt::format(
        "the fresh derivation found another proof, {}; {}",
        differing.empty() ? "of the same claim" : fmt::format("with other {}", fmt::join(differing, " and ")),
        derivation.has_same_toolchain
            ? "a solver's time-out can cause that, so try a larger --budget"
            : "it was made with another equiv, Clang or processor, or with other system headers"));
  }

  bool describes_same_functions(const json& fresh) const {
    const auto identity = [](const json& manifest, Side side) {
      return without(manifest.at(name_of(side)), {"version", "libraries", "flags", "link_flags"});
    };
    return fresh.at("function") == manifest_.at("function") &&
           std::ranges::all_of(kSides, [&](Side side) { return identity(fresh, side) == identity(manifest_, side); });
  }

  void require_one_set_of_flags() const {
    for (const Side side : kSides) {
      const json& version = manifest_.at(name_of(side));
      const json& compiled = manifest_.at("derivation").at(name_of(side)).at("units");
      for (const json& unit : version.at("units")) {
        const auto has_other_flags = [&](const json& one) {
          return one.at("path") == unit.at("path") && one.at("flags") != unit.at("flags");
        };
        if (std::ranges::any_of(compiled, has_other_flags))
          throw InvalidCertificate(
              fmt::format("the manifest gives {} two sets of flags", unit.at("path").get<std::string>()));
      }
    }
  }

  void solve_again() {
    std::vector<Verification::Query>& queries = result_.queries;
    parallel_for(queries.size(), jobs_, [&](std::size_t i) {
      Verification::Query& query = queries[i];
      if (!query.is_derived && !only_asks(scripts_[i]))
        throw InvalidCertificate(query.file + " does more than declare, assert and ask once, so no solver is given it");
      const SolverCrossCheck opinion =
          second_opinion(scripts_[i], query.first_solver, budget_.value_or(kDefaultBudget));
      if (opinion.answer != Answer::Unknown && opinion.answer != entries_[i].needed)
        throw InvalidCertificate(fmt::format("{} does not answer {} to {}", opinion.solver, query.answer, query.file));
      query.second_solver = opinion.solver;
    });
    if (const auto open = std::ranges::count(queries, "", &Verification::Query::second_solver); open > 0) {
      doubt(fmt::format("no solver answered {} of its {} queries; try a larger --budget, or see equiv doctor", open,
                        queries.size()));
    }
  }

  const StoredCertificate& stored_;
  const json& manifest_;
  const json& ledger_;
  const std::vector<Entry> entries_;
  std::optional<Seconds> budget_;
  unsigned jobs_;
  Verification& result_;
  std::vector<std::string> scripts_;  // in the order of the entries
};

Verification refused(Verification verification, std::string reason) {
  verification.standing = VerificationStatus::Refused;
  verification.reasons = {std::move(reason)};
  verification.is_derived = false;
  verification.queries.clear();
  return verification;
}

}  // namespace

Verification verify(const fs::path& folder, std::optional<Seconds> budget, unsigned jobs) {
  limit_own_memory();
  Verification result{.folder = fs::absolute(folder).lexically_normal()};
  try {
    const StoredCertificate stored(folder);
    Verifier(stored, budget, jobs, result).run();
    return result;
  } catch (const InvalidCertificate& refusal) {
    return refused(std::move(result), refusal.what());
  } catch (const json::exception& flaw) {
    return refused(std::move(result), fmt::format("{} is malformed: {}", kManifestFile, flaw.what()));
  }
}

}  // namespace equiv::gate
