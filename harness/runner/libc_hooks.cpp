// Takes the place of those functions of the C library that would end the process, spoil it, or tell the two
// versions different things.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <random>
#include <string>

#include "harness/protocol/hooks.h"
#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"
#include "harness/runner/sanitizers.h"

using equiv::Ending;
using equiv::Fault;
using namespace equiv::harness;

namespace {

constexpr std::time_t kNow = 1'700'000'000;
constexpr std::time_t kSecondsOfWork = 1;

bool is_random_seeded = false;
drand48_data rand48_state;
std::minstd_rand entropy;  // NOLINT(cert-msc32-c, cert-msc51-cpp): it is meant to repeat

template <class Number>
Number next_of(int (*generator)(drand48_data*, Number*)) {
  Number number{};
  generator(&rand48_state, &number);
  mark_initialised(&number, sizeof number);
  return number;
}

template <class T>
void give(T* place, const T& value) {
  if (place == nullptr) return;
  guard::require_access(place, sizeof value, true);
  *place = value;
  mark_initialised(place, sizeof value);
}

std::size_t product_or_most(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

// Optimisers turn a square or a reciprocal into plain arithmetic, so no caller can count on errno after one.
template <class Real>
Real power(Real base, Real exponent) {
  const int error_number = errno;
  const Real result = std::pow(base, exponent);
  if (exponent == 2 || exponent == -1) errno = error_number;
  return result;
}

// Reads as strnlen does, but with the guard's checks rather than the sanitizer's.
std::size_t checked_length(const char* text, std::size_t most = SIZE_MAX) {
  if (!checks_addresses()) return strnlen(text, most);
  std::size_t length = 0;
  while (length < most && static_cast<const volatile char*>(text)[length] != '\0') ++length;
  guard::require_access(text, std::min(length + 1, most), false);
  return length;
}

// A copy of the table behind isalpha and its kin, placed so that an argument that is no character is a fault.
const unsigned short* fenced_character_table() {
  constexpr std::size_t kFence = 1ULL << 32;  // as far as an int can reach
  constexpr std::size_t kPage = 64 << 10;
  constexpr std::size_t kBytes = 384 * sizeof(unsigned short);  // from -128 to 255
  std::byte* page = reserve_address_space(2 * kFence + kPage, PROT_NONE) + kFence;
  mprotect(page, kPage, PROT_READ | PROT_WRITE);
  std::memcpy(page, *__ctype_b_loc() - 128, kBytes);
  forbid(page + kBytes, kPage - kBytes);
  return reinterpret_cast<unsigned short*>(page) + 128;
}

void refuse_if_argument(const void* address) {
  if (Arena::instance().find(address) != nullptr) guard::escape({Ending::Invalid, "it frees an argument"});
}

}  // namespace

void equiv::harness::rewind_random_numbers() {
  is_random_seeded = false;
  rand48_state = {};
  entropy = {};
}

extern "C" {

void* __wrap_malloc(std::size_t size) { return Heap::instance().allocate(size); }

void* __wrap_calloc(std::size_t count, std::size_t size) {
  return Heap::instance().allocate_zeroed(product_or_most(count, size));
}

void __wrap_free(void* address) {
  refuse_if_argument(address);
  if (Heap::instance().owns(address)) return Heap::instance().release(address);
  std::free(address);
}

void* __wrap_realloc(void* address, std::size_t size) {
  if (address == nullptr) return __wrap_malloc(size);
  refuse_if_argument(address);
  if (!Heap::instance().owns(address)) return std::realloc(address, size);
  void* moved = size != 0 ? __wrap_malloc(size) : nullptr;
  if (moved != nullptr) std::memcpy(moved, address, std::min(size, Heap::instance().readable(address)));
  Heap::instance().release(address);
  return moved;
}

void* __wrap_reallocarray(void* address, std::size_t count, std::size_t size) {
  return __wrap_realloc(address, product_or_most(count, size));
}

char* __wrap_strndup(const char* text, std::size_t most) {
  const std::size_t length = checked_length(text, most);
  return static_cast<char*>(std::memcpy(__wrap_calloc(length + 1, 1), text, length));
}

char* __wrap_strdup(const char* text) { return __wrap_strndup(text, SIZE_MAX); }

const unsigned short** __wrap___ctype_b_loc() {
  static const unsigned short* table = fenced_character_table();
  return &table;
}

std::size_t __wrap_strlen(const char* text) { return checked_length(text); }

int __wrap_memcmp(const void* a, const void* b, std::size_t size) {
  guard::require_access(a, size, false);
  guard::require_access(b, size, false);
  // The fuzzer tells one comparison from another by its caller's address.
  if (guard::is_fuzzing) [[clang::musttail]]
    return memcmp(a, b, size);
  if (memcmp(a, b, size) == 0) return 0;
  // How far from zero the C library's result lies depends on the addresses, which are no behaviour.
  const auto* left = static_cast<const unsigned char*>(a);
  const auto [one, other] = std::mismatch(left, left + size, static_cast<const unsigned char*>(b));
  return *one - *other;
}

char* __wrap_strcpy(char* to, const char* from) {
  const std::size_t size = checked_length(from) + 1;
  guard::require_access(to, size, true);
  return static_cast<char*>(std::memcpy(to, from, size));
}

char* __wrap_strcat(char* to, const char* from) {
  __wrap_strcpy(to + checked_length(to), from);
  return to;
}

char* __wrap_strncpy(char* to, const char* from, std::size_t size) {
  checked_length(from, size);
  guard::require_access(to, size, true);
  return std::strncpy(to, from, size);
}

int __wrap_vsprintf(char* to, const char* format, va_list arguments) {
  va_list trial;
  va_copy(trial, arguments);
  const int length = std::vsnprintf(nullptr, 0, format, trial);
  va_end(trial);
  if (length < 0) return length;
  guard::require_access(to, length + 1UL, true);
  return std::vsnprintf(to, length + 1UL, format, arguments);
}

int __wrap_sprintf(char* to, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = __wrap_vsprintf(to, format, arguments);
  va_end(arguments);
  return length;
}

void __wrap_abort() { guard::escape({Ending::Aborted}); }
void __wrap___assert_fail(const char* condition) { guard::escape({Ending::Aborted, condition, Fault::FailedAssert}); }
void __wrap__ZSt21__glibcxx_assert_failPKciS0_S0_() { guard::escape(guard::faulted(Fault::BrokenPrecondition)); }

void __wrap_exit(int status) { guard::escape({.ending = Ending::Exited, .exit_status = status & 0xff}); }
void __wrap__exit(int status) { __wrap_exit(status); }
void __wrap__Exit(int status) { __wrap_exit(status); }
void __wrap_quick_exit(int status) { __wrap_exit(status); }

// Time stands still, since how often a version looks at the clock is no part of its behaviour.
std::time_t __wrap_time(std::time_t* now) {
  give(now, kNow);
  return kNow;
}

int __wrap_clock_gettime(clockid_t clock, timespec* now) {
  const bool counts_work = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  give(now, {.tv_sec = counts_work ? kSecondsOfWork : kNow});
  return 0;
}

int __wrap_timespec_get(timespec* now, int base) {
  if (base != TIME_UTC) return 0;
  give(now, {.tv_sec = kNow});
  return base;
}

int __wrap_ftime(timeb* now) {
  give(now, {.time = kNow});
  return 0;
}

std::clock_t __wrap_times(tms* spent) {
  give(spent, {.tms_utime = kSecondsOfWork * sysconf(_SC_CLK_TCK)});
  return kNow * sysconf(_SC_CLK_TCK);
}

int __wrap_getrusage(int, rusage* spent) {
  give(spent, {.ru_utime = {.tv_sec = kSecondsOfWork}});
  return 0;
}

int __wrap_gettimeofday(timeval* now, void*) {
  give(now, {.tv_sec = kNow});
  return 0;
}

std::int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() { return kNow * 1'000'000'000; }
std::int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() { return kNow * 1'000'000'000; }
std::clock_t __wrap_clock() { return kSecondsOfWork * CLOCKS_PER_SEC; }
unsigned __wrap_sleep(unsigned) { return 0; }
int __wrap_usleep(unsigned) { return 0; }
int __wrap_nanosleep(const timespec*, timespec*) { return 0; }
int __wrap_clock_nanosleep(clockid_t, int, const timespec*, timespec*) { return 0; }
int __wrap_thrd_sleep(const timespec*, timespec*) { return 0; }

void __wrap_srandom(unsigned seed) {
  is_random_seeded = true;
  srandom(seed);
}

long __wrap_random() {
  if (!is_random_seeded) __wrap_srandom(1);
  return random();
}

void __wrap_srand(unsigned seed) { __wrap_srandom(seed); }
int __wrap_rand() { return static_cast<int>(__wrap_random()); }

void __wrap_srand48(long seed) { srand48_r(seed, &rand48_state); }
double __wrap_drand48() { return next_of(drand48_r); }
long __wrap_lrand48() { return next_of(lrand48_r); }
long __wrap_mrand48() { return next_of(mrand48_r); }

// Every source of entropy reads the same bytes.
void __wrap_arc4random_buf(void* buffer, std::size_t size) {
  if (size > 0) guard::require_access(buffer, size, true);
  for (std::size_t i = 0; i < size; ++i) static_cast<unsigned char*>(buffer)[i] = entropy() >> 8;
  mark_initialised(buffer, size);
}

ssize_t __wrap_getrandom(void* buffer, std::size_t size, unsigned) {
  __wrap_arc4random_buf(buffer, size);
  return static_cast<ssize_t>(size);
}

int __wrap_getentropy(void* buffer, std::size_t size) {
  __wrap_arc4random_buf(buffer, size);
  return 0;
}

std::uint32_t __wrap_arc4random() {
  std::uint32_t number = 0;
  __wrap_arc4random_buf(&number, sizeof number);
  return number;
}

std::uint32_t __wrap_arc4random_uniform(std::uint32_t bound) { return bound > 0 ? __wrap_arc4random() % bound : 0; }
unsigned __wrap__ZNSt13random_device9_M_getvalEv() { return __wrap_arc4random(); }

double __wrap_pow(double base, double exponent) { return power(base, exponent); }
float __wrap_powf(float base, float exponent) { return power(base, exponent); }
long double __wrap_powl(long double base, long double exponent) { return power(base, exponent); }

// No exit handler is ever run, and each input would add its own to the list.
int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

// The guard and the heap serve one thread.
int __wrap_pthread_create() { guard::escape({Ending::Invalid, "it starts a thread"}); }
void __wrap__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE() {
  __wrap_pthread_create();
}

}  // extern "C"
