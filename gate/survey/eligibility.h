// How much of a codebase the gate can judge, before there is any change to judge, and which fixes would add the most.
#pragma once

#include <string>
#include <vector>

#include "gate/pipeline/settings.h"
#include "gate/survey/blockers.h"
#include "probe/program/program.h"

namespace equiv::gate {

struct Eligibility {
  struct Entry {
    Function function;
    Blockers blockers;

    bool admits(Engine engine) const { return blockers[engine].empty(); }
  };

  struct BrokenFile {
    std::string file;
    std::string error;
  };

  std::vector<Entry> functions;  // public and internal, by place
  std::vector<BrokenFile> broken_files;
  std::vector<std::string> notes;

  // These count public functions.
  std::size_t count_public() const;
  std::size_t count_admitted(Engine engine) const;
};

// The public functions that one reason, or one thing that it is about, keeps from an engine.
struct Tally {
  std::string name;
  std::size_t affected = 0;
  std::size_t alone = 0;     // those that nothing else blocks
  std::vector<Tally> parts;  // of a reason: what it is about
};

// Reads only the paths, the rules, `jobs` and `uses_sandbox` of the settings. No code of the project is run.
Eligibility survey(const probe::Program& program, const Settings& settings);

// One for each reason; those that block the most alone come first.
std::vector<Tally> tally(const Eligibility& survey, Engine engine);

}  // namespace equiv::gate
