#include "core/prover/program/attempt.h"

namespace equiv::prover {

ProofAttempt seal(ProofLedger ledger) {
  auto sealed = std::move(ledger).seal();
  if (auto* gap = std::get_if<Obstacle>(&sealed)) return {.obstacle = std::move(*gap)};
  return {.certificate = std::get<Certificate>(std::move(sealed))};
}

}  // namespace equiv::prover
