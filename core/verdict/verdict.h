// The three verdicts on a function: EQUIVALENT, DIVERGES and UNKNOWN. Each is made from its evidence and nothing else.
#pragma once

#include <string_view>
#include <variant>

#include "core/model/obstacle.h"
#include "core/verdict/ledger.h"
#include "core/verdict/witness.h"

namespace equiv {

class Verdict {
 public:
  Verdict() = default;  // UNKNOWN, the safe answer

  static Verdict diverges(Witness witness) { return Verdict(std::move(witness)); }
  static Verdict equivalent(Certificate certificate) { return Verdict(std::move(certificate)); }
  static Verdict unknown(Obstacle obstacle) { return Verdict(std::move(obstacle)); }

  // Exactly one of these is not null.
  const Witness* witness() const { return std::get_if<Witness>(&evidence_); }
  const Certificate* certificate() const { return std::get_if<Certificate>(&evidence_); }
  const Obstacle* obstacle() const { return std::get_if<Obstacle>(&evidence_); }

  std::string_view name() const {
    if (witness() != nullptr) return "DIVERGES";
    return certificate() != nullptr ? "EQUIVALENT" : "UNKNOWN";
  }

 private:
  using Evidence = std::variant<Obstacle, Witness, Certificate>;

  explicit Verdict(Evidence evidence) : evidence_(std::move(evidence)) {}

  Evidence evidence_ = Obstacle{Reason::InternalError, "the function was never judged"};
};

}  // namespace equiv
