// Writes what a verdict rests on, so that it outlives the run: a witness as one file, a certificate as a folder.
// docs/reference/evidence.md describes both formats.
#pragma once

#include <mutex>

#include "core/system/parallel.h"
#include "gate/evidence/derivation.h"
#include "gate/io/json.h"
#include "gate/judging/finding.h"
#include "gate/judging/function_pair.h"

namespace equiv::gate {

inline constexpr int kCertificateFormat = 1;
inline constexpr const char* kManifestFile = "manifest.json";

// The keys of a manifest that follow from the sources and the proof.
Json claims_of(const FunctionPair& judged, const Certificate& certificate);

class EvidenceWriter {
 public:
  EvidenceWriter(fs::path out, Both<std::string> versions, Flags compile_flags, ProofOptions options)
      : out_(std::move(out)),
        versions_(std::move(versions)),
        compile_flags_(std::move(compile_flags)),
        options_(std::move(options)) {}

  // Returns the certificate's folder, or the file of each witness. It may be called from several threads at once.
  std::vector<std::string> write(const FunctionPair& judged, const AnalysedPair& origin, const Finding& finding);

 private:
  void write_witness(const FunctionPair& judged, const AnalysedPair& origin, const Witness& witness,
                     const fs::path& file);
  void add_sources(const FunctionPair& judged, const AnalysedPair& origin, Json& witness);
  void write_certificate(const FunctionPair& judged, const AnalysedPair& origin, const Certificate& certificate,
                         const fs::path& folder);
  void write_shared(const fs::path& file, const std::string& sha256, const std::string& bytes);

  fs::path out_;
  Both<std::string> versions_;
  Flags compile_flags_;  // the user's
  ProofOptions options_;
  std::once_flag has_store_;
  std::optional<ScratchFolder> store_;  // one copy of each file that certificates share
  Once<fs::path> stored_;
  Once<Json> packed_;  // the sources in witnesses, by digest
};

}  // namespace equiv::gate
