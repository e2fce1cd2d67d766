#include "harness/modules/elf.h"

#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

namespace equiv::harness::elf {
namespace {

using llvm::object::SymbolRef;
using Object = llvm::object::ELF64LEObjectFile;

// Priorities up to this one are kept for the compiler.
constexpr unsigned kLastReservedPriority = 100;

template <class T>
std::optional<T> if_readable(llvm::Expected<T> read) {
  return llvm::expectedToOptional(std::move(read));
}

// Calls visit(name, flags, version) for each dynamic symbol.
template <class Visit>
void for_each_dynamic_symbol(const Object& object, Visit visit) {
  const auto versions = if_readable(object.readDynsymVersions()).value_or(std::vector<llvm::object::VersionEntry>());
  std::size_t index = 0;
  for (const SymbolRef symbol : object.getDynamicSymbolIterators()) {
    const auto name = if_readable(symbol.getName());
    const auto flags = if_readable(symbol.getFlags());
    if (name && flags)
      visit(name->str(), *flags, index < versions.size() ? versions[index] : llvm::object::VersionEntry{});
    ++index;
  }
}

bool is_users_initialiser(llvm::StringRef section) {
  if (!section.consume_front(".init_array") && !section.consume_front(".fini_array")) return false;
  unsigned priority = 0;
  return section.empty() || (!section.drop_front().getAsInteger(10, priority) && priority > kLastReservedPriority);
}

}  // namespace

std::optional<Exports> exports_of(const fs::path& library) {
  const auto file = if_readable(llvm::object::createBinary(library.string()));
  if (!file) return std::nullopt;
  Exports exports;
  if (const auto* archive = llvm::dyn_cast<llvm::object::Archive>(file->getBinary())) {
    for (const auto& symbol : archive->symbols()) exports.symbols.insert(symbol.getName().str());
    return exports;
  }
  const auto* object = llvm::dyn_cast<Object>(file->getBinary());
  if (object == nullptr || object->getELFFile().getHeader().e_type != llvm::ELF::ET_DYN) return std::nullopt;
  exports.is_shared = true;
  for_each_dynamic_symbol(*object, [&](std::string name, std::uint32_t flags, const auto& version) {
    // A version that is not the default is there only for programs that were linked long ago.
    if ((flags & SymbolRef::SF_Undefined) == 0 && (version.Name.empty() || version.IsVerDef))
      exports.symbols.insert(std::move(name));
  });
  return exports;
}

std::set<std::string> unversioned_imports_of(const fs::path& module) {
  std::set<std::string> imports;
  const auto file = if_readable(llvm::object::createBinary(module.string()));
  const auto* object = file ? llvm::dyn_cast<Object>(file->getBinary()) : nullptr;
  if (object == nullptr) return imports;
  for_each_dynamic_symbol(*object, [&](std::string name, std::uint32_t flags, const auto& version) {
    if ((flags & SymbolRef::SF_Undefined) != 0 && (flags & SymbolRef::SF_Weak) == 0 && version.Name.empty())
      imports.insert(std::move(name));
  });
  return imports;
}

std::optional<std::string> without_initialisers(std::string object) {
  const auto file = if_readable(llvm::object::ELF64LEFile::create(object));
  const auto sections = file ? if_readable(file->sections()) : std::nullopt;
  if (!sections) return std::nullopt;
  bool has_any = false;
  for (const auto& section : *sections) {
    if (!is_users_initialiser(if_readable(file->getSectionName(section)).value_or(""))) continue;
    // The headers lie in `object`.
    const_cast<llvm::object::ELF64LE::Shdr&>(section).sh_flags |= llvm::ELF::SHF_EXCLUDE;
    has_any = true;
  }
  return has_any ? std::optional(std::move(object)) : std::nullopt;
}

}  // namespace equiv::harness::elf
