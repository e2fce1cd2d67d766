// What earlier runs found about a function, so that the same work is not paid for twice.
//
// It is kept by the fingerprints of all that the function reaches, and by the settings, so an edit elsewhere does not
// lose it. A witness, which shows lines and calls other functions, also needs the files that it ran to be the same. A
// verdict that leaves the question open needs the same seed, and no less time. Nothing is kept of a failure, which may
// not happen again.
#pragma once

#include <functional>

#include "gate/changes/analysis.h"
#include "gate/judging/finding.h"
#include "gate/judging/judge.h"

namespace equiv::gate {

// Its methods may be called from several threads at once.
class VerdictCache {
 public:
  struct Question {
    AnalysedPair origin;
    std::string edited_text;                      // the edited lines that it reaches, with their places
    std::function<const FunctionPair&()> opened;  // is called only for a witness or a certificate
  };

  // The cache and the options must outlive it.
  VerdictCache(const Cache& cache, const EngineOptions& options, unsigned witnesses, const TestFiles& tests);

  std::optional<Finding> recall(const Question& question) const;
  void keep(const Question& question, const Finding& finding) const;

 private:
  std::string key_of(const AnalysedPair& origin) const;
  std::string conditions_for(const Verdict& verdict, const Question& question) const;

  const Cache& cache_;
  const EngineOptions& options_;
  std::string circumstances_;
  std::string tests_;  // a digest
};

}  // namespace equiv::gate
