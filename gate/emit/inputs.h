// An input as source. Its buffers are as long as the harness makes them, so that a sanitizer sees the same overruns.
#pragma once

#include "gate/emit/test_writer.h"

namespace equiv::gate::emit {

// Of a Bool, an Integer, a Float, an Enum or a Retyped number.
std::string literal_of(const TestWriter& draft, FormId form, const Value& value);

// An initialiser for the value. What it points to is declared first, under a name like `name`.
std::string initialiser_of(TestWriter& draft, FormId form, const Value& value, const std::string& name);

// One for each member of a record; empty for a member that has no part in the call.
std::vector<std::string> initialisers_of_members(TestWriter& draft, const Form& record, const Value& value);

}  // namespace equiv::gate::emit
