#pragma once

struct queue;

struct queue* queue_create(void);
void queue_destroy(struct queue* queue);
int queue_push(struct queue* queue, int item);
int queue_pop(struct queue* queue);
