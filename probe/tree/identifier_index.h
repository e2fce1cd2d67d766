// Which files include a file, and which contain an identifier, over all the versions that are compared. It works on
// file scans (file_scan.h), so each answer may hold too many files, but never too few.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "probe/tree/file_scan.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

using Paths = std::set<std::string>;

// Tests are left out, except those that other code includes. Not for use from several threads.
class IdentifierIndex {
 public:
  // The trees must outlive it.
  IdentifierIndex(const std::vector<const Tree*>& trees, unsigned jobs);

  // The files themselves, and all that include one of them, however indirectly. An #include is taken to mean every
  // file whose path ends in its name, so no flags are needed.
  Paths readers_of(Paths files) const;
  // Those that include it directly, and by name.
  Paths includers_of(const std::string& file) const;

  // Scans every file now, rather than when a word is first asked for.
  void prepare() const { scanned(); }

  // Those in which the word has one of the roles: `in_sources` for source files, `in_headers` for any other.
  Paths files_with(std::string_view word, unsigned in_sources, unsigned in_headers) const;
  Paths files_with(std::string_view word) const { return files_with(word, FileScan::kAnyRole, FileScan::kAnyRole); }

  // The files in which a macro could put the word together from others, so that they name it without having it.
  Paths pasters_of(std::string_view word) const;

  // Whether the library may call into a source that is not its own: it includes a header from the same folder, or
  // names something that the folder defines.
  bool may_serve_library(const std::string& source) const;

  // The sources aside that define what a public header of the library declares, and no file of the library defines.
  Paths implementers_of_public_headers() const;

  // Whether one of the sources defines something that one of the headers declares.
  bool implements(const Paths& sources, const Paths& headers) const;

 private:
  struct File {
    std::string path;
    const Tree* tree = nullptr;
    FileKind kind = FileKind::Other;
    Owner owner = Owner::Library;
    std::vector<Inclusion> inclusions;
    mutable std::optional<FileScan> file_scan;
  };

  void add(const std::vector<const Tree*>& trees, const std::vector<std::string>& paths);
  const std::vector<File>& scanned() const;

  using FileSet = std::vector<bool>;  // by position in files_

  FileSet with_readers(FileSet files) const;
  Paths find_servers() const;

  unsigned jobs_;
  std::vector<File> files_;  // a file that differs between versions is here once for each
  std::multimap<std::string, std::pair<std::string, std::size_t>> includers_;  // by file name: the name, and the file
  Paths includers_of_anything_;
  mutable std::optional<Paths> servers_;
  mutable std::once_flag is_scanned_;
  std::vector<std::vector<std::size_t>> readers_;  // of each file: its direct includers, and its other versions
  mutable std::optional<FileSet> may_paste_;
  mutable std::unordered_set<FileScan::Word> all_words_;       // only if any file may paste
  mutable std::unordered_map<FileScan::Word, FileSet> seers_;  // the files that have a word, or read one that does
};

}  // namespace equiv::probe
