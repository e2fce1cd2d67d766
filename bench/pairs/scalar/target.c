#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int32_t old_scale_level(int32_t level, int32_t percent);
int32_t new_scale_level(int32_t level, int32_t percent);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  int32_t arguments[2] = {0};
  memcpy(arguments, data, size < sizeof arguments ? size : sizeof arguments);
  if (old_scale_level(arguments[0], arguments[1]) != new_scale_level(arguments[0], arguments[1])) abort();
  return 0;
}
