#include <stddef.h>
#include <stdint.h>

size_t count_records(const uint8_t* data, size_t size) {
  size_t records = 0;
  size_t at = 0;
  while (at + 2 <= size && data[at] == 0x7e && at + 2 + data[at + 1] <= size) {
    at += 2 + data[at + 1];
    records++;
  }
  return records;
}
