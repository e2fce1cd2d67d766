#include <stdint.h>
#include <stdlib.h>

size_t old_version(const uint8_t* data, size_t size);
size_t new_version(const uint8_t* data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (old_version(data, size) != new_version(data, size)) abort();
  return 0;
}
