#include "harness/runner/coverage_run.h"

#include <dlfcn.h>

#include <span>

namespace equiv::harness {
namespace {

// The fuzzer keeps no input that burns a million, but its build may be optimised.
constexpr std::int64_t kFuel = 64 << 20;

struct TableEntry {
  const std::byte* address;
  std::uintptr_t kind;
};

// They go in step.
std::span<const bool> flags;
std::span<const TableEntry> table;

}  // namespace

Blocks run_for_coverage(const CoverageRunPlan& plan, Caller& caller) {
  Dl_info module{};
  if (table.empty() || table.size() != flags.size() || dladdr(table.front().address, &module) == 0) return {};
  // The flags are among the variables that are put back before each input.
  std::vector<char> entered(flags.begin(), flags.end());
  Trace trace;
  for (const Value& input : plan.inputs) {
    caller.run(Side::New, input, {}, kFuel, trace);
    for (std::size_t i = 0; i < flags.size(); ++i) entered[i] |= static_cast<char>(flags[i]);
  }
  Blocks blocks;
  for (std::size_t i = 0; i < table.size(); ++i)
    blocks[table[i].address - static_cast<const std::byte*>(module.dli_fbase)] |= entered[i] != 0;
  return blocks;
}

}  // namespace equiv::harness

// A module calls these as it is loaded.
extern "C" {

using equiv::harness::TableEntry;

[[gnu::weak]] void __sanitizer_cov_pcs_init(const TableEntry* begin, const TableEntry* end);

void __sanitizer_cov_bool_flag_init(const bool* begin, const bool* end) { equiv::harness::flags = {begin, end}; }

void __wrap___sanitizer_cov_pcs_init(const TableEntry* begin, const TableEntry* end) {
  equiv::harness::table = {begin, end};
  __sanitizer_cov_pcs_init(begin, end);
}

}  // extern "C"
