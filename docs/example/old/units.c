#include <stdint.h>
#include <stdio.h>

uint32_t hours_in(uint32_t milliseconds) { return milliseconds / 1000 / 3600; }

int days_in_month(int month, int is_leap) {
  switch (month) {
    case 2: return is_leap ? 29 : 28;
    case 4:
    case 6:
    case 9:
    case 11: return 30;
    default: return month >= 1 && month <= 12 ? 31 : 0;
  }
}

void format_minutes(char text[3], uint8_t minutes) { snprintf(text, 3, "%02d", minutes % 60); }
