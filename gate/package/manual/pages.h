// The files that describe the command line to man, bash and zsh. The build writes them, from the declared options.
#pragma once

#include <span>
#include <string>

#include "gate/cli/command.h"

namespace equiv::gate::manual {

std::string man_page(std::span<const Synopsis> commands);
std::string bash_completion(std::span<const Synopsis> commands);
std::string zsh_completion(std::span<const Synopsis> commands);

}  // namespace equiv::gate::manual
