#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "box.h"

void old_grow_to_hold(struct box* box, int x, int y);
void new_grow_to_hold(struct box* box, int x, int y);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  struct {
    struct box box;
    int x, y;
  } input = {0};
  memcpy(&input, data, size < sizeof input ? size : sizeof input);
  struct box before = input.box;
  struct box after = input.box;
  old_grow_to_hold(&before, input.x, input.y);
  new_grow_to_hold(&after, input.x, input.y);
  if (memcmp(&before, &after, sizeof before) != 0) abort();
  return 0;
}
