#include "gate/cli/command.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "core/model/obstacle.h"
#include "core/system/files.h"
#include "gate/io/progress.h"

namespace equiv::gate {

void print(const std::string& report) {
  std::cout << report << std::flush;
  if (!std::cout) throw_system_error("cannot write the report");
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

void add_text_or_json(Options& options, std::string& format) {
  options.value("--format", format, "The report's format (default: text)").one_of({"text", "json"});
}

void add_jobs(Options& options, unsigned& jobs, const std::string& things) {
  constexpr unsigned kMostJobs = 1024;
  options.value("-j,--jobs", jobs, things + " at a time (default: one for each core)")
      .shown_as("N")
      .between(1, kMostJobs);
}

void refuse_flags(const Flags& flags, const std::string& why) {
  if (!flags.empty()) throw SetupError(why);
}

}  // namespace equiv::gate
