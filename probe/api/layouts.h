// Compares the fields of two versions of a record. Callers depend on a field's type and default; on the order of the
// fields, which positional initialisers and destruction follow; and, where all are public, on the bytes.
#pragma once

#include "probe/api/differences.h"

namespace equiv::probe::api {

// The old version's types must already go by their new names.
std::vector<Difference> compare_layouts(const Both<const Declaration*>& records);

}  // namespace equiv::probe::api
