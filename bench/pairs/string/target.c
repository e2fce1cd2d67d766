#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int old_parse_port(const char* text);
int new_parse_port(const char* text);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* text = strndup((const char*)data, size);
  if (old_parse_port(text) != new_parse_port(text)) abort();
  free(text);
  return 0;
}
