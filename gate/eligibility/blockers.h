// All that keeps one function from being run or proved. The gate's predicate stops at its first obstacle, and there
// must be no second copy of its rules. So whatever an obstacle is about is taken out of the function, and the
// predicate is asked again:
//
//   int Log::write(FILE *, ...)  →  int write(FILE *, ...)  →  int write(FILE *)  →  int write(int)
#pragma once

#include <string>
#include <vector>

#include "core/model/subject.h"
#include "gate/judging/engine_options.h"

namespace equiv::gate {

struct Blocker {
  Obstacle obstacle;
  std::string about;  // a type, a kind of function, a symbol: the same words for every function that it blocks
};

// One of the two ways to a verdict.
enum class Engine { Fuzz, Prove };

struct BlockerList {
  std::vector<Blocker> fuzz;
  std::vector<Blocker> prove;

  const std::vector<Blocker>& operator[](Engine engine) const { return engine == Engine::Fuzz ? fuzz : prove; }
};

BlockerList blockers_of(const Subject& subject, const std::vector<ApiFunction>& api_functions,
                        const EngineOptions& options);

}  // namespace equiv::gate
