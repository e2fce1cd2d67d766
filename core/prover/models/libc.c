// What the C library's string and memory functions do, in C that the prover can follow. docs/internals/prover.md has
// the rules.
#include "libc.h"

#include <stddef.h>
#include <stdint.h>

typedef unsigned char Byte;

// It means something only within one object. Two objects are further apart than either is long.
uintptr_t model_distance(const void* to, const void* from) { return (uintptr_t)to - (uintptr_t)from; }

static void forbid_overlap(const void* a, size_t a_size, const void* b, size_t b_size) {
  if (model_distance(a, b) < b_size || model_distance(b, a) < a_size) __builtin_unreachable();
}

enum Comparison { kMemcmp, kStrcmp, kStrncmp };

// Only the sign is promised. The magnitude differs between machines, and between a sanitized build and a plain one.
static int order(enum Comparison comparison, size_t limit, size_t index, Byte a, Byte b) {
  if (a == b) return 0;
  const int magnitude = (int)(model_unknown(comparison, limit, index, a, b) >> 2) + 1;
  return a < b ? -magnitude : magnitude;
}

// Clang assigns a struct to itself with memcpy, so AddressSanitizer allows an exact overlap.
void* model_memcpy(void* to, const void* from, size_t size) {
  if (model_distance(to, from) != 0) forbid_overlap(to, size, from, size);
  for (size_t i = 0; i < size; i++) ((Byte*)to)[i] = ((const Byte*)from)[i];
  return to;
}

void* model_memmove(void* to, const void* from, size_t size) {
  if (model_distance(to, from) < size) {
    for (size_t i = size; i > 0; i--) ((Byte*)to)[i - 1] = ((const Byte*)from)[i - 1];
  } else {
    for (size_t i = 0; i < size; i++) ((Byte*)to)[i] = ((const Byte*)from)[i];
  }
  return to;
}

void* model_memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++) ((Byte*)to)[i] = (Byte)byte;
  return to;
}

// It does not stop at the first difference: all of both ranges must be there, and be initialised.
int model_memcmp(const void* a, const void* b, size_t size) {
  int result = 0;
  for (size_t i = 0; i < size; i++) {
    const Byte x = ((const Byte*)a)[i];
    const Byte y = ((const Byte*)b)[i];
    if (x != y && result == 0) result = order(kMemcmp, size, i, x, y);
  }
  return result;
}

void* model_memchr(const void* bytes, int byte, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (((const Byte*)bytes)[i] == (Byte)byte) return (Byte*)bytes + i;
  }
  return NULL;
}

size_t model_strlen(const char* s) {
  size_t length = 0;
  while (s[length]) length++;
  return length;
}

size_t model_strnlen(const char* s, size_t limit) {
  size_t length = 0;
  while (length < limit && s[length]) length++;
  return length;
}

int model_strcmp(const char* a, const char* b) {
  size_t i = 0;
  while (a[i] == b[i] && a[i]) i++;
  return order(kStrcmp, 0, i, a[i], b[i]);
}

int model_strncmp(const char* a, const char* b, size_t limit) {
  for (size_t i = 0; i < limit; i++) {
    if (a[i] != b[i] || !a[i]) return order(kStrncmp, limit, i, a[i], b[i]);
  }
  return 0;
}

char* model_strchr(const char* s, int c) {
  for (; *s != (char)c; s++) {
    if (!*s) return NULL;
  }
  return (char*)s;
}

char* model_strrchr(const char* s, int c) {
  const char* last = NULL;
  for (; *s; s++) {
    if (*s == (char)c) last = s;
  }
  return (char*)((char)c ? last : s);
}

char* model_strcpy(char* to, const char* from) {
  size_t i = 0;
  for (; from[i]; i++) to[i] = from[i];
  to[i] = '\0';
  forbid_overlap(to, i + 1, from, i + 1);
  return to;
}

char* model_strncpy(char* to, const char* from, size_t size) {
  size_t length = 0;
  for (; length < size && from[length]; length++) to[length] = from[length];
  for (size_t i = length; i < size; i++) to[i] = '\0';
  forbid_overlap(to, size, from, length < size ? length + 1 : size);
  return to;
}

char* model_strcat(char* to, const char* from) {
  model_strcpy(to + model_strlen(to), from);
  return to;
}

// The set is read to its end, whatever the string holds.
size_t model_strspn(const char* s, const char* set) {
  const size_t members = model_strlen(set);
  size_t length = 0;
  while (s[length] && model_memchr(set, s[length], members)) length++;
  return length;
}

size_t model_strcspn(const char* s, const char* set) {
  const size_t members = model_strlen(set);
  size_t length = 0;
  while (s[length] && !model_memchr(set, s[length], members)) length++;
  return length;
}

char* model_strpbrk(const char* s, const char* set) {
  s += model_strcspn(s, set);
  return *s ? (char*)s : NULL;
}

char* model_strstr(const char* s, const char* part) {
  const size_t length = model_strlen(part);
  for (;; s++) {
    size_t matched = 0;
    while (matched < length && s[matched] == part[matched]) matched++;
    if (matched == length) return (char*)s;
    if (!*s) return NULL;
  }
}

// Clang checks the lowest value where it expands these itself. The library's own code wraps.
int model_abs(int x) { return x < 0 ? (int)-(unsigned)x : x; }
long model_labs(long x) { return x < 0 ? (long)-(unsigned long)x : x; }
