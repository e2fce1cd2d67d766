// What the words that an edit adds to a build file, or takes from it, seem to set. This is for the parts of a build
// that are not run: a branch that no configuration takes, or a second build system. It only ever withholds a verdict.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/builds/build_files.h"
#include "gate/builds/codebase.h"

namespace equiv::gate {

// The flags of the builds that were read, and their linker options.
struct SeenFlags {
  std::set<std::string> all;
  std::set<std::string> changed;  // those that a source has in one version only
  std::set<std::string> sources;  // the names of those that one version alone compiles
};

class EditedWords {
 public:
  EditedWords(const Codebase& codebase, std::string path);

  bool may_set_flags() const;

  // The line of a change that bears on the library's code, and that none of the builds shows.
  std::optional<std::uint32_t> unheeded_line(const SeenFlags& seen) const;

  // That of a setting or a source which now counts under other conditions, if none of the builds shows it.
  std::optional<std::uint32_t> reconditioned_line(const SeenFlags& seen) const;

  // That of a setting which may now do something else in a configuration that is not read.
  std::optional<std::uint32_t> latent_line(const SeenFlags& seen) const;

  // The line of a change to a command that downloads something, or to a variable in one.
  std::optional<std::uint32_t> fetching_line() const;

  // That of a change which holds the text.
  std::optional<std::uint32_t> line_with(std::string_view text) const;

 private:
  // Words, rather than lines, so that a warning added beside a definition is no edit to the definition.
  struct Word {
    std::string_view text;
    BuildLine line;
    Side side = Side::New;
  };

  std::set<std::string> named_in(std::string_view text) const;
  std::set<std::string> settings_of(const Word& word) const;
  std::set<std::string> sources_in(std::string_view word) const;
  bool matters(const std::string& setting) const;

  const Codebase& codebase_;
  std::string path_;
  std::vector<Word> words_;    // of both versions
  std::vector<Word> changed_;  // the new version's first
  Signs signs_;
};

}  // namespace equiv::gate
