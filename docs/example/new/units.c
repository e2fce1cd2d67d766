#include <stdint.h>

uint32_t hours_in(uint32_t milliseconds) { return (uint32_t)(milliseconds * UINT64_C(1250999897) >> 52); }

int days_in_month(int month, int is_leap) {
  static const char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (month < 1 || month > 12) return 0;
  return days[month - 1] + (month == 2 && is_leap);
}

void format_minutes(char text[3], uint8_t minutes) {
  text[0] = (char)('0' + minutes % 60 / 10);
  text[1] = (char)('0' + minutes % 10);
  text[2] = '\0';
}
