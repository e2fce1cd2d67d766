/* Two versions of `int f(int x)`, as the thunks and hooks of a linked module would have them. */
#include <stddef.h>

void __equiv_on_edge(void);
void __wrap___assert_fail(const char* condition);
void __wrap_exit(int status);
void __wrap_free(void* block);
void* __wrap_malloc(size_t size);

static int calls;

static void fault(void) {
  void* block = __wrap_malloc(1);
  __wrap_free(block);
  __wrap_free(block);
}

void old_f(const int* x, int* result) {
  if (*x == 5) __wrap___assert_fail("x != 5");
  if (*x == 6) __wrap_exit(1);
  *result = ++calls;
}

void new_f(const int* x, int* result) {
  if (*x == 2 || *x == 5) fault();
  while (*x == 3) __equiv_on_edge();
  if (*x == 6) __wrap_exit(2);
  *result = ++calls + (*x == 1);
}
