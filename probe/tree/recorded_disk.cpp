#include "probe/tree/recorded_disk.h"

#include <algorithm>

#include <llvm/Support/VirtualFileSystem.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/toolchain.h"

namespace equiv::probe {
namespace {

namespace vfs = llvm::vfs;

// Deep enough that the paths which lead out of it stay apart.
constexpr const char* kRoot = "/recorded/1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/root";

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(path, folder).in2 == folder.end();
}

class SystemFiles : public vfs::ProxyFileSystem {
 public:
  SystemFiles() : ProxyFileSystem(vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    if (!is_system_path(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (!is_system_path(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return kRoot; }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine&) override { return {}; }
};

}  // namespace

bool is_system_path(const fs::path& path) {
  if (!path.is_absolute()) return false;
  static const fs::path clangs_own = fs::weakly_canonical(toolchain::clang()).parent_path().parent_path();
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(path, unreadable);
  return lies_in(real, "/usr") || lies_in(real, clangs_own);
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> recorded_disk(const RecordedFiles& files, const Flags& flags) {
  const auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  const auto disk = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<SystemFiles>());
  disk->pushOverlay(memory);
  for (const auto& [path, text] : files) {
    if (!memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text)))
      throw SetupError("the recorded file " + path + " is in the place of another");
  }
  for (std::size_t i = 1; i < flags.size(); ++i) {
    if (is_listed(flags[i - 1], "-I -isystem -iquote -idirafter") && !is_system_path(flags[i]))
      memory->addFile(flags[i] + "/.folder", 0, llvm::MemoryBuffer::getMemBuffer(""));
  }
  return disk;
}

}  // namespace equiv::probe
