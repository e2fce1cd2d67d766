#include <stdint.h>
#include <stdlib.h>
#include <string.h>

uint32_t old_stretch_key(uint32_t key, uint32_t salt, uint32_t rounds);
uint32_t new_stretch_key(uint32_t key, uint32_t salt, uint32_t rounds);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  uint32_t words[3] = {0};
  memcpy(words, data, size < sizeof words ? size : sizeof words);
  // Four billion rounds would take minutes.
  const uint32_t rounds = words[2] % 65536;
  if (old_stretch_key(words[0], words[1], rounds) != new_stretch_key(words[0], words[1], rounds)) abort();
  return 0;
}
