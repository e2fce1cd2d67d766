#include "core/prover/prover.h"

#include <array>

#include "core/model/layout.h"
#include "core/prover/rungs.h"

namespace equiv::prover {
namespace {

// Cheapest first.
constexpr std::array kLadder{prove_same_code, prove_by_unrolling};

// Each of these is a way in which behaviour can differ that the IR does not show.
void require_whole_story(const Both<Subject>& subjects) {
  for (const Side side : kSides) {
    const Subject& subject = subjects[side];
    if (!subject.ambiguous_symbols.empty()) give_up(*subject.ambiguous_symbols.begin() + " has several definitions");
    if (subject.has_folded_fault) give_up("the compiler folded undefined arithmetic on constants");
    if (subject.function.kind == Function::Kind::Template) give_up("a template has no code until it is used");
  }
  if (subjects.before.unnamed_code != subjects.after.unnamed_code) {
    give_up("code that it can reach through a pointer, or that initialises its globals, has changed");
  }
  // Private state is compared by its bytes.
  if (subjects.after.has_private_state && names_moved_member(subjects))
    give_up("the layout of data that it may keep has changed");
}

Attempt climb(const Problem& problem) {
  Attempt attempt;
  for (const auto rung : kLadder) {
    try {
      attempt = rung(problem);
    } catch (const Blocked& blocked) {
      attempt = {.obstacle = blocked.obstacle()};
    }
    if (attempt.certificate || !attempt.candidates.empty()) break;
  }
  return attempt;
}

}  // namespace

Attempt seal(ProofLedger ledger) {
  auto sealed = std::move(ledger).seal();
  if (auto* gap = std::get_if<Obstacle>(&sealed)) return {.obstacle = std::move(*gap)};
  return {.certificate = std::get<Certificate>(std::move(sealed))};
}

Attempt prove(const Both<Subject>& subjects, const Contract* contract, const Deadline& deadline,
              const Hints& hints) try {
  require_whole_story(subjects);
  const Both<Program> programs = for_both([&](Side side) { return load_program(subjects[side], deadline); });
  return climb({subjects, programs, contract != nullptr && is_plain(*contract) ? contract : nullptr, deadline, hints});
} catch (const Blocked& blocked) {
  return {.obstacle = blocked.obstacle()};
} catch (const std::exception& error) {
  return {.obstacle = {Reason::InternalError, std::string("the prover failed: ") + error.what()}};
}

}  // namespace equiv::prover
