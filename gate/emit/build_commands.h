// How a test gets at the code, and the commands that build it. The same commands are printed in the test and tried on
// both versions.
#pragma once

#include <string>
#include <vector>

#include "core/model/outcome.h"
#include "harness/execution/executor.h"

namespace equiv::gate::emit {

struct BuildOptions {
  bool includes_source = false;  // as it must for a static function, or for types that no header has
  bool is_lenient = false;       // old code may need the warnings that Clang now takes for errors
  std::optional<Fault> fault;    // that only a sanitizer is sure to show
};

// Where the two versions' files have different names, a test includes this macro.
inline constexpr std::string_view kSourceMacro = "SOURCE_UNDER_TEST";

// Each is run in the root of that version, and starts with "clang" or "clang++". The last writes `program`.
std::vector<Flags> commands_for(const BuildOptions& options, const harness::Executor& executor, Side side,
                                const std::string& test, const std::string& program);

}  // namespace equiv::gate::emit
