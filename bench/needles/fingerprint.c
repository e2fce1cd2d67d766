#include <stdint.h>
#include <stdlib.h>
#include <string.h>

uint64_t old_fingerprint(uint64_t key);
uint64_t new_fingerprint(uint64_t key);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  uint64_t key = 0;
  memcpy(&key, data, size < sizeof key ? size : sizeof key);
  if (old_fingerprint(key) != new_fingerprint(key)) abort();
  return 0;
}
