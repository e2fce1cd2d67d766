// When two signatures that differ still describe the same call. A witness must be one that a caller of the old version
// could have written and that compiles against the new, so an input is a value of the old type, converted as C does:
//
//   uint64_t id -> uint32_t id    any uint64_t; one that is cut short is a real difference
//   int count   -> size_t count   a negative count is doubtful, unless the old version tests for one
//   int on      -> bool on        all but 0 and 1 are doubtful
#pragma once

#include "core/contract/pointers.h"
#include "core/model/subject.h"

namespace equiv::contract {

// Whether both are numbers, and the same bits may not be the same number. Two enums pair by name instead.
bool is_retyped(const Both<Type>& type);

// Whether both point to bytes, by whichever name: char, unsigned char or void.
bool point_to_bytes(const Both<Type>& type);

// Whether what the old version took or gave as one kind of number is plainly the new kind by the same value.
bool can_compare(const Both<Type>& type, Language language);
bool can_convert(const Both<Type>& type, Language language);

// Whether only the values that both types can hold are likely.
bool is_restricted(const ParameterOrField& slot);

// Whether each likely input is the same number in both versions.
bool is_lossless(const ParameterOrField& slot);

}  // namespace equiv::contract
