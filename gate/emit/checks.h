// What the old version did, as assertions. A large value is checked only where the new version's differs from it.
#pragma once

#include "core/model/outcome.h"
#include "gate/emit/test_writer.h"

namespace equiv::gate::emit {

// `other` is the new version's value, or null.
void check_value(TestWriter& draft, const std::string& expression, FormId form, const Value& value, const Value* other);

// The arguments' memory, the streams and the globals.
void check_memory(TestWriter& draft, const Both<Outcome>& outcomes);

// The callbacks and stubs, as lines at file scope. Each checks that it is called when and as the old version called it.
std::vector<std::string> define_callees(TestWriter& draft, const std::vector<Value>& calls);

}  // namespace equiv::gate::emit
