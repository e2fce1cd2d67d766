#include <stdlib.h>

#include "queue.h"

enum { kRoom = 8 };

struct queue {
  int items[kRoom];
  unsigned first, count;
};

struct queue* queue_create(void) { return calloc(1, sizeof(struct queue)); }

void queue_destroy(struct queue* queue) { free(queue); }

int queue_push(struct queue* queue, int item) {
  if (queue->count == kRoom) return 0;
  queue->items[(queue->first + queue->count++) % kRoom] = item;
  return 1;
}

int queue_pop(struct queue* queue) {
  if (queue->count == 0) return -1;
  --queue->count;
  return queue->items[queue->first++ % kRoom];
}
