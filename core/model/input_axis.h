// A share of inputs means something only over a domain that can be counted, or drawn from evenly. Such a domain is a
// product of axes, each one number of the input or one run of numbers:
//
//   int f(int n, struct point p, const uint8_t key[4])      n, p.x, p.y, key
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/contract.h"

namespace equiv {

struct InputAxis {
  struct Lengths {
    std::uint64_t least = 0;
    std::uint64_t most = 0;
  };

  std::string name;
  FormId form = 0;                          // of a number
  std::vector<std::size_t> path;            // through the items of an input
  std::optional<std::uint64_t> bit_offset;  // in the old version's frame, of a number that lies there
  std::optional<Lengths> lengths;           // if it is a run

  // A number's values have the positions 0 to `last`, in ascending order.
  unsigned width = 0;
  std::uint64_t first = 0;  // the bits of the least
  std::uint64_t last = 0;
  std::vector<std::uint64_t> enumerators;  // if there are any, these are its values instead
  bool is_ranged = false;                  // by equiv.toml
  bool is_text = false;                    // the elements of a string, which are never zero
  bool is_real = false;                    // a float with a range, whose values are not counted

  std::uint64_t bits_at(std::uint64_t position) const {
    return enumerators.empty() ? (first + position) & low_mask(width) : enumerators[position];
  }
  // Past `last` if it is not one of the values.
  std::uint64_t position_of(std::uint64_t bits) const {
    if (enumerators.empty()) return (bits - first) & low_mask(width);
    return std::ranges::find(enumerators, bits) - enumerators.begin();
  }
};

}  // namespace equiv
