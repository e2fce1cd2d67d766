// Clang runs inside equiv, so a source must not be able to hang it, overflow its stack, or make it read a secret.
// Past a limit, the file fails to compile with an error that names the limit. docs/reference/sandbox.md lists them.
#pragma once

#include <functional>
#include <string_view>
#include <system_error>

#include "core/system/deadline.h"
#include "core/system/files.h"
#include "probe/ast/context.h"

namespace equiv::probe {

// Why Clang may not read that file for the tree at `root`; no error if it may, or if there is no such file.
std::error_code objection_to_reading(const fs::path& root, const fs::path& path);

// Whether an error is of that kind, which no other way of compiling the file will mend.
bool is_about_a_limit(std::string_view error);

// Ends the input early if it has too many tokens, nests too deep, or is not read by the deadline. Call it on the
// thread that will parse. Clang has room for one watcher of tokens, so this one passes them on to `see`.
void guard_against_excess(clang::Preprocessor& preprocessor, const Deadline& deadline = {},
                          std::function<void(const clang::Token&)> see = {});

}  // namespace equiv::probe
