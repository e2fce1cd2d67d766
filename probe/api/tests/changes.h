// What a comparison of public headers lists, for two projects whose files are stated inline.
#pragma once

#include "probe/api/headers.h"
#include "probe/compile/loader.h"
#include "probe/tests/project.h"

namespace equiv::testing {

// Each as its kind and its name.
inline std::vector<std::string> changes_between(const Files& before, const Files& after,
                                                const Both<probe::CompileSetup>& setups = {}) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path() / "cache");
  probe::Indexer indexer({}, cache, 1);
  const probe::Tree old_tree(write_files(scratch.path() / "old", before));
  const probe::Tree new_tree(write_files(scratch.path() / "new", after));
  const probe::CompileCommands old_commands(old_tree, setups.before);
  const probe::CompileCommands new_commands(new_tree, setups.after);
  const probe::IdentifierIndex identifiers({&old_tree, &new_tree}, 1);
  probe::Loader loader({&old_commands, &new_commands}, identifiers, indexer);
  loader.load_readers({"a.c", "a.cpp"});
  std::vector<std::string> changes;
  for (const auto& one : probe::api::compare_public_headers({&old_commands, &new_commands},
                                                            {loader.units(0), loader.units(1)}, identifiers, indexer)
                             .differences)
    changes.push_back(one.kind + ' ' + one.name);
  return changes;
}

}  // namespace equiv::testing
