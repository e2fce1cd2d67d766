// A whole test file: what it shows and how to build it, its includes, the helpers that it needs, and its body.
#pragma once

#include <string>

#include "core/verdict/witness.h"
#include "gate/emit/build_commands.h"

namespace equiv::gate::emit {

struct TestSubject {
  const Witness& witness;
  const Both<Trace>& traces;
  const harness::Executor& executor;     // narrowed to the witness
  std::vector<const Subject*> subjects;  // the old versions of all that it calls, the judged function first
  std::string name;                      // an identifier
  std::string file;
};

// Whether headers, or prototypes of its own, could declare all that the test names.
bool can_link(const TestSubject& test);

// Throws ObstacleError if the witness cannot be put in source.
std::string source_of(const TestSubject& test, const BuildOptions& options);

}  // namespace equiv::gate::emit
