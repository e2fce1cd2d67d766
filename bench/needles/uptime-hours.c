#include <stdint.h>
#include <stdlib.h>
#include <string.h>

uint32_t old_uptime_hours(uint32_t millis);
uint32_t new_uptime_hours(uint32_t millis);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  uint32_t millis = 0;
  memcpy(&millis, data, size < sizeof millis ? size : sizeof millis);
  if (old_uptime_hours(millis) != new_uptime_hours(millis)) abort();
  return 0;
}
