// What a certificate records so that its proof can be derived again, on another machine or after the repository has
// moved on: a recording of both versions, the rules and the options.
// This is both the writer and the reader of the manifest's "derivation".
#pragma once

#include <optional>
#include <string>

#include "core/prover/prover.h"
#include "gate/evidence/certificate_folder.h"
#include "gate/evidence/recording.h"

namespace equiv::gate {

// All that can change a proof, besides the sources.
struct ProofOptions {
  Selection selection;
  EngineOptions engines;
};

Json record_derivation(const FunctionPair& judged, const AnalysedPair& origin, const ProofRecord& proof,
                       const ProofOptions& options, const KeepFile& keep);

// The name in a certificate of a file that one version read.
std::string kept_name(Side side, const std::string& path, const std::string& sha256);

struct Derivation {
  FunctionPair opened;
  prover::ProofAttempt attempt;
  Seconds budget{};
  bool has_run_out_of_time = false;
  // With the same build of equiv, Clang, processor and system headers, only a solver's time-out can change the proof.
  bool has_same_toolchain = false;
};

// Compiles and proves, and runs none of the code. Throws an InvalidCertificate, or an ObstacleError if it cannot be
// done here.
Derivation derive_afresh(const StoredCertificate& stored, std::optional<Seconds> budget, unsigned jobs);

}  // namespace equiv::gate
