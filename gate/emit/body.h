// The statements of a test: it makes a witness's calls, and asserts that the last one goes as in the old version.
#pragma once

#include "core/model/outcome.h"
#include "gate/emit/test_writer.h"

namespace equiv::gate::emit {

// Adds them to the draft's lines, and returns what has to stand before them at file scope. Throws ObstacleError if the
// input cannot be put in source.
std::vector<std::string> write_body(TestWriter& draft, const Function& judged, const Value& input,
                                    const Both<Trace>& traces);

}  // namespace equiv::gate::emit
