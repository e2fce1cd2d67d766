// One version of a project's files on disk, and what each file is, going by its path.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/model/subject.h"
#include "core/system/files.h"
#include "core/system/parallel.h"

namespace equiv::probe {

enum class FileKind { Other, Source, Header, Assembly, Build };

// Whose code it is. Only the library's is judged; vendored code is compiled where the library calls it.
enum class Owner { Library, Vendor, Test };

FileKind kind_of(const fs::path& path);
inline bool is_code(const fs::path& path) {
  return kind_of(path) == FileKind::Source || kind_of(path) == FileKind::Header;
}

// Nothing for .h, which both languages use.
std::optional<Language> language_of(const fs::path& path);

class Tree {
 public:
  // All the files under a folder, or one file on its own.
  explicit Tree(const fs::path& place);

  const fs::path& root() const { return root_; }
  const std::set<std::string>& files() const { return files_; }  // relative to the root
  bool is_single_file() const { return is_single_file_; }

  // Examples, benchmarks and fuzzers count as tests. A file that is given on its own is the library.
  Owner owner_of(const fs::path& path) const;

  // Both are empty for a file that is not there.
  std::string text(const std::string& path) const { return read_file(root_ / path).value_or(""); }
  const std::string& digest(const std::string& path) const;

 private:
  bool is_single_file_;
  fs::path root_;
  std::set<std::string> files_;
  mutable Once<std::string> digests_;
};

}  // namespace equiv::probe
