#include "bench/campaign/specimen.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace equiv::campaign {
namespace {

// These macros mark the places where a fault would not show in a plain run. The oracle gives them other meanings.
constexpr std::string_view kPrelude = R"(#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifndef ORACLE
#define TRIP
#define UNSET(name) int name
#define READ(name) name
#define AT(pointer, start, count) (*(pointer))
uint8_t g;
#endif
void emit(int);
)";

constexpr std::array kParameters{"uint8_t a", "uint8_t a, int8_t b", "int16_t a", "uint8_t a", "uint8_t *p, size_t n"};

}  // namespace

std::string heading_of(const std::string& name, Domain domain) {
  return fmt::format("int64_t {}({})", name, kParameters.at(static_cast<std::size_t>(domain)));
}

std::string file_of(const Batch& batch, Side side) {
  std::string text(kPrelude);
  const auto is_from_csmith = [](const GeneratedPair& specimen) { return specimen.name.starts_with("csmith"); };
  if (std::ranges::any_of(batch, is_from_csmith)) text += "#include <csmith/csmith.h>\n";
  for (const GeneratedPair& specimen : batch) text += specimen.source[side] + '\n';
  return text;
}

}  // namespace equiv::campaign
