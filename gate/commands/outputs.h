// Where a report goes: one format to stdout, and any number to files.
#pragma once

#include <string>
#include <vector>

#include "gate/commands/command.h"

namespace equiv::gate::reports {

class Outputs {
 public:
  void declare(CLI::App& app);

  // Throws a SetupError for a file that could not be written, or that is one of `inputs`. It comes before the run, so
  // that no run is lost to a typing mistake.
  void prepare(const std::vector<std::string>& inputs = {});

  // Writes all that it can, and then throws if there was one that it could not.
  void write(const Report& report) const;

 private:
  struct Target {
    std::string format;
    fs::path file;
  };

  std::string format_ = "text";
  std::vector<std::string> requests_;  // as FORMAT=FILE
  std::vector<Target> targets_;
};

}  // namespace equiv::gate::reports
