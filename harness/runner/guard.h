// Runs code under test so that, however it ends, control comes back. Real code faults on many inputs, and a fork for
// each would be far too slow: instead hooks and signal handlers jump straight out of the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/model/outcome.h"

namespace equiv::harness::guard {

using Entry = void (*)(std::byte* frame, std::byte* result);

// Counts down once for each edge of a fuzzing build's control flow.
extern constinit std::int64_t fuel;
inline constexpr std::int64_t kAmpleFuel = INT64_MAX >> 8;

// The fuzzer also ends a call that stands still, in the C library say, where no fuel is burnt.
void install(bool is_fuzz);
extern constinit bool is_fuzzing;

// Whose code is running. That decides which heap `new` draws on, and whether MemorySanitizer checks the C library.
enum class Code { Runners, Modules };
extern constinit thread_local Code running;

class Scope {
 public:
  explicit Scope(Code code) : outer_(enter(code)) {}
  ~Scope() { enter(outer_); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  // Returns what was running before.
  static Code enter(Code code);

 private:
  Code outer_;
};

// Sets how the outcome ends, and its errno. Returns the fuel that was burnt.
std::int64_t run(void (*body)(const void*), const void* context, std::int64_t limit, Outcome& outcome);

template <class Body>
std::int64_t run(const Body& body, std::int64_t limit, Outcome& outcome) {
  return run([](const void* context) { (*static_cast<const Body*>(context))(); }, &body, limit, outcome);
}

// How many bytes of the stack in use lie at the address and above it; 0 if it is elsewhere.
std::uint64_t stack_above(const void* address);

// How a call ends that neither returns nor throws. The members are those of an Outcome.
struct End {
  Ending ending = Ending::Invalid;
  const char* detail = "";
  Fault fault = Fault::None;
  int exit_status = 0;
};

inline End faulted(Fault fault, const char* place = "") { return {Ending::Faulted, place, fault}; }

// Ends the call. Outside one, in a static initialiser say, it ends the process.
[[noreturn]] void escape(const End& end);

// As escape(), for a place that cannot be jumped out of: the call ends at its next edge, or when it returns.
void escape_soon(const End& end);

// Ends the call for touching that address, with a fault unless the tool's own guess at a size may be to blame.
[[noreturn]] void escape_bad_access(const void* address, bool is_write);
void escape_bad_access_soon(const void* address, bool is_write);

// Ends the call if AddressSanitizer forbids any of these bytes.
void require_access(const void* address, std::size_t size, bool is_write);

[[noreturn]] void run_dry();

inline void burn(std::int64_t amount) {
  fuel -= amount;
  if (fuel < 0) run_dry();
}

}  // namespace equiv::harness::guard
