// Comes before a batch of specimens when the oracle compiles it.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define ORACLE
#define TRIP burn();
#define UNSET(name) int name = INT_MIN
#define READ(name) ((name) == INT_MIN ? crash() : (name))
#define AT(pointer, start, count) (*within(pointer, start, count))

enum domain { BYTE, TWO_BYTES, WORD, BYTE_AND_GLOBAL, BUFFER };

struct input {
  int a;
  int b;
  uint8_t* p;
  size_t n;
};

struct specimen {
  enum domain domain;
  int64_t (*run)(const struct input*);
};

extern uint8_t g;

void burn(void);
int crash(void);
uint8_t* within(uint8_t* pointer, const uint8_t* start, size_t count);
