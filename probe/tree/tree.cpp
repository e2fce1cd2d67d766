#include "probe/tree/tree.h"

#include <fnmatch.h>

#include <algorithm>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "probe/tree/file_scan.h"
#include "probe/tree/gitmodules.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kSignsOfTest =
    "LLVMFuzzerTestOneInput BENCHMARK RUN_TEST START_TEST TEST TEST_CASE TEST_F TEST_P";

constexpr std::string_view kFrameworks = "catch cmocka criterion doctest gmock gtest unittest unity";

bool fits_any(const std::vector<std::string>& patterns, const std::string& path) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
  });
}

}  // namespace

Tree::Tree(Snapshot snapshot, const fs::path& place, FilePatterns patterns)
    : is_single_file_(!place.empty() && !fs::is_directory(place)),
      snapshot_(std::move(snapshot)),
      patterns_(std::move(patterns)) {
  root_ = fs::canonical(place.empty() ? scratch_.emplace().path()
                                      : (is_single_file_ ? fs::absolute(place).parent_path() : place));
  for (const auto& [path, entry] : snapshot_.entries) {
    files_.emplace_hint(files_.end(), path);
    for (const std::string_view sign : {"/CMakeCache.txt", "/meson-private/coredata.dat"}) {
      if (path.ends_with(sign)) special_folders_[path.substr(0, path.size() - sign.size())] = Owner::Test;
    }
  }
  if (!files_.contains(".gitmodules")) return;
  for (const auto& [folder, name] : submodule_names(text(".gitmodules"))) special_folders_[folder] = Owner::Aside;
}

bool Tree::has_file(const fs::path& path) const {
  std::error_code unreadable;
  if (!scratch_ || path.is_absolute()) return fs::is_regular_file(root_ / path, unreadable);
  return files_.contains(path.lexically_normal());
}

bool Tree::has_folder(const fs::path& path) const {
  std::error_code unreadable;
  if (!scratch_ || path.is_absolute()) return fs::is_directory(root_ / path, unreadable);
  const std::string prefix = (path / "").lexically_normal();
  const auto first = files_.lower_bound(prefix);
  return prefix.empty() || prefix == "." || (first != files_.end() && first->starts_with(prefix));
}

void Tree::expose(const fs::path& path) const {
  if (!scratch_ || path.is_absolute() || path.empty()) return;
  exposed_.get(path, [&] {
    // The way to "src/../lib.h" leads through src.
    expose(path.parent_path());
    const fs::path normal = path.lexically_normal();
    if (normal.string() != path.string()) {
      expose(normal);
    } else if (const auto entry = snapshot_.entries.find(path); entry == snapshot_.entries.end()) {
      if (has_folder(path)) fs::create_directories(root_ / path);
    } else if (const std::string& original = entry->second.original; original.empty()) {
      write_file(root_ / path, text(path));
    } else {
      // It must be the same file for `#pragma once`.
      expose(original);
      fs::create_hard_link(root_ / original, root_ / path);
    }
    return true;
  });
}

FileKind Tree::kind_of(const std::string& path) const {
  return patterns_.sources.contains(path) ? FileKind::Source : probe::kind_of(path);
}

bool Tree::reads_as_test(const std::string& path) const {
  return mentions(text(path), "main") || uses_test_framework(path);
}

bool Tree::uses_test_framework(const std::string& path) const {
  const auto is_framework = [](const Inclusion& inclusion) {
    const std::vector<std::string> words = words_of(inclusion.name);
    return !words.empty() && is_listed(words.front(), kFrameworks);
  };
  const auto is_there = [&](std::string_view sign) { return mentions(text(path), sign); };
  return uses_test_framework_.get(path, [&] {
    return std::ranges::any_of(split(kSignsOfTest, ' '), is_there) ||
           std::ranges::any_of(inclusions_in(text(path)), is_framework);
  });
}

Owner Tree::owner_of(const fs::path& path) const {
  if (is_single_file_) return Owner::Library;
  return owners_.get(path, [&] {
    const Owner owner = owner_of_folders(path);
    if (owner != Owner::Library || is_included_by_user(path) || patterns_.in_library.contains(path)) return owner;
    if (patterns_.in_tests.contains(path)) return Owner::Aside;
    // hit_test.c and test_bit.c may well be the library's own.
    return is_code(path) && is_named_as_test(path) && reads_as_test(path) ? Owner::Aside : owner;
  });
}

Owner Tree::owner_of_folders(const fs::path& path) const {
  const bool is_excluded = is_excluded_by_user(path);
  if (!is_excluded && is_included_by_user(path)) return Owner::Library;

  if (patterns_.in_library.contains(path)) return is_excluded ? Owner::Aside : Owner::Library;
  const std::string folder = path.native().substr(0, path.native().rfind('/') + 1);
  const Owner by_folders = folder_owners_.get(folder, [&] {
    Owner owner = Owner::Library;
    for (fs::path outer = path.parent_path(); outer.has_filename(); outer = outer.parent_path())
      owner = std::ranges::max(owner, owner_of_one_folder(outer), {}, distance_from_library);
    return owner;
  });
  return is_excluded && by_folders == Owner::Library ? Owner::Aside : by_folders;
}

Owner Tree::owner_of_one_folder(const fs::path& folder) const {
  if (const auto special = special_folders_.find(folder); special != special_folders_.end()) return special->second;
  const Owner owner = owner_of_folder(folder.filename());
  if (owner == Owner::Library || is_vendor_folder(folder.filename())) return owner;
  // What follows include/ is the library's name, whatever that is.
  return folder.parent_path().filename() == "include" ? Owner::Library : owner;
}

bool Tree::is_for_trying_out(const fs::path& path) const {
  if (owner_of(path) == Owner::Library) return false;
  const fs::path folder = folder_aside(path);
  return !is_vendor_folder(folder.filename()) && !special_folders_.contains(folder);
}

bool Tree::is_second_name(const std::string& path) const {
  const auto entry = snapshot_.entries.find(path);
  if (entry == snapshot_.entries.end() || entry->second.original.empty()) return false;
  return kind_of(entry->second.original) == kind_of(path) &&
         distance_from_library(owner_of(entry->second.original)) <= distance_from_library(owner_of(path));
}

bool Tree::is_included_by_user(const std::string& path) const { return fits_any(patterns_.include, path); }

bool Tree::is_excluded_by_user(const std::string& path) const { return fits_any(patterns_.exclude, path); }

bool Tree::is_public_by_user(const std::string& path) const { return fits_any(patterns_.public_headers, path); }

std::string Tree::folder_aside(const fs::path& path) const {
  fs::path folder;
  for (const fs::path& part : path.parent_path()) {
    folder /= part;
    if (owner_of_folders(folder / "") != Owner::Library) return folder;
  }
  return {};
}

const std::string& Tree::text(const std::string& path) const {
  return texts_.get(path, [&]() -> std::string {
    if (!files_.contains(path)) return has_file(path) ? read_file(root_ / path).value_or("") : "";
    try {
      return snapshot_.read(path);
    } catch (const SetupError&) {
      if (owner_of_folders(path) == Owner::Library) throw;
      return "#error this file is missing from the repository\n";
    }
  });
}

const std::string& Tree::digest(const std::string& path) const {
  return digests_.get(path, [&] { return has_file(path) ? digest_of(text(path)) : std::string(); });
}

std::set<std::string> changed_paths(const Both<const Tree*>& trees) {
  std::set<std::string> changed;
  for (const Side side : kSides) {
    const auto& others = trees[other(side)]->snapshot().entries;
    auto partner = others.begin();
    for (const auto& [path, entry] : trees[side]->snapshot().entries) {
      while (partner != others.end() && partner->first < path) ++partner;
      if (partner == others.end() || partner->first != path || partner->second.id != entry.id) changed.insert(path);
    }
  }
  return changed;
}

}  // namespace equiv::probe
