// The state in which a call leaves a stream is the one item of the stream's value. Its bits are a set of these flags.
// If an iostream's formatting has changed, its own items are the format flags, the precision and the fill.
#pragma once

#include <cstdint>

namespace equiv::harness::stream_state {

inline constexpr std::uint64_t kAtEnd = 1;
inline constexpr std::uint64_t kFailed = 2;
inline constexpr std::uint64_t kClosed = 4;

}  // namespace equiv::harness::stream_state
