#include <stddef.h>
#include <stdint.h>
#include <string.h>

uint32_t hours_in(uint32_t milliseconds) { return (uint32_t)(milliseconds * UINT64_C(1250999897) >> 52); }

int days_in_month(int month, int is_leap) {
  static const char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (month < 1 || month > 12) return 0;
  return days[month - 1] + (month == 2 && is_leap);
}

size_t count_fields(const char* line) {
  size_t fields = 1;
  for (; (line = strchr(line, ',')) != NULL; line++) fields++;
  return fields;
}
