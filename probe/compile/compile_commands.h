// The flags for each file of a tree. A source has its own from the build. A header, or a source that the build does
// not list, borrows those of the nearest source. Where there is no build, they are inferred from the layout.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "probe/compile/setup.h"
#include "probe/tree/includes.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

// A departure from the stated flags, for a file that does not compile with them. Several may be joined.
enum Repair : std::uint8_t {
  kNoRepair = 0,
  kOtherLanguage = 1,     // for a header that C and C++ could both read
  kInferredIncludes = 2,  // a build can make include folders that configuring does not
  kStandardHeaders = 4,   // old C++ counts on one standard header to bring in another
  kOlderStandard = 8,     // only where none is stated
  kNewerStandard = 16,    // likewise
  kCommonSymbols = 32,    // old C defines one variable in several files
};

struct CompileCommand {
  Unit unit;
  std::set<std::string> likely_sources;  // the files that it may read, active or not
};

class CompileCommands {
 public:
  // The tree must outlive it. `former_paths` gives the other version's name for each source that was renamed.
  CompileCommands(const Tree& tree, CompileSetup setup, std::map<std::string, std::string> former_paths = {});
  CompileCommands(const CompileCommands&) = delete;
  CompileCommands& operator=(const CompileCommands&) = delete;

  const Tree& tree() const { return tree_; }
  const CompileSetup& setup() const { return setup_; }

  bool has_cxx() const { return has_cxx_; }

  // Where there is no build, every source is.
  bool is_in_build(const std::string& source) const;
  bool is_listed_by_build(const std::string& source) const { return compilations_.contains(source); }
  // Whether a build is known to put it into a library, or into a program that is no test or example.
  bool is_linked(const std::string& source) const;
  // Whether it is a source that the library builds, or a header of the library's that could stand alone.
  bool is_own(const std::string& path) const;
  // Whether a flag can make a file use that word, or include a file of that name, without saying so itself.
  bool may_inject(std::string_view name) const;
  // Whether a file is compiled alike here and there, whatever it holds.
  bool agree_on(const std::string& path, const CompileCommands& other) const;
  // A quick test that is enough to show it for every file.
  bool agree_on_all(const CompileCommands& other) const;

  // The definitions that the build hands to users of a header and that it depends on, where it does not get them
  // anyway.
  std::vector<std::string> macros_for_users(const std::string& header) const;

  // `macros` are defined besides.
  CompileCommand command_for(const std::string& path, unsigned repairs,
                             const std::vector<std::string>& macros = {}) const;

 private:
  const Compilation* model_for(const std::string& path, Language language) const;
  Language language_for(const std::string& path) const;
  Flags flags_for(const std::string& path, Language language, unsigned repairs) const;
  std::optional<Obstacle> doubt_about(const std::string& path, const std::set<std::string>& sources) const;

  const Tree& tree_;
  CompileSetup setup_;
  std::map<std::string, std::string> former_paths_;
  IncludeFinder includes_;
  std::map<std::string, const Compilation*> compilations_;          // by source
  std::map<std::string, std::vector<const Compilation*>> lenders_;  // by folder: the first of each language under it
  std::map<Language, const Compilation*> for_users_;
  std::map<std::string, std::string> users_macros_;  // each definition, by its name
  std::string injected_;
  bool has_cxx_ = false;
};

// The flags that a unit gets from a list that is for both languages.
Flags flags_in_language(const Flags& flags, Language language);

}  // namespace equiv::probe
