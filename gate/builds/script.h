// All that one version's build files say, word by word, and where each word ends up. A word in a variable ends up
// wherever the variable is read:
//
//   set(FLAGS -DWIDE)                              Unknown, since
//   declare_for_users(${FLAGS})                    nothing is known of this command
//
// The tables here name what is understood. Whatever they leave out is Unknown.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gate/builds/statements.h"
#include "probe/build/build.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

enum class Effect {
  None,      // on what users get: a message, a warning, a version number, a test
  Compiled,  // a source or a flag, in every configuration alike
  Listed,    // one of a list of files that may grow, such as those that are installed
  Unknown,
};

// A word with all that gives it its meaning, or with no word, the bare fact that its statement is there.
struct Clause {
  const Statement* statement = nullptr;
  std::string context;
  std::string word;
  Effect effect = Effect::Unknown;
  bool is_conditional = false;
};

class Script {
 public:
  // `others` are read besides the library's build files. The targets tell which names are those of tests.
  Script(const probe::Tree& tree, const std::set<std::string>& others, const std::vector<probe::Target>& targets);

  // By file, in order, without those that have no effect.
  const std::map<std::string, std::vector<Clause>>& clauses() const { return clauses_; }

  // Whether a target, a rule or a variable has this name.
  bool defines(const std::string& name) const { return subjects_.contains(name) || setters_.contains(name); }

  // Whether it is an option that is off unless a user sets it.
  bool is_off(const std::string& variable) const;

  // Whether the text has one value in every configuration.
  bool is_fixed(std::string_view text, int depth = 0) const;

  // Whether a word that has an effect may mean the file, or a folder that is installed with it.
  bool names(const fs::path& file) const;

 private:
  void read(const std::string& path, bool is_always_read);
  void add_clauses(const std::string& path, const Statement& statement);
  void follow_variables();
  Effect effect_of_variable(const std::string& name, const std::map<std::string, Effect>& uses) const;
  const probe::Target* target_named(const std::string& name) const;
  bool is_auxiliary(const std::string& name) const;
  bool is_idle(const Statement& statement) const;
  bool is_idle(const Statement& statement, std::size_t index, int depth = 0) const;
  bool is_idle_variable(const std::string& name, int depth) const;
  bool is_own_version(const std::string& variable) const;

  const probe::Tree& tree_;
  const std::vector<probe::Target>& targets_;
  std::map<std::string, std::vector<Statement>> files_;
  std::set<std::string> always_read_;
  std::multimap<std::string, const Statement*> setters_;  // by variable
  std::set<const Statement*> conditional_;
  std::set<std::string> subjects_;
  std::map<std::string, std::vector<Clause>> clauses_;
};

// Whether it makes a library or a program.
bool defines_target(const Statement& statement);

// Whether all that it does is to install the files or the targets that it lists.
bool installs(const Statement& statement);

// Whether it has the build read another file.
bool includes(const Statement& statement);

// The variable, if any, by which the top CMakeLists.txt always chooses to compile for another machine.
std::optional<std::string> variable_for_another_machine(const probe::Tree& tree);

}  // namespace equiv::gate
