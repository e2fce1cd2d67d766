// `equiv replay --debug`: one version's call in gdb, stopped at the function's first line. The code under test is in
// its sandbox as ever; only gdb is outside.
#pragma once

#include "core/model/flags.h"
#include "core/model/side.h"
#include "core/model/value.h"
#include "core/system/files.h"

namespace equiv::harness {
class Executor;
}

namespace equiv::gate {

struct DebugSession {
  fs::path gdb;
  Side side = Side::New;
  Flags arguments;  // the user's, for gdb
};

// Returns when gdb ends. Throws ObstacleError if the version cannot be built, and a SetupError if gdb cannot be run.
void debug(harness::Executor& executor, const Value& input, const DebugSession& debugging);

}  // namespace equiv::gate
