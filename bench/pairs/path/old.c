#include <stddef.h>

// How many folders deep the path ends, or -1 if it climbs above its start.
int path_depth(const char* path) {
  int depth = 0;
  while (*path != '\0') {
    size_t length = 0;
    while (path[length] != '\0' && path[length] != '/') length++;
    if (length == 2 && path[0] == '.' && path[1] == '.') {
      if (--depth < 0) return -1;
    } else if (length > 1 || (length == 1 && path[0] != '.')) {
      depth++;
    }
    path += length + (path[length] == '/');
  }
  return depth;
}
