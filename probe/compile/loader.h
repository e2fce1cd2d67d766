// Compiles files as they come to be wanted, in all versions alike, and decides which of them are translation units.
//
// The units are the library's sources that the build compiles, the headers that none of those reads, and the other
// sources that they call. A source that another one includes is no unit. Headers are never joined into one unit, where
// they would lend each other declarations and macros.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "probe/compile/indexer.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe {

class Loader {
 public:
  // All that is passed must outlive it.
  Loader(const std::vector<const CompileCommands*>& versions, const IdentifierIndex& identifiers, Indexer& indexer);

  unsigned jobs() const { return indexer_.jobs(); }

  // Each returns whether that took any more compiling.
  // Every unit that may read one of the files.
  bool load_readers(const Paths& files);
  bool load_everything();
  // Whatever may define a symbol that the units lack.
  bool load_missing();
  // The files that seem to define a symbol; or, to be sure, all that name it.
  bool load_definers(const std::set<std::string>& symbols, bool to_be_sure);

  // Puts each unit in the place of the one that has its path.
  void replace(std::size_t version, const UnitIndexes& units);

  // The files through which other units can reach a name.
  Paths users_of(const std::string& word, bool is_called_unnamed) const;

  // All that has been compiled, by the version's position.
  UnitIndexes loaded(std::size_t version) const;
  // The same, without the sources from outside the library that it turns out not to need.
  UnitIndexes units(std::size_t version) const;
  // Those of the library's sources among them that no version builds, each by the version's position.
  std::vector<UnitIndexes> unbuilt() const;
  // The repairs that it took to compile each file, for those that took any.
  const std::map<std::string, unsigned>& repairs() const { return repairs_; }

 private:
  struct Version {
    const CompileCommands* commands = nullptr;
    std::map<std::string, std::shared_ptr<const UnitIndex>> units;
    Paths covered;  // files that are units, or that a unit which compiles has read
    std::multimap<std::string, std::set<std::string>> covered_with;  // headers, by units that have macros for them
    mutable std::map<std::string, std::set<std::string>> header_macros;

    const Tree& tree() const { return commands->tree(); }
    bool is_own(const std::string& path) const { return commands->is_own(path); }
  };
  struct Job;

  Paths all_files() const;

  void load_where(const Paths& files, const std::function<bool(const Version&, const std::string&)>& is_unit);
  void compile(std::vector<Job>& jobs);
  void keep(const Job& job);
  CompileCommand command_for(const Version& version, const Job& job, unsigned repairs) const;
  bool is_unread_header(const Version& version, const std::string& path) const;
  static bool is_for_another_platform(const Job& job);
  bool is_left_out(const std::string& source) const;
  const std::set<std::string>& macros_for_header(const Version& version, const std::string& header) const;
  bool needs_common_symbols() const;

  std::vector<Version> versions_;
  const IdentifierIndex& identifiers_;
  Indexer& indexer_;
  Paths considered_;

  std::map<std::string, unsigned> repairs_;
  unsigned standing_repairs_ = kNoRepair;
  std::size_t compiled_ = 0;
};

}  // namespace equiv::probe
