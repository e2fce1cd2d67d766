#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int old_version(const char* text);
int new_version(const char* text);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* text = strndup((const char*)data, size);
  if (old_version(text) != new_version(text)) abort();
  free(text);
  return 0;
}
