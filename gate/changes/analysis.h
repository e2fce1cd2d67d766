// Both versions under one set of flags: the part of each that the change can reach, and the functions it affects.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "gate/builds/codebase.h"
#include "gate/changes/changes.h"
#include "probe/compile/loader.h"
#include "probe/program/entry_points.h"
#include "probe/program/program.h"

namespace equiv::probe::api {
struct Comparison;
}

namespace equiv::gate {

class Analysis {
 public:
  Analysis(std::string configuration, std::shared_ptr<const Codebase> codebase, const Both<probe::CompileSetup>& setups,
           const Selection& selection, const Rules& rules, probe::Indexer& indexer);

  const std::string& configuration() const { return configuration_; }
  const Codebase& codebase() const { return *codebase_; }
  const Renames& renames() const { return renames_; }
  const probe::CompileCommands& commands(Side side) const { return *commands_[side]; }
  Both<const probe::Program*> programs() const { return {&*programs_.before, &*programs_.after}; }
  const ChangeSet& changes() const { return changes_; }
  const probe::EntryPoints& entry_points(Side side) const { return *entry_points_[side]; }
  // The library's sources that the change may reach and that neither build compiles, each in both versions.
  const std::vector<probe::UnitIndexes>& unbuilt() const { return unbuilt_; }
  // What it took to compile each file that needed more than its flags.
  const std::map<std::string, unsigned>& repairs() const { return repairs_; }
  const std::vector<std::string>& notes() const { return notes_; }
  // What callers can notice of the edits to public headers. They are read at the first call.
  const probe::api::Comparison& public_headers(probe::Indexer& indexer) const;

  // An analysis with NDEBUG knows of one without it, which may not be made until a witness needs it.
  struct Assertions {
    std::function<const Analysis&()> checked_in;  // if they are off here
    bool are_forced_on = false;                   // the build itself has them off
  };
  Assertions assertions;

 private:
  void compare(const probe::Loader& loader, const Selection& selection);
  std::vector<std::string> helpers_of(const Rules& rules) const;
  bool extend_units(const std::vector<TypeRule>& types, probe::Loader& loader, probe::Indexer& indexer);

  std::string configuration_;
  std::shared_ptr<const Codebase> codebase_;
  Renames renames_;
  Both<std::optional<probe::CompileCommands>> commands_;
  Both<std::optional<probe::EntryPoints>> entry_points_;
  Both<std::optional<probe::Program>> programs_;
  ChangeSet changes_;
  std::vector<probe::UnitIndexes> unbuilt_;
  mutable std::shared_ptr<const probe::api::Comparison> public_headers_;
  std::map<std::string, unsigned> repairs_;
  std::vector<std::string> notes_;
};

// One for each configuration, and for each further way in which a build compiles the same source.
using Analyses = std::deque<Analysis>;

// Where in a run a pair of functions comes from.
struct AnalysedPair {
  const Analysis* analysis = nullptr;
  Both<const probe::Node*> nodes;
};

}  // namespace equiv::gate
