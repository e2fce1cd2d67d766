// `equiv doctor`. A missing solver or a kernel without Landlock shows elsewhere only as more UNKNOWN verdicts. Here
// each thing that equiv depends on is really used once, and what fails comes with its fix.
#pragma once

#include <string>
#include <vector>

namespace equiv::gate {

struct MachineChecks {
  struct Check {
    std::string name;
    bool is_required = true;
    bool works = false;
    std::string detail;  // what was found, or what went wrong
    std::string fix;     // empty if it works
  };

  std::vector<Check> checks;

  // Whether all that is required works.
  bool is_healthy() const;
};

MachineChecks examine_machine();

std::string as_text(const MachineChecks& checkup);
std::string as_json(const MachineChecks& checkup);

}  // namespace equiv::gate
