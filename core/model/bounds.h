// The integer parameters that decide how large something gets, each with a factor. In `for (i = 0; i < n; i++)`, i is
// bounded by n with a factor of 1, and `2 * i` with a factor of 2. For a pointer, the factor is in bytes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

namespace equiv {

using Bounds = std::map<std::uint32_t, double>;  // by position

constexpr double kUnknownFactor = 0;
constexpr double kAnyFactor = 65536;  // it is another variable

inline void merge_bounds(Bounds& bounds, const Bounds& more) {
  for (const auto& [position, factor] : more) bounds[position] = std::max(bounds[position], factor);
}

// Factors are rounded down and capped, so that one which feeds on itself settles.
inline Bounds scaled(Bounds bounds, double by) {
  constexpr double kSteps = 1024;
  for (auto& [position, factor] : bounds) {
    const bool is_any = std::max(factor, by) >= kAnyFactor && factor * by > 0;
    factor = is_any ? kAnyFactor : std::min(std::floor(factor * by * kSteps) / kSteps, kAnyFactor);
  }
  return bounds;
}

}  // namespace equiv
