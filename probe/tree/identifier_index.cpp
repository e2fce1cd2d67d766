#include "probe/tree/identifier_index.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "core/system/memo.h"

namespace equiv::probe {
namespace {

std::string file_name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// What every path that the name can mean ends in.
std::string tail_of(const std::string& name) {
  std::string tail = name.find("./") == std::string::npos ? name : fs::path(name).lexically_normal().string();
  while (tail.starts_with("../")) tail.erase(0, 3);
  return tail;
}

// The name can be the longer of the two, when it starts above the root.
bool may_mean(const std::string& tail, const std::string& path) {
  return path == tail || path.ends_with('/' + tail) || tail.ends_with('/' + path);
}

std::vector<FileScan::Word> definitions_in(const FileScan& file_scan) {
  std::vector<FileScan::Word> words = file_scan.words(FileScan::kExported);
  std::erase_if(words, [&](FileScan::Word word) { return !file_scan.has(word, FileScan::kDefining); });
  return words;
}

}  // namespace

IdentifierIndex::IdentifierIndex(const std::vector<const Tree*>& trees, unsigned jobs) : jobs_(jobs) {
  Paths all;
  for (const Tree* tree : trees) all.insert(tree->files().begin(), tree->files().end());
  std::vector<std::string> next;
  std::vector<std::string> rest;
  for (const std::string& path : all) {
    const auto is_compiled = [&](const Tree* tree) {
      return tree->files().contains(path) && tree->is_code(path) && tree->owner_of(path) != Owner::Test;
    };
    (std::ranges::any_of(trees, is_compiled) ? next : rest).push_back(path);
  }
  // Whatever code includes is code too, whatever it is called.
  while (!next.empty()) {
    add(trees, next);
    const auto included = std::ranges::partition(rest, [&](const auto& path) { return includers_of(path).empty(); });
    next.assign(included.begin(), included.end());
    rest.erase(included.begin(), included.end());
  }
  std::multimap<std::string_view, std::size_t> positions;
  for (std::size_t i = 0; i < files_.size(); ++i) positions.emplace(files_[i].path, i);
  for (const File& file : files_) {
    Paths paths = includers_of(file.path);
    paths.insert(file.path);
    if (!is_documentation(file.path)) paths.insert(includers_of_anything_.begin(), includers_of_anything_.end());
    std::vector<std::size_t>& readers = readers_.emplace_back();
    for (const std::string& path : paths) {
      for (auto [one, end] = positions.equal_range(path); one != end; ++one) readers.push_back(one->second);
    }
  }
}

void IdentifierIndex::add(const std::vector<const Tree*>& trees, const std::vector<std::string>& paths) {
  const std::size_t first = files_.size();
  std::map<const Tree*, std::vector<std::string>> to_read;
  for (const std::string& path : paths) {
    const std::string* last_id = nullptr;
    for (const Tree* tree : trees | std::views::reverse) {
      const auto entry = tree->snapshot().entries.find(path);
      if (entry == tree->snapshot().entries.end() || (last_id != nullptr && *last_id == entry->second.id)) continue;
      last_id = &entry->second.id;
      files_.push_back({.path = path, .tree = tree});
      to_read[tree].push_back(path);
    }
  }
  for (const auto& [tree, batch] : to_read) tree->snapshot().prefetch(batch);
  parallel_for(files_.size() - first, jobs_, [&](std::size_t i) {
    File& file = files_[first + i];
    file.kind = file.tree->kind_of(file.path);
    file.owner = file.tree->owner_of(file.path);
    file.inclusions = inclusions_in(file.tree->text(file.path));
  });
  for (std::size_t i = first; i < files_.size(); ++i) {
    for (const Inclusion& inclusion : files_[i].inclusions) {
      if (inclusion.name.empty()) includers_of_anything_.insert(files_[i].path);
      includers_.emplace(file_name_of(inclusion.name), std::pair(tail_of(inclusion.name), i));
    }
  }
}

Paths IdentifierIndex::includers_of(const std::string& file) const {
  Paths includers;
  for (auto [entry, end] = includers_.equal_range(file_name_of(file)); entry != end; ++entry) {
    const auto& [tail, includer] = entry->second;
    if (may_mean(tail, file) && files_[includer].path != file) includers.insert(files_[includer].path);
  }
  return includers;
}

Paths IdentifierIndex::readers_of(Paths files) const {
  if (!std::ranges::all_of(files, [](const std::string& path) { return is_documentation(path); }))
    files.insert(includers_of_anything_.begin(), includers_of_anything_.end());
  for (std::vector pending(files.begin(), files.end()); !pending.empty();) {
    const Paths includers = includers_of(pending.back());
    pending.pop_back();
    std::ranges::copy_if(includers, std::back_inserter(pending),
                         [&](const std::string& path) { return files.insert(path).second; });
  }
  return files;
}

const std::vector<IdentifierIndex::File>& IdentifierIndex::scanned() const {
  std::call_once(is_scanned_, [&] {
    parallel_for(files_.size(), jobs_,
                 [&](std::size_t i) { files_[i].file_scan.emplace(files_[i].tree->text(files_[i].path)); });
  });
  return files_;
}

Paths IdentifierIndex::files_with(std::string_view word, unsigned in_sources, unsigned in_headers) const {
  const FileScan::Word hashed = FileScan::word_of(word);
  Paths paths;
  for (const File& file : scanned()) {
    if (file.file_scan->has(hashed, file.kind == FileKind::Source ? in_sources : in_headers)) paths.insert(file.path);
  }
  return paths;
}

IdentifierIndex::FileSet IdentifierIndex::with_readers(FileSet files) const {
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i]) pending.push_back(i);
  }
  while (!pending.empty()) {
    const std::vector<std::size_t>& readers = readers_[pending.back()];
    pending.pop_back();
    for (const std::size_t reader : readers) {
      if (!files[reader]) pending.push_back(reader);
      files[reader] = true;
    }
  }
  return files;
}

Paths IdentifierIndex::pasters_of(std::string_view word) const {
  const auto readers_where = [&](const auto& is_so) {
    FileSet files;
    for (const File& file : scanned()) files.push_back(is_so(*file.file_scan));
    return with_readers(std::move(files));
  };
  if (!may_paste_) {
    may_paste_ = readers_where(std::mem_fn(&FileScan::pastes));
    for (const File& file : std::ranges::count(*may_paste_, true) > 0 ? std::span(files_) : std::span<const File>())
      std::ranges::copy(file.file_scan->words(FileScan::kAnyRole), std::inserter(all_words_, all_words_.end()));
  }
  if (word.empty()) return {};
  // For each length, the files that see a macro that pastes, and a run of words that spells that much of it.
  std::vector<FileSet> spellers(word.size() + 1);
  for (std::size_t start = 0; start < word.size(); ++start) {
    const FileSet& so_far = start == 0 ? *may_paste_ : spellers[start];
    for (std::size_t end = start + 1; end <= word.size() && !so_far.empty(); ++end) {
      const FileScan::Word piece = FileScan::word_of(word.substr(start, end - start));
      if (end - start == word.size() || !all_words_.contains(piece)) continue;
      const FileSet& seers = memoised(seers_, piece, [&] {
        return readers_where([&](const FileScan& scan) { return scan.has(piece, FileScan::kAnyRole); });
      });
      spellers[end].resize(files_.size());
      for (std::size_t i = 0; i < files_.size(); ++i) {
        if (so_far[i] && seers[i]) spellers[end][i] = true;
      }
    }
  }
  Paths pasters;
  for (std::size_t i = 0; i < spellers.back().size(); ++i) {
    if (spellers.back()[i]) pasters.insert(files_[i].path);
  }
  return pasters;
}

Paths IdentifierIndex::find_servers() const {
  const auto group_of = [](const File& file) {
    const std::string folder = file.tree->folder_aside(file.path);
    return folder.empty() ? file.path : folder;
  };
  const auto is_wanted = [&](FileScan::Word word) {
    return word != FileScan::word_of("main") && std::ranges::any_of(files_, [&](const File& file) {
             return file.owner == Owner::Library && file.file_scan->has(word, FileScan::kAnyRole);
           });
  };
  Paths groups;
  for (const File& file : scanned()) {
    if (file.owner != Owner::Aside || groups.contains(group_of(file))) continue;
    const auto is_library = [&](const std::string& path) { return file.tree->owner_of(path) == Owner::Library; };
    if (std::ranges::any_of(includers_of(file.path), is_library) ||
        std::ranges::any_of(file.file_scan->words(FileScan::kExported), is_wanted))
      groups.insert(group_of(file));
  }
  Paths servers;
  for (const File& file : files_) {
    if (file.owner == Owner::Aside && groups.contains(group_of(file))) servers.insert(file.path);
  }
  return servers;
}

Paths IdentifierIndex::implementers_of_public_headers() const {
  const auto is_candidate = [](const File& file) {
    return file.owner == Owner::Aside && file.kind == FileKind::Source;
  };
  if (std::ranges::none_of(files_, is_candidate)) return {};
  std::unordered_set<FileScan::Word> wanted;
  for (const File& file : scanned()) {
    if (file.owner == Owner::Library && is_public_header(file.path))
      std::ranges::copy(file.file_scan->words(FileScan::kDeclared), std::inserter(wanted, wanted.end()));
  }
  for (const File& file : files_) {
    if (file.owner != Owner::Library) continue;
    for (const FileScan::Word word : definitions_in(*file.file_scan)) wanted.erase(word);
  }
  Paths implementers;
  for (const File& file : files_) {
    if (is_candidate(file) &&
        std::ranges::any_of(definitions_in(*file.file_scan), [&](auto word) { return wanted.contains(word); }))
      implementers.insert(file.path);
  }
  return implementers;
}

bool IdentifierIndex::implements(const Paths& sources, const Paths& headers) const {
  std::unordered_set<FileScan::Word> declared;
  for (const File& file : scanned()) {
    if (headers.contains(file.path))
      std::ranges::copy(file.file_scan->words(FileScan::kDeclared), std::inserter(declared, declared.end()));
  }
  return std::ranges::any_of(files_, [&](const File& file) {
    return sources.contains(file.path) &&
           std::ranges::any_of(definitions_in(*file.file_scan), [&](auto word) { return declared.contains(word); });
  });
}

bool IdentifierIndex::may_serve_library(const std::string& source) const {
  if (!servers_) servers_ = find_servers();
  return servers_->contains(source);
}

}  // namespace equiv::probe
