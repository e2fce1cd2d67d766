// Runs the two versions of one specimen on every input, and says how they compare.
//
//   oracle SPECIMEN LEAST_A MOST_A LEAST_B MOST_B MOST_N   prints one of the truths in ../oracle.h
//   oracle SPECIMEN COUNT                                  prints the old version's first results
#include "runtime.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUEL = 20000, MOST_ENDLESS = 50, LONGEST = 40, SAMPLES = 20000 };
enum ending { RETURNED, CRASHED, ENDLESS };

struct outcome {
  enum ending ending;
  bool has_overflowed;
  bool has_lost_value;
  int64_t result;
  uint64_t effects;  // a hash of what it emits and what it leaves in memory
};

extern const struct specimen old_specimens[], new_specimens[];

uint8_t g;
static struct outcome now;
static jmp_buf way_out;
static int fuel;
static bool is_undecidable;
static bool may_part_under_fault;
static int endless;

void emit(int value) { now.effects = (now.effects ^ (uint32_t)value ^ 0x9e3779b97f4a7c15) * 0x100000001b3; }

static _Noreturn void end(enum ending ending) {
  now.ending = ending;
  longjmp(way_out, 1);
}

int crash(void) { end(CRASHED); }

void burn(void) {
  if (--fuel == 0) end(ENDLESS);
}

uint8_t* within(uint8_t* pointer, const uint8_t* start, size_t count) {
  if ((uintptr_t)pointer - (uintptr_t)start >= count) crash();
  return pointer;
}

// Shipped code runs on past an overflow, with the wrapped value.
void __ubsan_handle_add_overflow_minimal(void) { now.has_overflowed = true; }
void __ubsan_handle_sub_overflow_minimal(void) { now.has_overflowed = true; }
void __ubsan_handle_mul_overflow_minimal(void) { now.has_overflowed = true; }
void __ubsan_handle_negate_overflow_minimal(void) { now.has_overflowed = true; }
void __ubsan_handle_shift_out_of_bounds_minimal(void) { now.has_overflowed = true; }

// It runs on past these too, but with a value that depends on the compiler.
static void lose_value(void) {
  now.has_lost_value = true;
  crash();
}
void __ubsan_handle_shift_out_of_bounds_minimal_abort(void) { lose_value(); }  // by too many places
void __ubsan_handle_float_cast_overflow_minimal(void) { lose_value(); }

void __ubsan_handle_divrem_overflow_minimal(void) { crash(); }
void __ubsan_handle_out_of_bounds_minimal(void) { crash(); }
void __ubsan_handle_invalid_builtin_minimal(void) { crash(); }

static struct outcome run(const struct specimen* specimen, struct input input) {
  static uint8_t copy[LONGEST];
  if (input.n > 0) memcpy(copy, input.p, input.n);
  input.p = copy;
  now = (struct outcome){0};
  fuel = FUEL;
  g = (uint8_t)input.b;
  if (setjmp(way_out) == 0) now.result = specimen->run(&input);
  emit(g);
  for (size_t i = 0; i < input.n; i++) emit(copy[i]);
  return now;
}

static void compare(long index, struct input input) {
  const struct outcome before = run(&old_specimens[index], input);
  const struct outcome after = run(&new_specimens[index], input);
  const bool faulted = before.ending == CRASHED || before.has_overflowed;
  const bool faults = after.ending == CRASHED || after.has_overflowed;
  const bool are_equal = before.result == after.result && before.effects == after.effects;
  if (before.ending == ENDLESS || after.ending == ENDLESS) {
    is_undecidable |= (before.ending == RETURNED && !faulted) || (after.ending == RETURNED && !faults);
    endless++;
  } else if (faulted && faults) {
    is_undecidable |= before.ending == RETURNED && after.ending == RETURNED && !are_equal;
    may_part_under_fault |= before.ending != after.ending && before.has_overflowed && after.has_overflowed;
    may_part_under_fault |= before.has_lost_value || after.has_lost_value;
  } else if (faulted || faults || !are_equal) {
    printf("differs with a = %d, b = %d, n = %zu\n", input.a, input.b, input.n);
    exit(0);
  }
}

static void try_numbers(long index, const long* limits) {
  static const int ranges[][4] = {[BYTE] = {0, 255, 0, 0},
                                  [TWO_BYTES] = {0, 255, -128, 127},
                                  [WORD] = {INT16_MIN, INT16_MAX, 0, 0},
                                  [BYTE_AND_GLOBAL] = {0, 255, 0, 255}};
  const int* range = ranges[old_specimens[index].domain];
  for (int a = range[0]; a <= range[1]; a++) {
    for (int b = range[2]; b <= range[3] && endless < MOST_ENDLESS; b++) {
      if (a >= limits[0] && a <= limits[1] && b >= limits[2] && b <= limits[3]) compare(index, (struct input){a, b});
    }
  }
}

// Every buffer of up to two bytes, and random longer ones.
static void try_buffers(long index, size_t longest) {
  uint8_t bytes[LONGEST];
  for (size_t n = 0; n <= 2 && n <= longest; n++) {
    for (unsigned both = 0; both < 1U << (8 * n) && endless < MOST_ENDLESS; both++) {
      bytes[0] = both;
      bytes[1] = both >> 8;
      compare(index, (struct input){.p = bytes, .n = n});
    }
  }
  for (int sample = 0; sample < SAMPLES && endless < MOST_ENDLESS; sample++) {
    const size_t n = (size_t)rand() % (sample % 8 == 0 ? LONGEST : 9);
    for (size_t i = 0; i < n; i++) bytes[i] = rand() >> (sample % 2 == 0 ? 8 : 29);
    if (n <= longest) compare(index, (struct input){.p = bytes, .n = n});
  }
}

int main(int count, char** words) {
  long numbers[6] = {0};
  for (int i = 1; i < count && i <= 6; i++) numbers[i - 1] = strtol(words[i], NULL, 10);
  const long index = numbers[0];
  for (int a = 0; count == 3 && a < numbers[1]; a++) {
    const struct outcome outcome = run(&old_specimens[index], (struct input){a});
    outcome.ending == RETURNED && !outcome.has_overflowed ? printf("%" PRIu64 "\n", outcome.result) : puts("fault");
  }
  if (count == 3) return 0;
  const bool is_sampled = old_specimens[index].domain == BUFFER;
  is_sampled ? try_buffers(index, numbers[5]) : try_numbers(index, numbers + 1);
  const bool is_whole = !is_sampled && endless == 0;
  if (is_undecidable) return puts(is_whole ? "undecidable" : "unequal") < 0;
  if (!is_whole) return puts("none-seen") < 0;
  return puts(may_part_under_fault ? "both-fault" : "same") < 0;
}
