#include "core/system/files.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/model/obstacle.h"

namespace equiv {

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
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_system_error(const std::string& action) {
  throw SetupError(action + ": " + std::generic_category().message(errno));
}

}  // namespace equiv
