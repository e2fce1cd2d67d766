// What a file is, going by its path alone.
#pragma once

#include <optional>

#include "core/model/subject.h"
#include "core/system/files.h"

namespace equiv::probe {

// Foreign is code that equiv does not compile: assembly, a grammar, CUDA, a linker script.
enum class FileKind { Other, Source, Header, Foreign, Build };

// Whose code it is. Only the library's is judged. What is aside, such as vendored code and examples, is compiled where
// the library calls it. A folder of tests never is, since what it defines for the library is a mock.
enum class Owner { Library, Aside, Test };

inline int distance_from_library(Owner owner) { return owner == Owner::Library ? 0 : (owner == Owner::Aside ? 1 : 2); }

FileKind kind_of(const fs::path& path);
inline bool is_code(const fs::path& path) {
  const FileKind kind = kind_of(path);
  return kind == FileKind::Source || kind == FileKind::Header;
}

// Prose, and the settings of git and its hosts, from which no build takes a flag.
bool is_documentation(const fs::path& path);

// A header whose path does not say that it is internal.
bool is_public_header(const fs::path& path);

// Nothing for .h, which both languages use.
std::optional<Language> language_of(const fs::path& path);

// Going by the name of a folder, such as "third_party".
Owner owner_of_folder(const std::string& name);

// One of those aside that holds other projects, rather than examples of this one.
bool is_vendor_folder(const std::string& name);

bool is_named_as_test(const fs::path& path);

// Whether a target, an option or a path is about tests, examples, benchmarks, fuzzers or documents.
bool sounds_auxiliary(std::string_view name);

}  // namespace equiv::probe
