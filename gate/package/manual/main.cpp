// Writes the man page and the completions into the current folder.
#include <iostream>

#include "core/system/files.h"
#include "gate/commands/commands.h"
#include "gate/package/manual/pages.h"

int main() try {
  using namespace equiv::gate;
  std::vector<Synopsis> commands;
  for (const CommandEntry& entry : all_commands()) commands.push_back(synopsis_of(entry));
  equiv::write_file("equiv.1", manual::man_page(commands));
  equiv::write_file("equiv.bash", manual::bash_completion(commands));
  equiv::write_file("_equiv", manual::zsh_completion(commands));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
