// Where the programs that equiv runs are, and which versions they are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/system/files.h"

namespace equiv::toolchain {

std::string_view equiv_version();
std::string_view clang_version();

// The Clang whose libraries equiv is linked with.
fs::path clang();

// A program that is installed with equiv, in libexec/equiv beside its bin folder.
fs::path helper(std::string_view name);

// A program on the PATH.
std::optional<fs::path> find_program(std::string_view name);

bool is_in_c_library(const std::string& symbol);

// Changes whenever equiv or Clang does, so that neither reads what another build cached.
const std::string& identity();

// Changes whenever a file outside the project is replaced; empty if it is not there.
std::string stamp_of(const fs::path& file);

}  // namespace equiv::toolchain
