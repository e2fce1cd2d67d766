// Runs equiv from a shell script, under hard limits of the test's own, so that a broken guard harms nothing.
#pragma once

#include <fmt/format.h>

#include "gate/tests/fixture.h"

namespace equiv::testing {

class LimitedWorkspace : public Workspace {
 public:
  explicit LimitedWorkspace(const Sources& sources) {
    for (const Side side : kSides) write_files(path() / name_of(side), sources.files(side));
    fs::create_directories(path() / "tmp");
    write_file(path() / "home/secret", "hunter2");
  }

  // In the script, `check` compares the two versions and prints JSON; $CHECK is the same as words, to be run by exec.
  Answer sh(const std::string& script) const {
    const std::string check = fmt::format("{} check old new --format json", EQUIV_BINARY);
    const ProcessResult completion =
        run({.arguments = {"/bin/bash", "-c", R"(ulimit -t 120 -f 400000; check() { $CHECK "$@"; }; )" + script},
             .directory = path(),
             .environment = {"EQUIV_CACHE_DIR=" + (path() / "cache").string(), "TMPDIR=" + (path() / "tmp").string(),
                             "HOME=" + (path() / "home").string(), "CHECK=" + check, "TOKEN=hunter2",
                             std::string("PATH=") + std::getenv("PATH")},
             .deadline = Deadline().within(Seconds(200)),
             .forks = true});
    return {completion.how == ProcessResult::How::Exited ? completion.code : -completion.code, completion.output,
            completion.errors};
  }

  // Scratch folders, and processes that work in any.
  std::vector<std::string> leftovers() const {
    std::vector<std::string> left(fs::directory_iterator(path() / "tmp") == fs::directory_iterator() ? 0 : 1,
                                  "folders");
    std::error_code gone;
    for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
      if (fs::read_symlink(process.path() / "cwd", gone).string().starts_with((path() / "tmp").string()))
        left.push_back(process.path());
    }
    return left;
  }
};

}  // namespace equiv::testing
