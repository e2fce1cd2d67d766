// How many folders deep the path ends, or -1 if it climbs above its start.
int path_depth(const char* path) {
  int depth = 0;
  int dots = 0;
  int others = 0;
  for (;; path++) {
    if (*path == '.') {
      dots++;
    } else if (*path != '/' && *path != '\0') {
      others++;
    } else {
      if (others > 0 || dots > 2) depth++;
      if (others == 0 && dots == 2 && depth-- == 0) return -1;
      if (*path == '\0') return depth;
      dots = others = 0;
    }
  }
}
