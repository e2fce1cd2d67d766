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

// Foreign is code that equiv does not compile: assembly, a grammar, CUDA.
enum class FileKind { Other, Source, Header, Foreign, Build };

// Whose code it is. Only the library's is judged. What is aside, such as vendored code and examples, is compiled where
// the library calls it. A folder of tests never is, since what it defines for the library is a mock.
enum class Owner { Library, Aside, Test };

FileKind kind_of(const fs::path& path);
inline bool is_code(const fs::path& path) {
  return kind_of(path) == FileKind::Source || kind_of(path) == FileKind::Header;
}

// A header whose path does not say that it is internal.
bool is_public_header(const fs::path& path);

// Nothing for .h, which both languages use.
std::optional<Language> language_of(const fs::path& path);

class Tree {
 public:
  // All the files under a folder, or one file on its own.
  explicit Tree(const fs::path& place);

  const fs::path& root() const { return root_; }
  const std::set<std::string>& files() const { return files_; }  // relative to the root
  bool is_single_file() const { return is_single_file_; }

  // A file that is given on its own is the library.
  Owner owner_of(const fs::path& path) const;

  // Both are empty for a file that is not there.
  std::string text(const std::string& path) const { return read_file(root_ / path).value_or(""); }
  const std::string& digest(const std::string& path) const;

 private:
  bool is_single_file_;
  fs::path root_;
  std::set<std::string> files_;
  mutable Once<std::string> digests_;
  mutable Once<Owner> owners_;
};

}  // namespace equiv::probe
