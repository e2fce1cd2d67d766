#include <stddef.h>
#include <stdint.h>

size_t count_records(const uint8_t* data, size_t size) {
  size_t records = 0;
  for (; size >= 2 && data[0] == 0x7e; records++) {
    const size_t length = 2U + data[1];
    if (length > size) break;
    data += length;
    size -= length;
  }
  return records;
}
