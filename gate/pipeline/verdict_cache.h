// What earlier runs found, so that the same comparison is not paid for twice.
//
// A cached verdict is reused only where everything is the same: all the code that either version compiled, the
// settings, the solvers and the libraries. One that leaves the question open is reused only if its run had the same
// seed and at least as much time. Nothing is kept of a failure, which may not happen again.
#pragma once

#include <functional>

#include "core/system/parallel.h"
#include "gate/changes/analysis.h"
#include "gate/evidence/finding.h"
#include "gate/judging/judge.h"
#include "gate/pipeline/settings.h"

namespace equiv::gate {

class VerdictCache {
 public:
  // The cache and the settings must outlive it.
  VerdictCache(const Cache& cache, const Settings& settings, const TestFiles& tests);

  // Fills in the verdict, its extent and its statistics: from the cache, or else by calling `judge`.
  // May be called from several threads at once.
  void follow_or(const std::function<void()>& judge, const Case& opened, const Origin& origin, Finding& finding);

 private:
  std::optional<std::string> key_of(const Case& opened, const Origin& origin);
  bool recall(const std::string& key, Finding& finding) const;
  void keep(const std::string& key, const Finding& finding) const;

  const Cache& cache_;
  const Settings& settings_;
  std::string circumstances_;
  Once<std::string> code_;  // a digest for each analysis
};

}  // namespace equiv::gate
