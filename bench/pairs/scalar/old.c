#include <stdint.h>

int32_t scale_level(int32_t level, int32_t percent) {
  if (percent < 0) percent = 0;
  if (percent > 400) percent = 400;
  int64_t scaled = (int64_t)level * percent / 100;
  if (scaled > INT32_MAX) return INT32_MAX;
  if (scaled < INT32_MIN) return INT32_MIN;
  return (int32_t)scaled;
}
