#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int old_path_depth(const char* text);
int new_path_depth(const char* text);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* text = strndup((const char*)data, size);
  if (old_path_depth(text) != new_path_depth(text)) abort();
  free(text);
  return 0;
}
