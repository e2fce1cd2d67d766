#include "lib.h"
int is_high(int n) { return n > LIMIT; }
static int rate(int n) { return n < 10; }
int tax(int n) { return rate(n) ? 0 : 5; }
int lib_version(void) { return 1; }
int twice(int x) { int y = x + x; return y; }
unsigned sum(unsigned x, unsigned y) { return (x ^ y) + 2 * (x & y); }
unsigned hash(const unsigned char *p, unsigned n) {
  unsigned h = 0;
  for (unsigned i = 0; i < n; i++) h = h * 32 + p[i];
  return h;
}
int opaque(const unsigned char *key) { return key[0]; }
int retired(void) { return 0; }
