#include "core/verdict/ledger.h"

#include <algorithm>
#include <ranges>

namespace equiv {

void ProofLedger::assume(const std::string& assumption) {
  if (std::ranges::count(record_.assumptions, assumption) == 0) record_.assumptions.push_back(assumption);
}

GuessId ProofLedger::guess(std::string statement) {
  record_.guesses.push_back({.statement = std::move(statement)});
  return GuessId{record_.guesses.size() - 1};
}

void ProofLedger::discharge(GuessId guess, Query counterexample) {
  if (counterexample.answer != Answer::Unsat) return;
  record_.guesses.at(static_cast<std::size_t>(guess)).discharged_by = std::move(counterexample);
}

LemmaQueries ProofLedger::add_lemma(Query loops_differ, Query effects_differ, Query reachability) {
  const std::size_t first = record_.refutations.size();
  add_refutation(std::move(loops_differ));
  add_refutation(std::move(effects_differ));
  add_reachability(std::move(reachability));
  return {.loops_match = first, .effects_match = first + 1, .is_reachable = record_.reachability.size() - 1};
}

std::variant<Obstacle, Certificate> ProofLedger::seal() && {
  if (const auto gap = first_gap()) return Obstacle{Reason::NoProof, *gap};
  return Certificate(std::move(record_));
}

std::optional<std::string> ProofLedger::first_gap() const {
  for (const ProofRecord::Guess& guess : record_.guesses) {
    if (!guess.discharged_by) return "it is only a guess that " + guess.statement;
  }
  for (const Query& query : record_.refutations) {
    if (query.answer != Answer::Unsat) return "no solver could answer no to: " + query.question;
  }
  for (const Query& query : record_.reachability) {
    if (query.answer != Answer::Sat) return "no solver could answer yes to: " + query.question;
  }
  if (record_.bound && record_.bound->empty()) return "the bound is not stated";
  if (!record_.pairs.empty()) return first_gap_in_graph();
  if (const auto& forms = record_.normal_forms) {
    if (forms->before.empty() || !forms->same()) return "the normal forms differ";
    return std::nullopt;
  }
  if (record_.refutations.empty()) return "nothing was proved";
  if (record_.reachability.empty()) return "nothing shows that any input runs to its end";
  return std::nullopt;
}

// The answers to the queries have been checked by now.
std::optional<std::string> ProofLedger::first_gap_in_graph() const {
  if (std::ranges::none_of(std::views::values(record_.pairs), &Obligation::is_root))
    return "the proof is about no function";
  std::set<std::size_t> used;
  const auto is_own = [&](std::size_t query) {
    return query < record_.refutations.size() && used.insert(query).second;
  };
  for (const auto& [name, pair] : record_.pairs) {
    for (const std::string& needed : pair.needs) {
      if (!record_.pairs.contains(needed)) return "nothing was proved of " + needed;
    }
    const auto& lemma = pair.lemma;
    const bool is_met = lemma ? is_own(lemma->loops_match) && is_own(lemma->effects_match) &&
                                    lemma->is_reachable < record_.reachability.size()
                              : !pair.code.before.empty() && pair.code.same();
    if (!is_met) return name + " has neither the same code nor a lemma";
  }
  return std::nullopt;
}

}  // namespace equiv
