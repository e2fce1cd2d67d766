#include "probe/build/names.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::probe {

std::optional<Language> source_language(const fs::path& file) {
  return kind_of(file) == FileKind::Source ? language_of(file) : std::nullopt;
}

bool is_compiler_input(const fs::path& file) {
  return is_code(file) || is_listed(file.extension().native(), ".def .tbl");
}

std::string library_name(const fs::path& file) {
  const std::string name = file.filename();
  if (!name.starts_with("lib")) return {};
  if (name.ends_with(".a") || name.ends_with(".la")) return file.stem().string().substr(3);
  const std::size_t end = name.find(".so");
  return end == std::string::npos ? "" : name.substr(3, end - 3);
}

bool is_build_folder(const fs::path& name) {
  return is_listed(name.native(),
                   "build build-* build_* build.* builddir* builds Build _build* .build out cmake-build*");
}

std::optional<fs::path> find_build_file(const Snapshot& files, std::string_view name, const fs::path& home) {
  const auto has = [&](const fs::path& file) { return files.entries.contains(file); };
  if (fs::path file = (home / name).lexically_normal(); has(file)) return file;
  if (!home.empty() || std::ranges::any_of(split("CMakeLists.txt meson.build GNUmakefile makefile Makefile", ' '), has))
    return std::nullopt;
  std::map<fs::path, std::size_t> sources;  // below each folder, outer ones first
  for (const auto& [path, entry] : files.entries) {
    const auto is_aside = [](const fs::path& folder) { return owner_of_folder(folder) != Owner::Library; };
    if (!source_language(path) || std::ranges::any_of(fs::path(path).parent_path(), is_aside)) continue;
    for (fs::path folder = path; folder.has_relative_path();) ++sources[folder = folder.parent_path()];
  }
  for (const auto& [folder, count] : sources) {
    if (2 * count > sources.begin()->second && has(folder / name)) return folder / name;
  }
  for (const std::string_view folder : split("cmake build/cmake build/meson src source lib c cpp build", ' ')) {
    if (fs::path file = fs::path(folder) / name; has(file)) return file;
  }
  return std::nullopt;
}

}  // namespace equiv::probe
