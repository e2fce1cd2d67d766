// The types of the C and C++ libraries that equiv can make and compare although their insides are private.
#pragma once

#include "probe/ast/shapes.h"

namespace equiv::probe {

// Completes the shape, and returns true, if the record is one of them.
bool describe_library_type(const Context& context, const clang::RecordDecl& record, ShapeReader& reader, Shape& shape);

// The period of a duration, and the clock too of a point in time. Empty for any other type.
std::string unit_of(clang::QualType type);

}  // namespace equiv::probe
