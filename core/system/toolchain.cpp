#include "core/system/toolchain.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/stat.h>

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Program.h>

namespace equiv::toolchain {
namespace {

constexpr const char* kThisProgram = "/proc/self/exe";

}  // namespace

std::string_view equiv_version() { return EQUIV_VERSION; }
std::string_view clang_version() { return LLVM_VERSION_STRING; }
fs::path clang() { return EQUIV_CLANG; }

fs::path helper(std::string_view name) {
  return fs::read_symlink(kThisProgram).parent_path().parent_path() / "libexec/equiv" / name;
}

std::optional<fs::path> find_program(std::string_view name) {
  const auto found = llvm::sys::findProgramByName(name);
  return found ? std::optional<fs::path>(*found) : std::nullopt;
}

bool is_in_c_library(const std::string& symbol) {
  static void* const library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr && dlsym(library, symbol.c_str()) != nullptr;
}

const std::string& identity() {
  static const std::string identity = stamp_of(kThisProgram) + ' ' + stamp_of(clang());
  return identity;
}

std::string stamp_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return {};
  return fmt::format("{}@{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace equiv::toolchain
