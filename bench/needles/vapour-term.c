#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int64_t old_vapour_term(int32_t temperature);
int64_t new_vapour_term(int32_t temperature);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  int32_t temperature = 0;
  memcpy(&temperature, data, size < sizeof temperature ? size : sizeof temperature);
  if (old_vapour_term(temperature) != new_vapour_term(temperature)) abort();
  return 0;
}
