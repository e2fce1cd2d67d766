// Asks a version's own build system how it compiles its sources. A build file is a program, so it runs in the sandbox,
// on a throw-away copy of the version.
#pragma once

#include <future>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/cache.h"
#include "core/system/deadline.h"
#include "core/system/parallel.h"
#include "core/system/snapshot.h"
#include "probe/build/build.h"

namespace equiv::probe {

struct BuildRequest {
  std::vector<std::string> options;  // the user's, for cmake (-DX=ON), meson (-Dx=true) or make (X=1, a target)
  std::string preset;                // of CMake's; one that the version lacks sets nothing
  // The user's folder, where a compile_commands.json that git ignores may lie; may be empty. Never written to.
  fs::path checkout;
  fs::path compile_commands;  // the user's choice, relative to the root; may be empty
  fs::path home;              // the user's choice of the folder that holds the build file, likewise
  bool uses_sandbox = true;
  Deadline deadline;
};

// Such as "compile-commands" or "cmake".
std::string_view name_of(BuildSystem system);

// Those whose files are there, in order, never Layout. Looks at names only.
std::vector<BuildSystem> build_systems_of(const Snapshot& files, const BuildRequest& request);

class BuildReader {
 public:
  explicit BuildReader(const Cache& cache) : cache_(cache) {}

  // `files` has no links. Safe to call from several threads. What a tool said is cached if it succeeded.
  // Throws ObstacleError with the tool's first error if it fails, is not installed, or has no sandbox while one is
  // wanted; and a SetupError if a compile_commands.json is damaged, or is the user's choice and cannot be used.
  Build read(BuildSystem system, const Snapshot& files, const BuildRequest& request);

 private:
  struct Answer {
    std::vector<std::string> opened;  // of the files that a build seldom opens
    std::string key;                  // of all that it depends on, with their contents
    Build build;
    std::optional<Obstacle> failure;
  };

  Answer ask(BuildSystem system, const Snapshot& files, const BuildRequest& request, const std::string& outline);

  const Cache& cache_;
  std::mutex mutex_;
  std::vector<std::future<void>> removals_;  // of the copies, which nothing need wait for
  Once<Answer> first_answers_;               // by the digest of all but the contents of those files
};

}  // namespace equiv::probe
