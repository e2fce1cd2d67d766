#include "harness/runner/guard.h"

#include <cxxabi.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <exception>
#include <limits>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "harness/runner/arena.h"
#include "harness/runner/heap.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness::guard {

constexpr std::int64_t kFullTank = std::numeric_limits<std::int64_t>::max();
constinit std::int64_t fuel = kFullTank;
constinit bool is_fuzzing = false;
constinit thread_local Code running = Code::Runners;

namespace {

constexpr std::uintptr_t kNullPage = 64 << 10;
constexpr std::uintptr_t kStackReach = 10 << 20;  // the stack's limit, and its guard

struct State {
  sigjmp_buf exit;
  std::atomic<bool> is_in_call = false;
  std::atomic<std::uint64_t> calls = 0;
  bool has_ended = false;
  End end;
  std::array<char, 512> detail{};  // a signal handler must not allocate
  std::uintptr_t stack_top = 0;
} state;

// The first cause stands: what follows a fault is its consequence.
void note_ending(const End& end) {
  if (std::exchange(state.has_ended, true)) return;
  state.end = end;
  const char* detail = end.detail;
  std::size_t length = 0;
  for (; detail[length] != '\0' && length + 1 < state.detail.size(); ++length) state.detail[length] = detail[length];
  state.detail[length] = '\0';
}

End blame_access(const void* address, bool is_write, bool is_unmapped) {
  if (Arena::instance().may_blame_guess(address, is_unmapped))
    return {Ending::Invalid, "it overran a size that equiv guessed"};
  if (Heap::instance().is_freed(address)) return faulted(Fault::UseAfterFree);
  if (is_unmapped) return faulted(Fault::UnmappedAccess);
  return faulted(is_write ? Fault::WriteOutOfBounds : Fault::ReadOutOfBounds);
}

[[noreturn]] void on_memory_signal(const siginfo_t& info) {
  const auto address = reinterpret_cast<std::uintptr_t>(info.si_addr);
  // The kernel gives no address for one that is not even canonical.
  if (address < kNullPage && info.si_code != SI_KERNEL) escape(faulted(Fault::NullDereference));
  if (state.stack_top - address < kStackReach) escape({Ending::Exhausted, "runs out of stack"});
  escape(blame_access(info.si_addr, false, true));
}

// A process that only waited for a processor has done neither.
bool has_blocked_or_spun(const rusage& then, const rusage& now) {
  constexpr std::int64_t kMicrosecondsOfSpinning = 100'000;
  const auto time_of = [](const rusage& usage) {
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 + usage.ru_utime.tv_usec +
           usage.ru_stime.tv_usec;
  };
  return now.ru_nvcsw > then.ru_nvcsw || time_of(now) - time_of(then) > kMicrosecondsOfSpinning;
}

// Ends a call that burns no fuel.
void on_tick() {
  static std::pair<std::uint64_t, std::int64_t> progress;
  static rusage at_progress;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (const std::pair<std::uint64_t, std::int64_t> now(state.calls, fuel); std::exchange(progress, now) != now) {
    at_progress = usage;
  } else if (state.is_in_call && has_blocked_or_spun(at_progress, usage)) {
    escape({Ending::Exhausted, "does not end"});
  }
}

void on_signal(int signal, siginfo_t* info, void*) {
  switch (signal) {
    case SIGALRM: return on_tick();
    case SIGSEGV:
    case SIGBUS: on_memory_signal(*info);
    case SIGFPE: escape(faulted(Fault::BadDivision));
    case SIGILL:
    case SIGTRAP: escape({Ending::Aborted});
    case SIGXFSZ: escape({Ending::Exhausted, "writes without end"});
    case SIGSYS: escape({Ending::Invalid, "it makes a system call that the sandbox forbids"});
    default: escape({Ending::Invalid, "it raises a signal"});
  }
}

void describe_exception(const char* text, Outcome& outcome) {
  const std::type_info* type = abi::__cxa_current_exception_type();
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr),
                                                    std::free);
  outcome.ending = Ending::Threw;
  outcome.exception = {.type = name ? name.get() : type->name()};
  if (text != nullptr) outcome.exception.text = text;
}

// Most things that are thrown, and are neither a std::exception nor a string, are numbers.
template <class... Types>
std::optional<std::string> text_of_thrown_value() {
  std::optional<std::string> text;
  const auto try_as = [&]<class Type>(std::type_identity<Type>) {
    try {
      throw;
    } catch (const Type& value) {
      text = fmt::to_string(value);
    } catch (...) {  // NOLINT(bugprone-empty-catch): it is of another type
    }
  };
  (try_as(std::type_identity<Types>()), ...);
  return text;
}

void enter(void (*body)(const void*), const void* context, Outcome& outcome) {
  try {
    errno = 0;
    body(context);
    outcome.ending = Ending::Returned;
  } catch (const std::bad_alloc&) {
    note_ending({Ending::Exhausted, "runs out of memory"});
  } catch (const std::exception& exception) {
    describe_exception(exception.what(), outcome);
  } catch (const std::string& text) {
    describe_exception(text.c_str(), outcome);
    outcome.exception.type = "std::string";
  } catch (const char* text) {
    describe_exception(text, outcome);
  } catch (...) {
    describe_exception(nullptr, outcome);
    outcome.exception.number = text_of_thrown_value<int, long, unsigned, unsigned long>();
  }
}

}  // namespace

void install(bool is_fuzz) {
  // AddressSanitizer clears its shadow before each jump, and stops the process unless it is aligned.
  alignas(std::max_align_t) static std::array<std::byte, 256 << 10> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);
  state.stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));

  struct sigaction action{};
  action.sa_sigaction = on_signal;
  // With SA_NODEFER there is no mask to restore after a jump, which saves two system calls for each call.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGXFSZ, SIGPIPE, SIGALRM})
    sigaction(signal, &action, nullptr);
  std::set_terminate([] { escape({Ending::Aborted}); });

  is_fuzzing = is_fuzz;
  if (is_fuzz) {
    const itimerval tick{.it_interval = {.tv_usec = 200'000}, .it_value = {.tv_usec = 200'000}};
    setitimer(ITIMER_REAL, &tick, nullptr);
  } else if (checks_initialisation()) {
    __sanitizer_set_death_callback([] { escape(faulted(Fault::UninitialisedUse)); });
  } else if (checks_addresses()) {
    __sanitizer_set_death_callback([] { escape({Ending::Invalid, "AddressSanitizer gave up"}); });
  }
}

Code Scope::enter(Code code) {
  if (code != running && checks_initialisation())
    code == Code::Modules ? __msan_scoped_enable_interceptor_checks() : __msan_scoped_disable_interceptor_checks();
  return std::exchange(running, code);
}

std::uint64_t stack_above(const void* address) {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  return place >= reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) && place < state.stack_top
             ? state.stack_top - place
             : 0;
}

std::int64_t run(void (*body)(const void*), const void* context, std::int64_t limit, Outcome& outcome) {
  state.has_ended = false;
  outcome.fault = Fault::None;
  outcome.is_in_result = false;
  outcome.detail.clear();
  state.calls.store(state.calls.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  fuel = limit;
  if (sigsetjmp(state.exit, 0) == 0) {
    state.is_in_call.store(true, std::memory_order_release);
    enter(body, context, outcome);
  }
  outcome.error_number = errno;
  state.is_in_call.store(false, std::memory_order_release);
  Scope::enter(Code::Runners);
  if (state.has_ended) {
    outcome.ending = state.end.ending;
    outcome.fault = state.end.fault;
    outcome.exit_status = state.end.exit_status;
    outcome.detail = state.detail.data();
  }
  return limit - std::exchange(fuel, kFullTank);
}

void escape(const End& end) {
  if (!state.is_in_call) {
    const char* cause = end.ending == Ending::Faulted ? words_for(end.fault).data() : end.detail;
    std::fprintf(stderr, "outside the call: %s\n", *cause != '\0' ? cause : "it ends the process");
    _exit(1);
  }
  note_ending(end);
  siglongjmp(state.exit, 1);
}

void escape_soon(const End& end) {
  if (!state.is_in_call) return;
  note_ending(end);
  fuel = 0;
}

void escape_bad_access(const void* address, bool is_write) { escape(blame_access(address, is_write, false)); }

void escape_bad_access_soon(const void* address, bool is_write) { escape_soon(blame_access(address, is_write, false)); }

void require_access(const void* address, std::size_t size, bool is_write) {
  // No object is larger than the heap, so a longer range is bad within that distance, and cannot wrap around.
  if (!checks_addresses() || size == 0) return;
  if (address == nullptr) escape(faulted(Fault::NullDereference));
  const void* bad = __asan_region_is_poisoned(const_cast<void*>(address), std::min(size, Heap::kCapacity));
  if (bad != nullptr) escape_bad_access(bad, is_write);
  burn(static_cast<std::int64_t>(std::min(size, Heap::kCapacity) / 32));
}

void run_dry() { escape({Ending::Exhausted, "does not end"}); }

}  // namespace equiv::harness::guard
