// `equiv log --witness`: the commit that brought in one difference. The witness is replayed, its own old version
// against a few commits of the range; nothing is fuzzed or proved.
//
// As git bisect does, it takes the difference to have come in once and stayed, and steps round a commit that cannot
// be tested.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gate/git/commits.h"
#include "gate/pipeline/comparisons.h"
#include "gate/replay/replay.h"
#include "gate/reports/policy.h"

namespace equiv::gate::intent {

struct Bisection {
  enum class Outcome { Found, Absent, Earlier, Undecided };

  struct Step {
    git::Commit commit;
    Replay replay;
  };

  Outcome outcome = Outcome::Undecided;
  std::vector<Step> steps;
  std::vector<git::Commit> suspects;  // several if commits that cannot be tested stand in the way; oldest first

  ExitStatus status() const;
};

// `watch` is told of each step as it is taken.
Bisection bisect(const Project& project, const Both<std::string>& ends, git::Parents followed, const fs::path& witness,
                 const std::function<void(const Bisection::Step&)>& watch);

std::string line_of(const Bisection::Step& step);
std::string summary_of(const Bisection& bisection);
std::string bisection_as_json(const Bisection& bisection);

}  // namespace equiv::gate::intent
