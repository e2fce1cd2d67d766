// How much of a codebase the gate can judge, before there is any change to judge, and which fixes would add the most.
#pragma once

#include <string>
#include <vector>

#include "gate/eligibility/blockers.h"
#include "gate/pipeline/settings.h"
#include "probe/program/program.h"

namespace equiv::gate {

struct Eligibility {
  struct Entry {
    Function function;
    BlockerList blockers;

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
struct BlockerCount {
  std::string name;
  std::size_t affected = 0;
  std::size_t alone = 0;            // those that nothing else blocks
  std::vector<BlockerCount> parts;  // of a reason: what it is about
};

// Reads only the paths, the rules, `jobs` and `uses_sandbox` of the settings. No code of the project is run.
Eligibility eligibility_of(const probe::Program& program, const Settings& settings);

// A folder or a file. `flags` are the user's, for the compiler. Throws a SetupError if there is no code there.
Eligibility eligibility_of_place(const fs::path& place, const Flags& flags, Settings settings);

// One for each reason; those that block the most alone come first.
std::vector<BlockerCount> tally(const Eligibility& found, Engine engine);

std::string as_text(const Eligibility& found);  // the counts, then what blocks each engine
std::string as_list(const Eligibility& found);  // one line a function
std::string as_json(const Eligibility& found);  // all of both

}  // namespace equiv::gate
