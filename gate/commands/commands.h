// The program's commands, and the command line that chooses one.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace equiv::gate {

class Command;

std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> accept_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> log_command();
std::unique_ptr<Command> scan_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> cluster_command();
std::unique_ptr<Command> review_command();
std::unique_ptr<Command> probe_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> doctor_command();

// Takes the arguments after the program's name, and returns the exit status. The report goes to stdout.
int run_command_line(std::vector<std::string> arguments);

}  // namespace equiv::gate
