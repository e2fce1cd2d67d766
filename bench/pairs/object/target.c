#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct queue* old_queue_create(void);
struct queue* new_queue_create(void);
void old_queue_destroy(struct queue* queue);
void new_queue_destroy(struct queue* queue);
int old_queue_push(struct queue* queue, int item);
int new_queue_push(struct queue* queue, int item);
int old_queue_pop(struct queue* queue);
int new_queue_pop(struct queue* queue);

// Each step is a byte that chooses the call, and its argument.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  struct queue* before = old_queue_create();
  struct queue* after = new_queue_create();
  for (size_t at = 0; at + 1 + sizeof(int) <= size; at += 1 + sizeof(int)) {
    int item;
    memcpy(&item, data + at + 1, sizeof item);
    if (data[at] % 2 == 0 && old_queue_push(before, item) != new_queue_push(after, item)) abort();
    if (data[at] % 2 == 1 && old_queue_pop(before) != new_queue_pop(after)) abort();
  }
  old_queue_destroy(before);
  new_queue_destroy(after);
  return 0;
}
