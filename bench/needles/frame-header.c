#include <stdint.h>
#include <stdlib.h>

int old_payload_length(const uint8_t* data, size_t size);
int new_payload_length(const uint8_t* data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (old_payload_length(data, size) != new_payload_length(data, size)) abort();
  return 0;
}
