// One version's code, loaded as a shared object that shares no symbol with the other's. It is never unloaded,
// because the fuzzer keeps pointers to its counters.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "harness/protocol/job.h"
#include "harness/runner/guard.h"

namespace equiv::harness {

class Module {
 public:
  using Builder = void (*)(std::byte* place, void* parts, std::size_t count);
  using Lister = std::size_t (*)(const std::byte* place, const std::byte** parts, std::size_t room);

  // The driver's functions for one form, as far as it has them.
  struct Glue {
    Builder build = nullptr;
    Lister list = nullptr;
    std::vector<void*> trampolines;
  };

  // Throws if it cannot be loaded.
  Module(const std::string& path, const Exports& exports, const Contract& contract);

  // Null if the operation has no thunk.
  guard::Entry entry(std::size_t operation) const { return entries_[operation]; }
  std::span<const guard::Entry> requirements(std::size_t operation) const { return requirements_[operation]; }
  const Glue& glue(FormId form) const { return glue_[form]; }
  std::span<const std::span<const std::byte>> variables() const { return variables_; }
  std::span<std::byte* const> globals() const { return globals_; }

  std::byte* base() const { return base_; }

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

  std::byte* base_ = nullptr;  // where it was loaded
  std::vector<guard::Entry> entries_;
  std::vector<std::vector<guard::Entry>> requirements_;
  std::vector<Glue> glue_;
  std::vector<std::byte*> globals_;
  std::vector<std::span<const std::byte>> segments_;
  std::vector<std::span<const std::byte>> variables_;
  std::vector<Snapshot> snapshots_;
};

}  // namespace equiv::harness
