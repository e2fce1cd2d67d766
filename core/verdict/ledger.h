// The record of a proof. The prover enters what it assumes, what it guesses and what the solvers answered. seal()
// checks that every guess is discharged and that the answers make a proof, and is the only way to get a Certificate.
//
//   ProofLedger ledger("both versions were encoded whole");
//   const GuessId trips = ledger.guess("no loop runs more than 8 times");
//   ledger.discharge(trips, solve(some_loop_runs_longer));
//   ledger.add_reachability(solve(some_input_finishes));
//   ledger.add_refutation(solve(outcomes_differ));
//   auto sealed = std::move(ledger).seal();
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/model/obstacle.h"
#include "core/model/side.h"

namespace equiv {

enum class Answer { Unknown, Sat, Unsat };

struct Query {
  std::string name;      // lower-case words and dashes; it becomes part of a file name
  std::string question;  // in words, such as "is there an input on which the results differ?"
  std::string script;    // SMT-LIB 2, complete in itself
  Answer answer = Answer::Unknown;
  std::string solver;  // the one that answered, with its version
};

// The queries that show two different functions to run in step, by their positions in a ProofRecord.
struct LemmaQueries {
  std::size_t loops_match = 0;    // a refutation
  std::size_t effects_match = 0;  // another
  std::size_t is_reachable = 0;
};

// That the two versions of a function behave alike, provided that the pairs which they name do.
struct Obligation {
  Both<std::string> code;             // digests
  std::optional<LemmaQueries> lemma;  // needed unless the code is the same
  std::set<std::string> needs;
  bool is_root = false;
};

// What a ledger holds, and a certificate shows.
struct ProofRecord {
  struct Guess {
    std::string statement;
    std::optional<Query> discharged_by;
  };

  std::string method;
  std::optional<std::string> bound;    // in the user's terms; none if the proof covers all inputs
  std::optional<std::uint64_t> reach;  // the number from which a bound was worked out
  std::vector<std::string> assumptions;
  bool obeys_rules = false;  // it works under those of the user's rules that bind proofs

  bool serves_callers = false;
  std::vector<Guess> guesses;
  std::vector<Query> refutations;                 // ways to differ; each must be unsatisfiable
  std::vector<Query> reachability;                // signs that the proof is about something; each must be satisfiable
  std::optional<Both<std::string>> normal_forms;  // must be the same text
  std::map<std::string, Obligation> pairs;        // the graph of a lockstep proof, by the functions' names
};

class Certificate {
 public:
  const ProofRecord& record() const { return record_; }
  bool covers_all_inputs() const { return !record_.bound; }
  // Whether the new version can stand in for the old at every call site: the proof assumes nothing of the arguments or
  // of the memory that they reach, and rests on no rule and no bound. Code that calls it needs no proof of its own.
  bool serves_callers() const { return record_.serves_callers && covers_all_inputs(); }
  void keep_from_callers() { record_.serves_callers = false; }

 private:
  friend class ProofLedger;
  explicit Certificate(ProofRecord record) : record_(std::move(record)) {}

  ProofRecord record_;
};

enum class GuessId : std::size_t {};

class ProofLedger {
 public:
  explicit ProofLedger(std::string method) : record_{.method = std::move(method)} {}

  // Something that the verdict rests on and that nobody proved. The user is shown each one, once.
  void assume(const std::string& assumption);
  bool has_assumptions() const { return !record_.assumptions.empty(); }
  void note_reach(std::uint64_t reach) { record_.reach = reach; }
  void obey_rules() { record_.obeys_rules = true; }
  void serve_callers() { record_.serves_callers = true; }
  void bound_to(std::string bound) { record_.bound = std::move(bound); }

  GuessId guess(std::string statement);
  // Takes effect only if the query, which asks for a counterexample to the guess, is unsatisfiable.
  void discharge(GuessId guess, Query counterexample);

  void add_refutation(Query query) { record_.refutations.push_back(std::move(query)); }
  void add_reachability(Query query) { record_.reachability.push_back(std::move(query)); }
  void add_normal_forms(Both<std::string> forms) { record_.normal_forms = std::move(forms); }

  LemmaQueries add_lemma(Query loops_differ, Query effects_differ, Query reachability);
  void add_pair(const std::string& name, Obligation obligation) {
    record_.pairs.insert_or_assign(name, std::move(obligation));
  }

  std::variant<Obstacle, Certificate> seal() &&;

 private:
  friend class Archive;

  std::optional<std::string> first_gap() const;
  std::optional<std::string> first_gap_in_graph() const;

  ProofRecord record_;
};

}  // namespace equiv
