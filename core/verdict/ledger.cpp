#include "core/verdict/ledger.h"

#include <algorithm>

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
  if (const auto& forms = record_.normal_forms) {
    if (forms->before.empty() || !forms->same()) return "the normal forms differ";
    return std::nullopt;
  }
  if (record_.refutations.empty()) return "nothing was proved";
  if (record_.reachability.empty()) return "nothing shows that any input runs to its end";
  return std::nullopt;
}

}  // namespace equiv
