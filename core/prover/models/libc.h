// The models in libc.c, for the test that runs each beside the real function.
#pragma once

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): it is C too

#ifdef __cplusplus
extern "C" {
#endif

// Defined nowhere: all that a proof knows is that equal arguments give equal results.
__attribute__((const)) unsigned model_unknown(unsigned function, size_t limit, size_t index, unsigned a, unsigned b);

void* model_memcpy(void* to, const void* from, size_t size);
void* model_memmove(void* to, const void* from, size_t size);
void* model_memset(void* to, int byte, size_t size);
int model_memcmp(const void* a, const void* b, size_t size);
void* model_memchr(const void* bytes, int byte, size_t size);
size_t model_strlen(const char* s);
size_t model_strnlen(const char* s, size_t limit);
int model_strcmp(const char* a, const char* b);
int model_strncmp(const char* a, const char* b, size_t limit);
char* model_strchr(const char* s, int c);
char* model_strrchr(const char* s, int c);
char* model_strcpy(char* to, const char* from);
char* model_strncpy(char* to, const char* from, size_t size);
char* model_strcat(char* to, const char* from);
size_t model_strspn(const char* s, const char* set);
size_t model_strcspn(const char* s, const char* set);
char* model_strpbrk(const char* s, const char* set);
char* model_strstr(const char* s, const char* part);
int model_abs(int x);
long model_labs(long x);

#ifdef __cplusplus
}
#endif
