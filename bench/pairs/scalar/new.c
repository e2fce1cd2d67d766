#include <stdint.h>

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
  return value < low ? low : value > high ? high : value;
}

int32_t scale_level(int32_t level, int32_t percent) {
  return (int32_t)clamp(level * clamp(percent, 0, 400) / 100, INT32_MIN, INT32_MAX);
}
