// A build file can change what users get in more ways than can be listed. So every word that an edit adds, removes,
// moves or puts under another condition counts, unless one of three things is shown:
//
//   it has no effect                  -Wall, a message, a test
//   the builds that were read show it     a source or a flag that every configuration has, and which is judged there
//   it only adds something new        an installed file, a target, an option that is off
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/script.h"

namespace equiv::gate {

class ScriptEdits {
 public:
  ScriptEdits(const Both<const probe::Tree*>& trees, const Both<const Script*>& scripts,
              const std::deque<Builds>& builds);

  // The first clause of the file whose edit is not shown to be harmless; null if there is none.
  const Clause* first_in(const std::string& path, bool was_read) const;

  // A build file that has not followed a source which the change deletes or splits, or a macro which it moves.
  std::optional<std::string> file_left_behind() const;

 private:
  bool is_seen(const Clause& clause, Side side) const;
  bool is_shown(std::string_view word, Side side) const;
  bool is_new(const Clause& clause) const;
  bool follows_a_file(const Clause& clause, Side side) const;

  Both<const probe::Tree*> trees_;
  Both<const Script*> scripts_;
  Both<std::string> shown_;                // the sources, flags and libraries of the builds that were read
  Both<std::set<std::string>> own_files_;  // the names of the code that only one version has, and of its objects
  std::set<std::string> edited_sources_;   // likewise, of the old version's sources that the change edits or deletes
  std::set<std::string> new_sources_;      // likewise, of those that the library gains
  std::set<std::string> moved_macros_;     // that the old code defined, and that the build now does
  bool has_unseen_target_ = false;
};

}  // namespace equiv::gate
