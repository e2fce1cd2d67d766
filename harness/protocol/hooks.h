// The functions that a module's calls are diverted from. It is linked with --wrap=NAME for each, and the runner
// defines __wrap_NAME.
#pragma once

#include <string_view>

namespace equiv::harness {

// Called by instrumentation: see sanitizer_hooks.cpp.
inline constexpr std::string_view kSanitizerHooks =
    "__asan_memcpy __asan_memmove __asan_memset __asan_report_load1 __asan_report_load2 __asan_report_load4 "
    "__asan_report_load8 __asan_report_load16 __asan_report_load_n __asan_report_store1 __asan_report_store2 "
    "__asan_report_store4 __asan_report_store8 __asan_report_store16 __asan_report_store_n __msan_warning_noreturn "
    "__ubsan_handle_add_overflow_abort __ubsan_handle_builtin_unreachable "
    "__ubsan_handle_divrem_overflow_abort __ubsan_handle_float_cast_overflow_abort "
    "__ubsan_handle_invalid_builtin_abort "
    "__ubsan_handle_load_invalid_value_abort __ubsan_handle_missing_return __ubsan_handle_mul_overflow_abort "
    "__ubsan_handle_negate_overflow_abort __ubsan_handle_out_of_bounds_abort __ubsan_handle_shift_out_of_bounds_abort "
    "__ubsan_handle_sub_overflow_abort __ubsan_handle_type_mismatch_v1_abort "
    "__ubsan_handle_vla_bound_not_positive_abort";

// Called by a fuzzing build under this very name: see harness/instrument.
inline constexpr std::string_view kEdgeHook = "__equiv_on_edge";

// Called by a fuzzing build: see comparisons.cpp.
inline constexpr std::string_view kComparisonHooks =
    "__sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_cmp8 "
    "__sanitizer_cov_trace_const_cmp1 __sanitizer_cov_trace_const_cmp2 __sanitizer_cov_trace_const_cmp4 "
    "__sanitizer_cov_trace_const_cmp8 __sanitizer_cov_trace_switch";

// Diverted all together or not at all, since the optimiser turns one into another: see libc_hooks.cpp.
inline constexpr std::string_view kHeapHooks = "calloc free malloc realloc reallocarray strdup strndup";

inline constexpr std::string_view kLibraryHooks =
    "__assert_fail __ctype_b_loc __cxa_atexit _Exit _exit _ZNSt13random_device9_M_getvalEv "
    "_ZNSt6chrono3_V212steady_clock3nowEv _ZNSt6chrono3_V212system_clock3nowEv "
    "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE "
    "_ZSt21__glibcxx_assert_failPKciS0_S0_ abort arc4random arc4random_buf arc4random_uniform clock clock_gettime "
    "clock_nanosleep drand48 exit ftime getentropy getrandom getrusage gettimeofday lrand48 memcmp mrand48 nanosleep "
    "pow powf powl pthread_create quick_exit rand random sleep sprintf srand srand48 srandom strcat strcpy strlen "
    "strncpy thrd_sleep time times timespec_get usleep vsprintf";

// Makes the next call see the same random numbers as every other.
void rewind_random_numbers();

}  // namespace equiv::harness
