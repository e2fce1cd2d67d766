// Nearly everything in equiv comes in twos. Both<T> holds the pair, so that code is written once and looped:
//
//   for (Side side : kSides) modules[side] = build(subjects[side]);
#pragma once

#include <array>
#include <string_view>

namespace equiv {

enum class Side { Old, New };

inline constexpr std::array kSides{Side::Old, Side::New};

constexpr std::string_view name_of(Side side) { return side == Side::Old ? "old" : "new"; }
constexpr Side other(Side side) { return side == Side::Old ? Side::New : Side::Old; }

template <class T>
struct Both {
  T before{};
  T after{};

  T& operator[](Side side) { return side == Side::Old ? before : after; }
  const T& operator[](Side side) const { return side == Side::Old ? before : after; }
  bool same() const { return before == after; }
  bool operator==(const Both&) const = default;
};

// Calls `make` for the old side, then for the new.
template <class Make>
auto for_both(Make make) -> Both<decltype(make(Side::Old))> {
  return {make(Side::Old), make(Side::New)};
}

}  // namespace equiv
