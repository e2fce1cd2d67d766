// Reads the command line, and runs the command.
#pragma once

#include <string>
#include <vector>

namespace equiv::gate {

// Takes the arguments after the program's name, and returns the exit status. The report goes to stdout.
int run_command_line(std::vector<std::string> arguments);

}  // namespace equiv::gate
