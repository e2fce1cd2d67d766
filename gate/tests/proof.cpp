// Runs the prover on each case of a table.
#include "gate/tests/proof.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/prover/prover.h"
#include "core/prover/rungs/rungs.h"

namespace equiv::testing {
namespace {

std::string summary(const prover::ProofAttempt& attempt) {
  if (attempt.certificate) {
    const ProofRecord& record = attempt.certificate->record();
    return fmt::format("proved: {}; {}; assuming {}; {}", record.method,
                       record.bound ? "where " + *record.bound : kAllInputs, fmt::join(record.assumptions, "; "),
                       attempt.certificate->serves_callers() ? kServesCallers : kOnlyForItself);
  }
  std::string text = fmt::format("{}, {}: {}", name_of(attempt.obstacle.reason),
                                 attempt.candidates.empty() ? "refused" : "candidate", attempt.obstacle.detail);
  if (attempt.candidates.empty()) return text;
  for (const Value& argument : attempt.candidates.front().input.items.at(kArguments).items) {
    text += fmt::format(" {:#x}", argument.bits);
  }
  return text;
}

Pair pair_of(const Case& test) {
  return Pair({.before = test.shared + '\n' + test.before,
               .after = test.shared + '\n' + test.after,
               .file = test.file,
               .flags = test.flags,
               .unchanged = test.unchanged});
}

Deadline ample_time() { return Deadline().within(Seconds(120)); }

prover::ProofAttempt unroll(const Case& test) {
  const Pair pair = pair_of(test);
  const auto programs = for_both([&](Side side) { return prover::load_program(pair.subjects[side], Deadline()); });
  prover::ProofAttempt attempt;
  for (const auto rung : {prover::prove_by_unrolling, prover::prove_within_bound}) {
    try {
      prover::ProofAttempt next = rung({pair.subjects, programs, pair.contract(), ample_time(), {.bound = test.bound}});
      if (next.certificate || !next.candidates.empty()) return next;
      if (!next.obstacle.detail.empty()) attempt = std::move(next);
    } catch (const ObstacleError& blocked) {
      attempt = {.obstacle = blocked.obstacle()};
    }
  }
  return attempt;
}

prover::ProofAttempt climb(const Case& test) {
  const Pair pair = pair_of(test);
  return prover::prove(pair.subjects, pair.contract(), ample_time(), {.bound = test.bound});
}

// An earlier rung may well prove what is meant to test a later one. The ladder never unrolls another machine's code,
// so that machine's calling convention is tested on the rung itself.
TEST_P(Proof, Attempt) {
  const Case& test = GetParam();
  const bool is_for_aarch64 = std::ranges::count(test.flags, "--target=aarch64-linux-gnu") > 0;
  EXPECT_THAT(summary(test.expected == kUnrolled || is_for_aarch64 ? unroll(test) : climb(test)),
              ::testing::HasSubstr(test.expected));
}

TEST_P(Unrolling, Attempt) { EXPECT_THAT(summary(unroll(GetParam())), ::testing::HasSubstr(GetParam().expected)); }

}  // namespace
}  // namespace equiv::testing
