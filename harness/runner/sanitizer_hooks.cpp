// Takes the place of the sanitizers' reports, which are slow to print and end the process.
#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "harness/runner/favoured_inputs.h"
#include "harness/runner/guard.h"
#include "harness/runner/novelty.h"
#include "harness/runner/sanitizers.h"

using equiv::Ending;
using equiv::Fault;
namespace favoured_inputs = equiv::harness::favoured_inputs;
namespace guard = equiv::harness::guard;

namespace {

// How the data of each of UBSan's checks begins.
struct SourcePlace {
  const char* file;
  std::uint32_t line;
};

// A fuzzing build passes no place.
[[noreturn]] void fault_at(const SourcePlace* place, Fault fault) {
  if (place == nullptr || place->file == nullptr) guard::escape(guard::faulted(fault));
  std::array<char, 400> text{};
  const char* file = place->file;
  while (std::string_view(file).starts_with("./")) file += 2;
  std::snprintf(text.data(), text.size(), "%s:%u", file, place->line);
  guard::escape(guard::faulted(fault, text.data()));
}

}  // namespace

#define EQUIV_ON_CHECK(check, fault) \
  void __wrap___ubsan_handle_##check(const SourcePlace* place) { fault_at(place, fault); }

#define EQUIV_ON_BAD_ACCESS(size)                                                                         \
  void __wrap___asan_report_load##size(const void* address) { guard::escape_bad_access(address, false); } \
  void __wrap___asan_report_store##size(const void* address) { guard::escape_bad_access(address, true); }

extern "C" {

EQUIV_ON_CHECK(add_overflow_abort, Fault::SignedOverflow)
EQUIV_ON_CHECK(sub_overflow_abort, Fault::SignedOverflow)
EQUIV_ON_CHECK(mul_overflow_abort, Fault::SignedOverflow)
EQUIV_ON_CHECK(negate_overflow_abort, Fault::SignedOverflow)
EQUIV_ON_CHECK(shift_out_of_bounds_abort, Fault::BadShift)
EQUIV_ON_CHECK(type_mismatch_v1_abort, Fault::NullDereference)
EQUIV_ON_CHECK(builtin_unreachable, Fault::Unreachable)
EQUIV_ON_CHECK(missing_return, Fault::MissingReturn)
EQUIV_ON_CHECK(invalid_builtin_abort, Fault::ZeroToBitCount)
EQUIV_ON_CHECK(vla_bound_not_positive_abort, Fault::EmptyVariableArray)
EQUIV_ON_CHECK(float_cast_overflow_abort, Fault::FloatOutOfRange)
EQUIV_ON_CHECK(load_invalid_value_abort, Fault::InvalidBool)
EQUIV_ON_CHECK(out_of_bounds_abort, Fault::IndexOutOfBounds)

void __wrap___ubsan_handle_divrem_overflow_abort(const SourcePlace* place, std::uintptr_t, std::uintptr_t divisor) {
  fault_at(place, divisor == 0 ? Fault::DivisionByZero : Fault::DivisionOverflow);
}

EQUIV_ON_BAD_ACCESS(1)
EQUIV_ON_BAD_ACCESS(2)
EQUIV_ON_BAD_ACCESS(4)
EQUIV_ON_BAD_ACCESS(8)
EQUIV_ON_BAD_ACCESS(16)
EQUIV_ON_BAD_ACCESS(_n)

void* __wrap___asan_memmove(void* to, const void* from, std::size_t size) {
  guard::require_access(from, size, false);
  guard::require_access(to, size, true);
  equiv::harness::copy_unchecked(to, from, size);
  return to;
}

void* __wrap___asan_memcpy(void* to, const void* from, std::size_t size) {
  __wrap___asan_memmove(to, from, size);
  // The compiler itself emits a copy onto itself for `*p = *p`.
  const auto distance =
      static_cast<std::size_t>(std::abs(static_cast<const char*>(to) - static_cast<const char*>(from)));
  if (distance != 0 && distance < size) guard::escape(guard::faulted(Fault::OverlappingCopy));
  return to;
}

void* __wrap___asan_memset(void* to, int byte, std::size_t size) {
  guard::require_access(to, size, true);
  return std::memset(to, byte, size);
}

void __wrap___msan_warning_noreturn() { guard::escape(guard::faulted(Fault::UninitialisedUse)); }

void __equiv_on_edge() {
  const auto address = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  equiv::harness::novelty::note_edge(address);
  if (favoured_inputs::is_watching) favoured_inputs::note_edge(address);
  guard::burn(1);
}

// A report from a library function that has no hook. It holds a lock, so the jump has to wait.
void __asan_on_error() {
  const std::string_view kind = __asan_get_report_description();
  const auto has = [kind](std::string_view part) { return kind.find(part) != std::string_view::npos; };
  if (has("too-big") || has("out-of-memory") || has("calloc-overflow") || kind == "stack-overflow") {
    guard::escape_soon({Ending::Exhausted, "runs out of memory"});
  } else if (has("bad-free")) {
    guard::escape_soon({Ending::Invalid, "it hands memory to a library that frees it"});
  } else if (has("after-") || has("double-free")) {
    guard::escape_soon(guard::faulted(Fault::UseAfterFree));
  } else {
    guard::escape_bad_access_soon(__asan_get_report_address(), __asan_get_report_access_type() != 0);
  }
}

const char* __asan_default_options() {
  return "detect_leaks=0:detect_odr_violation=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:halt_on_error=0:"
         "suppress_equal_pcs=0:symbolize=0:print_summary=0:print_legend=0:fast_unwind_on_fatal=1:malloc_context_size=0:"
         "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:quarantine_size_mb=1:"
         "max_allocation_size_mb=256:allocator_may_return_null=1";
}

const char* __msan_default_options() {
  return "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0";
}

}  // extern "C"
