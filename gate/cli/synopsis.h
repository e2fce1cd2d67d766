// What a command declares, as plain data. The man page and the completions are made from it, so they cannot go stale.
#pragma once

#include <string>
#include <vector>

#include "gate/cli/command.h"

namespace equiv::gate {

struct Synopsis {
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

Synopsis synopsis_of(const CommandEntry& entry);

}  // namespace equiv::gate
