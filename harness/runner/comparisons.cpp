#include "harness/runner/comparisons.h"

#include <algorithm>
#include <array>

#include "core/model/contract.h"
#include "harness/runner/novelty.h"

namespace equiv::harness {
namespace {

constexpr std::uint64_t kKept = 64;

std::array<Comparison, kKept> recent;
std::uint64_t count = 0;
std::uint64_t stride = 1;
std::uint8_t step = 0;

// Without a branch, which would be mispredicted as often as the code's own.
void note(const void* place, std::uint64_t seen, std::uint64_t wanted, std::uint8_t size, bool is_wanted_constant) {
  novelty::note_comparison(reinterpret_cast<std::uintptr_t>(place), wanted, seen);
  recent[count % kKept] = {seen, wanted, size, is_wanted_constant, step};
  count += seen != wanted ? stride : 0;
}

}  // namespace

void forget_comparisons() { count = 0; }

void watch_comparisons(std::optional<std::uint8_t> label) {
  stride = label ? 1 : 0;
  step = label.value_or(0);
}

std::optional<Comparison> draw_comparison(MutationSource& entropy) {
  if (count == 0) return std::nullopt;
  const std::uint64_t age = entropy.one_in(2) ? entropy.of_any_magnitude(3) : entropy.bits();
  Comparison comparison = recent[(count - 1 - age % std::min(count, kKept - 1)) % kKept];
  if (!comparison.is_wanted_constant && entropy.one_in(2)) std::swap(comparison.seen, comparison.wanted);
  // It may have been a test of order rather than of equality.
  if (entropy.one_in(3)) comparison.wanted += entropy.one_in(2) ? 1 : -1;
  comparison.seen = sign_extend(comparison.seen, comparison.size * 8);
  comparison.wanted = sign_extend(comparison.wanted, comparison.size * 8);
  return comparison;
}

}  // namespace equiv::harness

// libFuzzer tells one comparison from another by its caller's address, which only a tail call keeps.
#define EQUIV_ON_COMPARISON(size, Operand)                                             \
  [[gnu::weak]] void __sanitizer_cov_trace_cmp##size(Operand, Operand);                \
  [[gnu::weak]] void __sanitizer_cov_trace_const_cmp##size(Operand, Operand);          \
  void __wrap___sanitizer_cov_trace_cmp##size(Operand a, Operand b) {                  \
    equiv::harness::note(__builtin_return_address(0), a, b, size, false);              \
    if (equiv::harness::novelty::is_screening) return;                                 \
    [[clang::musttail]] return __sanitizer_cov_trace_cmp##size(a, b);                  \
  }                                                                                    \
  void __wrap___sanitizer_cov_trace_const_cmp##size(Operand constant, Operand value) { \
    equiv::harness::note(__builtin_return_address(0), value, constant, size, true);    \
    if (equiv::harness::novelty::is_screening) return;                                 \
    [[clang::musttail]] return __sanitizer_cov_trace_const_cmp##size(constant, value); \
  }

extern "C" {

EQUIV_ON_COMPARISON(1, std::uint8_t)
EQUIV_ON_COMPARISON(2, std::uint16_t)
EQUIV_ON_COMPARISON(4, std::uint32_t)
EQUIV_ON_COMPARISON(8, std::uint64_t)

[[gnu::weak]] void __sanitizer_cov_trace_switch(std::uint64_t value, std::uint64_t* table);

// The table holds the number of cases, their width in bits, and then the cases in order.
void __wrap___sanitizer_cov_trace_switch(std::uint64_t value, std::uint64_t* table) {
  const std::uint64_t* cases = table + 2;
  const std::uint64_t above = std::upper_bound(cases, cases + table[0], value) - cases;
  const auto size = static_cast<std::uint8_t>((table[1] + 7) / 8);
  const auto* place = static_cast<const char*>(__builtin_return_address(0)) + 2 * above;
  if (above > 0) equiv::harness::note(place, value, cases[above - 1], size, true);
  if (above < table[0]) equiv::harness::note(place + 1, value, cases[above], size, true);
  if (equiv::harness::novelty::is_screening) return;
  [[clang::musttail]] return __sanitizer_cov_trace_switch(value, table);
}

}  // extern "C"
