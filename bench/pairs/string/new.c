int parse_port(const char* text) {
  int port = 0;
  do {
    const unsigned digit = (unsigned)*text - '0';
    if (digit > 9) return -1;
    port = port * 10 + (int)digit;
  } while (port <= 65535 && *++text);
  return port > 65535 ? -2 : port;
}
