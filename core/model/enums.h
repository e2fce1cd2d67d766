// Recognises an enumerator that only counts the others, and so is not meant as a value.
#pragma once

#include <span>

#include "core/model/shape.h"

namespace equiv {

// Whether it is the last, follows the greatest of the others, and is named as the COUNT of `enum { A, B, COUNT }` is.
bool only_counts(const layout::Enumerator& enumerator, std::span<const layout::Enumerator> all);

}  // namespace equiv
