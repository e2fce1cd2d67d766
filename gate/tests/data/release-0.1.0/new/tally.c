#include <stdlib.h>
#include "lib.h"
struct tally { int n; };
struct tally *tally_new(int start) { struct tally *t = malloc(sizeof *t); if (t) t->n = start; return t; }
void tally_free(struct tally *t) { free(t); }
int tally_count(const struct tally *t) { return t->n; }
int tally_add(struct tally *t) { return t->n < 2 ? ++t->n : -1; }
