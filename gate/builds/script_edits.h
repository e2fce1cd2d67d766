// A build file can change what users get in more ways than can be listed. So its statements must stay as they are, in
// their order, but for two kinds of word:
//
//   a file that the change adds or deletes        see placement.h for where it must stand
//   a private definition that is judged in full
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/script.h"

namespace equiv::gate {

class ScriptEdits {
 public:
  ScriptEdits(const Both<const probe::Tree*>& trees, const Both<const BuildScript*>& scripts,
              const std::deque<Builds>& builds);

  // The first statement of the file that is edited in any other way.
  std::optional<Statement> first_in(const std::string& path, bool was_read) const;

  // A build file that still lists a file which the change deletes.
  std::optional<std::string> file_left_behind() const;

 private:
  bool follows_a_file(const Statement& statement, const std::string& word, Side side) const;
  bool is_judged(const std::string& definition, Side side) const;
  bool is_compiled(const std::string& source, Side side) const;

  Both<const probe::Tree*> trees_;
  Both<const BuildScript*> scripts_;
  Both<std::vector<const probe::Compilation*>> compilations_;
  Both<std::vector<std::string>> own_files_;  // the code that only one version has
  bool edits_code_ = false;
};

}  // namespace equiv::gate
