// A command of the program: its options, and what it does once they have been read.
#pragma once

#include <memory>
#include <string>

#include "core/model/flags.h"
#include "gate/cli/options.h"

namespace equiv::gate {

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;

  // `flags` are those after `--`, for the compiler. Returns the exit status, or throws a SetupError.
  virtual int run(const Flags& flags) = 0;
};

struct CommandEntry {
  const char* name;
  const char* job;
  std::unique_ptr<Command> (*make)();
};

// What a command declares, as plain data. The man page and the completions are made from it, so they cannot go stale.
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

// Writes to stdout, and throws if it cannot.
void print(const std::string& report);

bool wants_colour();

void add_text_or_json(Options& options, std::string& format);
void add_jobs(Options& options, unsigned& jobs, const std::string& things = "Functions");
void refuse_flags(const Flags& flags, const std::string& why);

}  // namespace equiv::gate
