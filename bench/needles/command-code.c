#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int old_command_code(const char* name);
int new_command_code(const char* name);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* name = strndup((const char*)data, size);
  if (old_command_code(name) != new_command_code(name)) abort();
  free(name);
  return 0;
}
