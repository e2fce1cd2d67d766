// Repositories of every kind, made by shell scripts as a user would make them. All remotes are folders beside them.
#pragma once

#include <cstdlib>
#include <set>

#include <gmock/gmock.h>

#include "gate/tests/fixture.h"

namespace equiv::testing {

// `define NAME FILE` writes a file that defines only that function, and `save` commits all that is there.
inline constexpr const char* kShellFunctions = R"sh(
define() { mkdir -p "$(dirname "$2")"; echo "int $1(void) { return 1; }" >"$2"; }
save() { git add -A; git commit -q --allow-empty -m "${1:-a change}"; }
)sh";

// libgit2 does not know this variable, so it leaves all to the git command.
inline constexpr const char* kOnlyGit = "export GIT_CONFIG_COUNT=0;";

class Scene : public ::testing::Test, protected Workspace {
 protected:
  Scene() {
    write_file(path() / ".gitconfig",
               "[user]\nname = equiv\nemail = equiv@example.invalid\n[init]\ndefaultBranch = main\n"
               "[protocol \"file\"]\nallow = always\n[uploadpack]\nallowFilter = true\n");
  }

  // Runs a script in a folder of the workspace. $ORIGIN is the address of its folder `origin`.
  Answer attempt(const std::string& script, const fs::path& folder = "repository") const {
    fs::create_directories(path() / folder);
    ProcessResult completion =
        run({.arguments = {"/bin/sh", "-ec", kShellFunctions + script},
             .directory = path() / folder,
             .environment = {"HOME=" + path().string(), "GIT_CONFIG_NOSYSTEM=1",
                             "ORIGIN=file://" + (path() / "origin").string(), std::string("EQUIV=") + EQUIV_BINARY,
                             std::string("PATH=") + std::getenv("PATH")}});
    return {completion.code, std::move(completion.output), std::move(completion.errors)};
  }

  std::string sh(const std::string& script, const fs::path& folder = "repository") const {
    const Answer answer = attempt(script, folder);
    if (answer.status != 0) throw std::runtime_error(script + " failed: " + answer.errors);
    return answer.output;
  }

  // `before` is shell text to put in front of the command, such as "cd src;".
  Answer judge(const std::string& arguments, const std::string& before = "") const {
    return attempt(before + " \"$EQUIV\" diff --format json --no-hunt " + arguments);
  }

  // Such as "-f +g", for the functions that only the old and only the new version has, and then any verdicts and what
  // is unchecked. This shows which versions were read, and needs no proof. Both backends must give the same.
  std::string changes(const std::string& arguments, const std::string& before = "") const {
    std::string text = changes_in(judge(arguments, before));
    EXPECT_EQ(changes_in(judge(arguments, kOnlyGit + before)), text) << arguments;
    return text;
  }

  static std::string changes_in(const Answer& answer) {
    if (answer.status == 2) return answer.errors;
    const nlohmann::json report = answer.report();
    std::string text;
    for (const auto& [key, sign] : {std::pair{"removed", " -"}, std::pair{"added", " +"}}) {
      std::set<std::string> names;
      for (const nlohmann::json& function : report.at(key)) names.insert(function.at("function").get<std::string>());
      for (const std::string& name : names) text += sign + name;
    }
    for (const std::string& verdict : answer.verdicts()) text += ' ' + verdict;
    for (const nlohmann::json& gap : report.at("unchecked"))
      text += " ?" + gap.at("file").get<std::string>() + ':' + gap.at("reason").get<std::string>();
    return text.empty() ? text : text.substr(1);
  }

  std::string notes(const std::string& arguments) const { return judge(arguments).report().at("notes").dump(); }

  // Runs the command that a message ends with.
  void follow(const std::string& advice) const {
    const std::string opening = "; run: ";
    ASSERT_THAT(advice, ::testing::HasSubstr(opening + "git "));
    sh(advice.substr(advice.rfind(opening) + opening.size()));
  }
};

}  // namespace equiv::testing
