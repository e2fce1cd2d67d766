#include <stdint.h>
#include <stdlib.h>
#include <string.h>

unsigned old_hash_name(const char* text);
unsigned new_hash_name(const char* text);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* text = strndup((const char*)data, size);
  if (old_hash_name(text) != new_hash_name(text)) abort();
  free(text);
  return 0;
}
