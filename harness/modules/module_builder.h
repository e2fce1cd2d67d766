// Builds modules: shared objects that hold one version of one function, and all that it needs.
//
// A unit is compiled once for each kind of build, with the fragments of all its functions that are to be judged, and
// the object is cached. Each function then gets a link of its own, which drops whatever it does not reach.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "core/model/contract.h"
#include "core/model/flags.h"
#include "core/model/subject.h"
#include "core/system/cache.h"
#include "core/system/deadline.h"
#include "harness/modules/libraries.h"
#include "harness/modules/link_plan.h"

namespace equiv::harness {

enum class Build {
  Fuzzing,  // AddressSanitizer, fault checks, coverage and fuel
  Address,  // AddressSanitizer and fault checks, unoptimised, since optimisation erases faults
  Memory,   // MemorySanitizer
  Plain,
  Debug,  // as Address, with debugging information
};

// Those whose coverage a fuzzing build counts: their symbols, by the file that defines them.
using EditedFunctions = std::map<std::string, std::set<std::string>>;

class ModuleBuilder {
 public:
  ModuleBuilder(const Cache& cache, Flags link_flags, EditedFunctions edited = {})
      : cache_(cache), link_flags_(std::move(link_flags)), edited_(std::move(edited)) {}

  // Every link plan, or one that holds all of it, must be announced before its module is asked for. A unit
  // is compiled again if a later one adds to it.
  void announce(const LinkPlan& link_plan);

  // Writes the module to `file`. Throws ObstacleError if it cannot be built.
  void build(const LinkPlan& link_plan, Build build, const fs::path& file, const Deadline& deadline);

  // Those that its modules are linked with. Throws ObstacleError if it is not clear which they are.
  std::vector<Library> libraries_of(const Subject& subject) const { return libraries_for(subject, link_flags_); }

 private:
  using Fragments = std::map<std::string, std::string>;  // their source, by their first symbol

  // Beside it lies a file with a line for each fragment that did not compile. Unless it `waits`, it is empty while
  // another thread is compiling it.
  fs::path object_of(const Unit& unit, Build build, const Deadline& deadline, bool waits = true);
  std::timed_mutex& turn_for(const std::string& key);
  std::string compile(const Unit& unit, const Flags& flags, const std::string& counted, Fragments fragments,
                      std::string& failures, const Deadline& deadline) const;

  const Cache& cache_;
  Flags link_flags_;
  EditedFunctions edited_;
  ScratchFolder objects_;
  std::map<const Unit*, Fragments> fragments_;
  std::mutex mutex_;
  std::map<std::string, std::timed_mutex> turns_;  // by the object's key
};

}  // namespace equiv::harness
