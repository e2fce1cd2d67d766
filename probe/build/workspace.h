// Where a build tool runs: a throw-away copy of one version and an empty build folder, in the sandbox, with a fixed
// date and none of the user's environment. Afterwards it tells which headers and sources the tool made.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/system/process.h"
#include "probe/build/assemble.h"
#include "probe/build/open_watcher.h"
#include "probe/build/reader.h"

namespace equiv::probe {

struct ToolRequest : BuildRequest {
  fs::path folder;                 // an empty one, for the workspace
  OpenWatcher* watcher = nullptr;  // to be started on the copy of the version
};

class Workspace {
 public:
  // Throws ObstacleError if the system's tool is not installed, or the sandbox is wanted and missing.
  Workspace(BuildSystem system, const Snapshot& files, const ToolRequest& request);

  const fs::path& tool() const { return tool_; }
  const fs::path& root() const { return root_; }
  fs::path source() const { return root_ / "source"; }
  fs::path build() const { return root_ / "build"; }

  // Throws ObstacleError if it runs out of time or memory.
  ProcessResult run(const Flags& arguments, const fs::path& directory) const;

  // For a step that the build can be read without: it gets little time, and may fail.
  void attempt(const Flags& arguments, const fs::path& directory) const;

  // Makes the missing headers and sources that custom commands write, if the build folder is Ninja's. A command
  // need not wait for one of the `libraries`, by name or by file, unless it names it.
  void generate_with_ninja(const std::set<std::string>& libraries = {}) const;

  // Nothing for a file outside the workspace, to which the tool may have left a link.
  std::optional<std::string> read(const fs::path& file) const;
  ReadFile reader() const;

  // An account that lacks only the calls and products.
  BuildAccount collect_output() const;

  [[noreturn]] void fail(std::string_view error) const;

 private:
  ProcessResult run_within(Seconds span, const Flags& arguments, const fs::path& directory) const;
  void copy(const Snapshot& files);
  void leave_room_for_submodules(const Snapshot& files);
  void prepare_command();
  void admit(const fs::path& program);
  void collect_link(const fs::path& link, std::map<std::string, std::string>& generated) const;
  std::string text_of(const fs::path& file, const std::string& path) const;

  BuildSystem system_;
  const ToolRequest& request_;
  fs::path tool_;
  fs::path root_;
  PathMapper places_;
  Command command_;                            // what all runs share
  std::map<std::string, std::string> stamps_;  // of the copy's code, before any tool ran
  std::vector<std::string> absent_submodules_;
};

}  // namespace equiv::probe
