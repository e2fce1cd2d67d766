#include "lib.h"
int is_high(int n) { return n > LIMIT + 3; }
static int rate(int n) { return n < 20; }
int tax(int n) { return rate(n) ? 0 : 5; }
int lib_version(void) { return 2; }
int twice(int x) { return x + x; }
unsigned sum(unsigned x, unsigned y) { return x + y; }
unsigned hash(const unsigned char *p, unsigned n) {
  unsigned h = 0;
  for (unsigned i = 0; i < n; i++) h = p[i] + (h << 4) + (h << 4);
  return h;
}
int opaque(const unsigned char *key) { __asm__("nop"); return key[0]; }
