// Tells which of CMake's targets are there only for trying the project out.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace equiv::probe {

// Whether it, or its folder, is named as a test or an example is. A target is as the file API gives it.
bool has_auxiliary_name(const nlohmann::json& target);

// The names of the libraries that only such targets link, and that compile again what an installed target does.
std::set<std::string> copies_for_tests(const std::vector<nlohmann::json>& targets);

}  // namespace equiv::probe
