#include "core/system/files.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <vector>

#include "core/model/obstacle.h"

namespace equiv {
namespace {

// Code under test can leave folders that are closed, or that nest deeper than any walk can follow.
void flatten(const fs::path& root) {
  std::error_code ignored;
  std::vector<fs::path> folders{root};
  for (std::size_t next = 0; next < folders.size(); ++next) {
    std::vector<fs::path> inner;
    for (auto entry = fs::directory_iterator(folders[next], ignored); entry != fs::end(entry);
         entry.increment(ignored)) {
      if (fs::is_directory(entry->symlink_status(ignored))) inner.push_back(*entry);
    }
    for (const fs::path& folder : inner) {
      fs::permissions(folder, fs::perms::owner_all, ignored);
      const fs::path lifted = root / (root.filename().string() + std::to_string(folders.size()));
      if (rename(folder.c_str(), lifted.c_str()) == 0) folders.push_back(lifted);
    }
  }
}

}  // namespace

std::optional<std::string> read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    return std::nullopt;
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // opening the file reports it
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream out(path, std::ios::binary);
  out << bytes;
  out.close();
  if (!out) throw_system_error("cannot write " + path.string());
}

void replace_file(const fs::path& path, std::string_view bytes) {
  const ScratchFolder beside(path.parent_path());
  write_file(beside.path() / "draft", bytes);
  fs::rename(beside.path() / "draft", path);
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::error_code ignored;  // mkdtemp reports it
  fs::create_directories(parent, ignored);
  std::string name = fs::absolute(parent / "equiv-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw_system_error("cannot create a folder in " + parent.string());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code failure;
  fs::remove_all(path_, failure);
  if (!failure) return;
  flatten(path_);
  fs::remove_all(path_, failure);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_system_error(const std::string& action) {
  throw SetupError(action + ": " + std::generic_category().message(errno));
}

}  // namespace equiv
