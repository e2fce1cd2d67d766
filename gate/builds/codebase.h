// The trees of the versions as one configuration builds them, with the headers that it generates.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "gate/settings/config.h"
#include "probe/compile/setup.h"
#include "probe/tree/identifier_index.h"

namespace equiv::gate {

class Codebase {
 public:
  // The links in the versions must have been flattened. `setups` may be empty, for the files as they are.
  Codebase(const Versions& versions, const std::vector<Config>& configs, const std::vector<probe::CompileSetup>& setups,
           unsigned jobs);

  // In the order of the versions.
  const std::vector<const probe::Tree*>& trees() const { return trees_; }
  Both<const probe::Tree*> both() const { return {trees_.front(), trees_.back()}; }

  // The equiv.toml whose rules are in force; empty if there is none.
  const std::string& config_text() const { return config_text_; }

  // The files of the checkout that git ignores.
  const Snapshot& ignored() const { return ignored_; }

  // Whether the builds generate a file, or show that one is not what its path suggests.
  static bool is_altered_by(const std::vector<probe::CompileSetup>& setups);

  // This reads every file of code, so it is made when first asked for.
  const probe::IdentifierIndex& identifiers() const;

 private:
  unsigned jobs_;
  std::string config_text_;
  Snapshot ignored_;
  std::vector<std::unique_ptr<probe::Tree>> owned_;
  std::vector<const probe::Tree*> trees_;
  mutable std::once_flag has_identifiers_;
  mutable std::optional<probe::IdentifierIndex> identifiers_;
};

}  // namespace equiv::gate
