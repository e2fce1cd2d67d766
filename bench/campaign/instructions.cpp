// The old version applies one operation to the edge values that its argument picks. The new version gives the answer
// that a native run of the old one gave, and divides by zero where that run faulted.
#include <array>
#include <span>

#include <fmt/format.h>

#include "bench/campaign/oracle.h"
#include "core/model/text.h"

namespace equiv::campaign {
namespace {

struct Kind {
  std::string_view types;
  std::string_view edges;  // eight, cut to each type
  std::string_view operations;
};

constexpr std::array kKinds{
    Kind{"int32_t uint32_t", "0, 1, -1, 31, 32, INT32_MAX, INT32_MIN, -7", ""},
    Kind{"int64_t uint64_t", "0, 1, -1, 63, 64, INT64_MAX, INT64_MIN, -4294967299", ""},
    Kind{"float double", "0.0, -0.0, 1.5, -3e9, 1e-45, 3e38, __builtin_inf(), __builtin_nan(\"\")",
         "x+y x-y x*y x/y -x x<y x<=y x==y x!=y !(x>=y) (float)x (double)x (int32_t)x (uint32_t)x (int64_t)x "
         "(uint8_t)x __builtin_fabs(x) __builtin_copysign(x,y) __builtin_isnan(x) __builtin_isinf(x)"},
};

constexpr std::string_view kOnIntegers =
    "x+y x-y x*y x/y x%y x<<y x>>y x&y x|y x^y -x ~x !x x<y x<=y x>y x>=y x==y (int8_t)x (uint16_t)x (_Bool)x "
    "(float)x (double)x __builtin_clzll(x) __builtin_ctzll(x) __builtin_popcountll(x) __builtin_bswap32(x) "
    "__builtin_rotateleft32(x,y) __builtin_add_overflow(x,y,&x) __builtin_sub_overflow(x,y,&x) "
    "__builtin_mul_overflow(x,y,&x)";

constexpr int kInputs = 64;

// All NaNs are alike, so none may show its bits.
constexpr std::string_view kOperation = R"(
  {} x = {}, y = {};
  __auto_type result = {};
  int64_t bits = 0;
  if (result == result) memcpy(&bits, &result, sizeof result);
  return bits;
}})";

// A balanced tree of conditionals, since a table would test the model of memory instead.
std::string choice_among(std::span<const std::string> values, unsigned lowest_bit = 0) {
  if (values.size() == 1) return values.front();
  const std::size_t half = values.size() / 2;
  return fmt::format("(a & {} ? {} : {})", half << lowest_bit, choice_among(values.last(half), lowest_bit),
                     choice_among(values.first(half), lowest_bit));
}

Batch operations() {
  Batch batch;
  for (const auto& [types, edges, operations] : kKinds) {
    for (const std::string_view type : split(types, ' ')) {
      std::vector<std::string> values;
      for (const std::string_view edge : split(edges, ',')) values.push_back(fmt::format("({})({})", type, edge));
      for (const std::string_view operation : split(operations.empty() ? kOnIntegers : operations, ' ')) {
        const std::string name = fmt::format("instruction{}", batch.size());
        const std::string code =
            heading_of(name, Domain::Byte) + " {" +
            fmt::format(kOperation, type, choice_among(values), choice_among(values, 3), operation);
        batch.push_back({name, Domain::Byte, {code, code}});
      }
    }
  }
  return batch;
}

}  // namespace

Batch instruction_specimens(bool skips_faults) {
  Batch batch = operations();
  const Oracle oracle(batch);
  for (std::size_t index = 0; index < batch.size(); ++index) {
    std::vector<std::string> results;
    std::uint64_t faults = 0;
    for (const std::optional<std::uint64_t>& result : oracle.first_results(index, kInputs)) {
      if (!result) faults |= 1ULL << results.size();
      results.push_back(fmt::format("{:#x}ull", result.value_or(0)));
    }
    const std::string is_defined = fmt::format("(int)(~{:#x}ull >> (a & 63) & 1)", faults);
    auto& [before, after] = batch[index].source;
    after = fmt::format("{} {{ return 1 / {} ? {} : 0; }}", heading_of(batch[index].name, Domain::Byte), is_defined,
                        choice_among(results));
    for (std::string* code : {&before, &after}) {
      if (skips_faults) code->insert(code->find('{') + 1, fmt::format(" if (!{}) return 0;", is_defined));
    }
  }
  return batch;
}

}  // namespace equiv::campaign
