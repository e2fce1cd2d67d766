#include "harness/runner/module.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <algorithm>
#include <stdexcept>

#include "harness/runner/sanitizers.h"
#include "harness/runner/streams.h"

namespace equiv::harness {
namespace {

void* find(void* library, const std::string& symbol) {
  void* address = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

}  // namespace

void copy_unchecked(void* to, const void* from, std::size_t size) {
  using Copy = void* (*)(void*, const void*, std::size_t);
  static const auto kCopy = reinterpret_cast<Copy>(find(dlopen(LIBC_SO, RTLD_NOW), "memmove"));
  kCopy(to, from, size);
}

Module::Module(const std::string& path, const Exports& exports, const Contract& contract)
    : requirements_(exports.operations.size()), glue_(contract.forms.size()) {
  void* library = [&] {
    const guard::Scope initialisers(guard::Code::Modules);
    return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  }();
  find(library, exports.operations.front());
  const auto optional = [&](const std::string& symbol) {
    return symbol.empty() ? nullptr : dlsym(library, symbol.c_str());
  };
  for (const std::string& thunk : exports.operations)
    entries_.push_back(reinterpret_cast<guard::Entry>(optional(thunk)));
  for (const auto& [operation, checks] : exports.requirements) {
    for (const std::string& check : checks)
      requirements_[operation].push_back(reinterpret_cast<guard::Entry>(find(library, check)));
  }
  for (const auto& [form, name] : exports.forms) {
    Glue& glue = glue_[form];
    glue.build = reinterpret_cast<Builder>(optional(builder_symbol(name)));
    glue.list = reinterpret_cast<Lister>(optional(lister_symbol(name)));
    while (void* trampoline = optional(trampoline_symbol(name, glue.trampolines.size())))
      glue.trampolines.push_back(trampoline);
  }
  for (std::size_t i = 0; i < contract.globals.size(); ++i)
    globals_.push_back(contract.globals[i].symbol.empty() ? Streams::place_of_standard_input()
                                                          : static_cast<std::byte*>(find(library, global_symbol(i))));
  read_segments();
}

void Module::read_segments() {
  Dl_info loaded{};
  if (dladdr(reinterpret_cast<void*>(entries_.front()), &loaded) == 0)
    throw std::runtime_error("a module has no segments");
  std::byte* base = base_ = static_cast<std::byte*>(loaded.dli_fbase);
  const auto* file = reinterpret_cast<const ElfW(Ehdr)*>(base);
  const std::span headers(reinterpret_cast<const ElfW(Phdr)*>(base + file->e_phoff), file->e_phnum);
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type != PT_LOAD) continue;
    segments_.emplace_back(base + header.p_vaddr, header.p_memsz);
    // LLD gives what is read-only after relocation a segment of its own.
    const auto protects_it = [&](const ElfW(Phdr) & other) {
      return other.p_type == PT_GNU_RELRO && other.p_vaddr == header.p_vaddr;
    };
    if ((header.p_flags & PF_W) == 0 || std::ranges::any_of(headers, protects_it)) continue;
    variables_.emplace_back(base + header.p_vaddr, header.p_memsz);
    Snapshot& snapshot =
        snapshots_.emplace_back(Snapshot{base + header.p_vaddr, std::vector<std::byte>(header.p_memsz)});
    copy_unchecked(snapshot.bytes.data(), snapshot.address, header.p_memsz);
  }
}

void Module::restore() const {
  for (const auto& [address, bytes] : snapshots_) copy_unchecked(address, bytes.data(), bytes.size());
}

std::size_t Module::readable(const std::byte* address) const {
  for (const std::span<const std::byte> segment : segments_) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(segment.data());
    if (offset < segment.size()) return segment.size() - offset;
  }
  return 0;
}

}  // namespace equiv::harness
