// Builds modules: shared objects that hold one version of one function, and all that it needs.
//
// A unit is compiled once for each kind of build, with the thunks of all its functions that are to be judged, and
// the object is cached. Each function then gets a link of its own, which drops whatever it does not reach.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "core/model/contract.h"
#include "core/model/flags.h"
#include "core/model/subject.h"
#include "core/system/cache.h"
#include "core/system/deadline.h"
#include "harness/libraries.h"

namespace equiv::harness {

enum class Build {
  Hunting,  // AddressSanitizer, fault checks, coverage and fuel
  Address,  // AddressSanitizer and fault checks, unoptimised, since optimisation erases faults
  Memory,   // MemorySanitizer
  Plain,
};

class Workshop {
 public:
  Workshop(const Cache& cache, Flags link_flags) : cache_(cache), link_flags_(std::move(link_flags)) {}

  // Every subject must be announced before the first module is asked for.
  void announce(const Subject& subject);

  // Writes the module to `file`. Throws Blocked if it cannot be built.
  void build(const Subject& subject, const Contract& contract, Build build, const fs::path& file,
             const Deadline& deadline);

  // Those that its modules are linked with. Throws Blocked if it is not clear which they are.
  std::vector<Library> libraries_of(const Subject& subject) const { return libraries_for(subject, link_flags_); }

 private:
  fs::path object_of(const Unit& unit, Build build, const Deadline& deadline);
  std::timed_mutex& turn_for(const std::string& key);
  std::string compile(const Unit& unit, const Flags& flags, const std::string& driver, const Deadline& deadline) const;

  const Cache& cache_;
  Flags link_flags_;
  ScratchFolder objects_;
  std::map<const Unit*, std::map<std::string, std::string>> thunks_;
  std::mutex mutex_;
  std::map<std::string, std::timed_mutex> turns_;  // by the object's key
};

}  // namespace equiv::harness
