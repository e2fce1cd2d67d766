// Whole files and temporary folders. A failure to write throws, with the path and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace equiv {

namespace fs = std::filesystem;

// Nothing unless `path` is a regular file that can be read.
std::optional<std::string> read_file(const fs::path& path);

// Creates the folders above it too.
void write_file(const fs::path& path, std::string_view bytes);

// A reader sees either the whole of it or what was there before.
void replace_file(const fs::path& path, std::string_view bytes);

// A new folder, removed with all that it holds when this goes.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// Throws a SetupError that joins `action` and the text of errno.
[[noreturn]] void throw_system_error(const std::string& action);

}  // namespace equiv
