// Decides which build system gives each version its flags. Two systems seldom build a project quite alike, so the
// versions use the same one wherever they can, and one that fails for either is used for neither.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/system/cache.h"
#include "gate/builds/codebase.h"
#include "gate/settings/config.h"
#include "probe/build/reader.h"
#include "probe/compile/setup.h"

namespace equiv::gate {

// For one configuration. The trees, configs and setups are in the order of the versions.
class Builds {
 public:
  // All that is passed must outlive it.
  Builds(const Codebase& as_written, const std::vector<Config>& configs, std::size_t configuration,
         const fs::path& checkout, const Flags& user_flags, bool uses_sandbox, const Cache& cache);

  // Until this is called, the setups hold only what the user states.
  // With a preset only its own system is asked, and the system stays Layout if that fails.
  // Throws probe::ReadingStopped if the deadline passes.
  void read(std::vector<std::string>& notes, const std::string& preset = {},
            const Deadline& deadline = Deadline::open_ended());

  // Configures the release build that the project's likeliest system sets up, if any, for a later read() to find in
  // the cache. Another Builds may be reading meanwhile.
  void read_release_ahead(const Deadline& deadline) &&;

  const std::vector<probe::CompileSetup>& setups() const { return setups_; }
  const probe::Build& build(Side side) const { return (side == Side::Old ? setups_.front() : setups_.back()).build; }

  // Whether the other gives the same code, but for the level of optimisation and NDEBUG.
  bool compiles_as(const Builds& other) const;

  // Whether the flags or the generated headers were taken from that build file, among others.
  bool has_read(const std::string& build_file) const;
  // Whether its system ran without failing, even if it then compiled nothing.
  bool could_run(const std::string& build_file) const;
  // Whether a system compiles the library in the old version, and fails on the new one.
  bool is_broken_by_change() const;

 private:
  struct Reading {
    probe::Build build;
    std::string failure;
    bool is_usable = false;
  };

  void request(const std::string& preset, const Deadline& deadline);
  std::vector<probe::BuildSystem> candidates_of(std::size_t version) const;
  const std::vector<Reading>& readings_of(probe::BuildSystem system);
  bool adopt(probe::BuildSystem system, const std::vector<std::size_t>& versions, std::vector<std::string>& notes);
  void choose_system(std::vector<std::string>& notes);
  bool is_stale_database();
  void adopt_flags_of_tests();
  void list_what_a_database_cannot_know();
  void note_unread_builds(std::vector<std::string>& notes);

  const Codebase& as_written_;
  std::vector<const probe::Tree*> trees_;
  const std::vector<Config>& configs_;
  probe::BuildReader reader_;
  bool has_stated_flags_ = false;
  std::vector<probe::BuildRequest> requests_;
  std::vector<std::vector<probe::BuildSystem>> candidates_;
  std::vector<probe::CompileSetup> setups_;
  std::map<probe::BuildSystem, std::vector<Reading>> readings_;
  std::map<probe::BuildSystem, std::string> failures_;
};

}  // namespace equiv::gate
