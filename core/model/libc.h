// What equiv knows about the functions of the C library, by their linker names.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/model/function.h"

namespace equiv::libc {

// What the function does with the pointer that it gets at `position`; nothing if it is not one that equiv knows.
std::optional<PointerUse> use_of_argument(std::string_view function, std::size_t position);

// Whether it touches nothing but its arguments, the heap, errno and the standard streams. MemorySanitizer follows
// each of these; it would take what any other function writes for uninitialised.
bool is_ordinary(std::string_view symbol);
bool are_ordinary(const std::set<std::string>& symbols);

// What a function of libm may put in errno.
enum class MathError { None, Domain, Range, Either };
MathError math_error_of(std::string_view function);

// Whether callers look at errno after it, since its result does not show that it failed.
bool reports_through_errno(std::string_view symbol);

// Whether using it can put bytes on stdout or stderr.
bool may_print(std::string_view symbol);

// Whether it opens, makes or removes files.
bool names_files(std::string_view symbol);

// Whether it does that, uses a file descriptor, or starts threads or programs.
bool leaves_the_process(std::string_view symbol);

}  // namespace equiv::libc
