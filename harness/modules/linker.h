// Links objects into a module. It is bound to itself and exports only its driver, so that it cannot share an inline
// function or a static with the other version.
#pragma once

#include <functional>
#include <string>

#include "core/model/flags.h"
#include "core/system/deadline.h"
#include "core/system/files.h"
#include "core/system/sandbox.h"
#include "harness/modules/link_plan.h"

namespace equiv::harness {

// Compiles the unit if need be.
using ObjectSource = std::function<fs::path(const Unit&)>;

// Both throw ObstacleError if they fail.
void link_module(const LinkPlan& link_plan, const ObjectSource& object_of, const Flags& libraries, const fs::path& file,
                 const Deadline& deadline);

// Returns what Clang said if it failed of its own accord, and else nothing.
std::optional<std::string> run_clang(const Flags& arguments, const fs::path& directory, std::string input,
                                     const Deadline& deadline, const std::string& task,
                                     std::optional<Confinement> confinement = {});

// The line that says most about why.
std::string first_error(const std::string& messages);

}  // namespace equiv::harness
