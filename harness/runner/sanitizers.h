// One runner's code serves all three builds, so every sanitizer function is weak: it is null in a runner that is
// not linked with it.
#pragma once

#include <cstddef>

#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>

#pragma weak __asan_get_report_address
#pragma weak __asan_get_report_access_type
#pragma weak __asan_get_report_description
#pragma weak __asan_poison_memory_region
#pragma weak __asan_region_is_poisoned
#pragma weak __asan_unpoison_memory_region
#pragma weak __msan_poison
#pragma weak __msan_scoped_disable_interceptor_checks
#pragma weak __msan_scoped_enable_interceptor_checks
#pragma weak __msan_test_shadow
#pragma weak __msan_unpoison
#pragma weak __sanitizer_set_death_callback

namespace equiv::harness {

inline bool checks_addresses() { return &__asan_region_is_poisoned != nullptr; }
inline bool checks_initialisation() { return &__msan_test_shadow != nullptr; }

inline void forbid(const void* address, std::size_t size) {
  if (checks_addresses()) __asan_poison_memory_region(address, size);
}

inline void permit(const void* address, std::size_t size) {
  if (checks_addresses()) __asan_unpoison_memory_region(address, size);
}

// The runner's own stores are invisible to MemorySanitizer.
inline void mark_initialised(const void* address, std::size_t size) {
  if (checks_initialisation()) __msan_unpoison(address, size);
}

// Copies without asking any sanitizer, and so can cross the red zones between variables.
void copy_unchecked(void* to, const void* from, std::size_t size);

}  // namespace equiv::harness
