// One version's code, loaded as a shared object that shares no symbol with the other's. It is never unloaded,
// because the fuzzer keeps pointers to its counters.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "harness/runner/guard.h"

namespace equiv::harness {

class Module {
 public:
  // Throws if it cannot be loaded.
  Module(const std::string& path, std::size_t global_count);

  guard::Entry entry() const { return entry_; }
  std::span<std::byte* const> globals() const { return globals_; }

  // Puts its variables back as they were when it had just been loaded.
  void restore() const;

  // How many bytes of its image there are from the address on; 0 if the address is elsewhere.
  std::size_t readable(const std::byte* address) const;

 private:
  struct Snapshot {
    std::byte* address;
    std::vector<std::byte> bytes;
  };

  void read_segments();

  guard::Entry entry_ = nullptr;
  std::vector<std::byte*> globals_;
  std::vector<std::span<const std::byte>> segments_;
  std::vector<Snapshot> variables_;
};

}  // namespace equiv::harness
