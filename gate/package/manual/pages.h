// The files that describe the command line to man, bash and zsh. The build writes them, from the declared options.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace equiv::gate::manual {

// What a command declares, as plain data. The man page and the completions are made from it, so they cannot go stale.
struct CommandSynopsis {
  struct Item {
    std::vector<std::string> names;  // such as -j and --jobs; an argument has one, without dashes
    std::string placeholder;         // for its value; empty for a flag
    std::vector<std::string> choices;
    std::string help;
    bool is_required = false;
    bool is_list = false;
  };

  std::string name;
  std::string job;
  std::string footer;
  std::vector<Item> arguments;
  std::vector<Item> options;
};

std::string man_page(std::span<const CommandSynopsis> commands);
std::string bash_completion(std::span<const CommandSynopsis> commands);
std::string zsh_completion(std::span<const CommandSynopsis> commands);

}  // namespace equiv::gate::manual
