// Linkage says what other files can call, and not what is meant for callers: a helper that two of a library's sources
// share is external too. This tells the two apart. To take an entry point for a helper could let a change pass, so
// it goes by the text of all versions, inactive branches included, and any sign of an outside caller counts.
#pragma once

#include <unordered_set>

#include "probe/program/public_headers.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe {

// Not for use from several threads.
class EntryPoints {
 public:
  // `trees` are those of all the versions. `named` are functions that the user picks, besides those in the setup.
  // All that is passed by reference must outlive it.
  EntryPoints(const CompileCommands& commands, std::vector<const Tree*> trees, const IdentifierIndex& identifiers,
              const std::vector<std::string>& named);

  const PublicHeaders& headers() const { return headers_; }

  // Whether the user has made an entry point of it, whatever its linkage.
  bool is_named(const Function& function) const;

  // For a definition that its linkage alone would make public.
  bool is_internal(const UnitIndex& index, const Definition& definition) const;

 private:
  bool is_known_outside(const std::string& word) const;
  bool is_used_inside(const std::string& word) const;
  const std::unordered_set<FileScan::Word>& words_of_other_code() const;

  const CompileCommands& commands_;
  std::vector<const Tree*> trees_;
  const IdentifierIndex& identifiers_;
  PublicHeaders headers_;
  std::vector<std::string> patterns_;
  mutable std::map<std::string, bool> is_known_outside_;
  mutable std::optional<std::unordered_set<FileScan::Word>> words_of_other_code_;
};

}  // namespace equiv::probe
