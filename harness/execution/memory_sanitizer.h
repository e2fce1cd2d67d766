// MemorySanitizer needs fixed parts of the address space to be free. With vm.mmap_rnd_bits=32 they often are not, and
// it then starts again without randomisation, which Docker forbids. Replay goes on without it there.
#pragma once

namespace equiv::harness {

// Whether it starts every time. The answer holds for the whole run, so that both versions get the same checks.
bool can_start_memory_sanitizer();

}  // namespace equiv::harness
