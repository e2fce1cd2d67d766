// Reaches the verdict on one pair of functions. The prover and the hunt run side by side, and whichever settles the
// matter stops the other.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/contract.h"
#include "core/model/subject.h"
#include "gate/report.h"
#include "gate/settings.h"
#include "harness/workshop.h"

namespace equiv::gate {

struct Case {
  Both<Subject> subjects;
  std::optional<Contract> contract;
  std::optional<Obstacle> why_not_runnable;
  bool is_in_doubt = false;  // the code may not be what the project builds, so it is not proved either
};

// What can be done with a pair, and why not more. `equiv probe` asks this too, of a function and itself.
Case admit(Both<Subject> subjects, const Settings& settings);

class Judge {
 public:
  // `tests` is the text of the project's test files, which is mined for inputs.
  Judge(const Settings& settings, const Cache& cache, std::vector<std::string> tests)
      : settings_(settings), workshop_(cache, settings.link_flags), tests_(std::move(tests)) {}

  // Every case must be opened before the first is decided, so that a file is compiled once for all its functions.
  Case open(Both<Subject> subjects);

  // May be called from several threads at once.
  Verdict decide(const Case& opened, Stats& stats);

 private:
  const Settings& settings_;
  harness::Workshop workshop_;
  std::vector<std::string> tests_;
};

}  // namespace equiv::gate
