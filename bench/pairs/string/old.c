int parse_port(const char* text) {
  int port = 0;
  if (*text == '\0') return -1;
  for (int i = 0; text[i] != '\0'; i++) {
    if (text[i] < '0' || text[i] > '9') return -1;
    port = port * 10 + (text[i] - '0');
    if (port > 65535) return -2;
  }
  return port;
}
