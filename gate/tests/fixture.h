// Runs the real equiv binary, as a user would, and reads its JSON.
//
//   EXPECT_EQ(Workspace().check({.before = "int f(void) { return 1; }", .after = "..."}).of("f")["verdict"],
//   "DIVERGES");
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/system/process.h"
#include "gate/tests/pair.h"

namespace equiv::testing {

using Arguments = std::vector<std::string>;

struct Answer {
  int status = -1;
  std::string output;
  std::string errors;

  nlohmann::json report() const { return nlohmann::json::parse(output); }
  // The result for a function, or with null for a file. Throws if there is none.
  nlohmann::json of(const nlohmann::json& function) const;
  // Such as {"f DIVERGES", "g UNKNOWN"}, in the report's order.
  std::vector<std::string> verdicts() const;
};

class Workspace {
 public:
  Workspace();

  const fs::path& path() const { return scratch_.path(); }
  fs::path repository() const { return path() / "repository"; }

  // In the repository, or a folder of it.
  Answer equiv(const Arguments& arguments, const fs::path& folder = ".") const;
  // With the sources in two folders, and a JSON report.
  Answer check(const Sources& sources, const Arguments& options = {}) const;
  Answer diff(Arguments arguments = {"HEAD~1", "HEAD"}) const;

  std::string git(const Arguments& arguments) const;
  // Writes the files over the working tree, and commits all that is there.
  void commit(const Files& files) const;

 private:
  ScratchFolder scratch_;
};

}  // namespace equiv::testing
