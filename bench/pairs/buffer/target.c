#include <stdint.h>
#include <stdlib.h>

size_t old_count_records(const uint8_t* data, size_t size);
size_t new_count_records(const uint8_t* data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (old_count_records(data, size) != new_count_records(data, size)) abort();
  return 0;
}
