#include "probe/concordance.h"

#include <algorithm>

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

}  // namespace

Concordance::Concordance(const std::vector<const Tree*>& trees, unsigned jobs) : jobs_(jobs) {
  Paths all;
  for (const Tree* tree : trees) all.insert(tree->files().begin(), tree->files().end());
  std::vector<std::string> next;
  std::vector<std::string> rest;
  for (const std::string& path : all) {
    const bool is_compiled = is_code(path) && trees.back()->owner_of(path) != Owner::Test;
    (is_compiled ? next : rest).push_back(path);
  }
  // Whatever code includes is code too, whatever it is called.
  while (!next.empty()) {
    add(trees, next);
    const auto included = std::ranges::partition(rest, [&](const auto& path) { return includers_of(path).empty(); });
    next.assign(included.begin(), included.end());
    rest.erase(included.begin(), included.end());
  }
}

void Concordance::add(const std::vector<const Tree*>& trees, const std::vector<std::string>& paths) {
  const std::size_t first = files_.size();
  std::map<const Tree*, std::vector<std::string>> to_read;
  for (const std::string& path : paths) {
    const std::string* last_id = nullptr;
    for (auto tree = trees.rbegin(); tree != trees.rend(); ++tree) {
      const auto entry = (*tree)->snapshot().entries.find(path);
      if (entry == (*tree)->snapshot().entries.end() || (last_id != nullptr && *last_id == entry->second.id)) continue;
      last_id = &entry->second.id;
      files_.push_back({.path = path, .tree = *tree});
      to_read[*tree].push_back(path);
    }
  }
  for (const auto& [tree, batch] : to_read) tree->snapshot().prefetch(batch);
  parallel_for(files_.size() - first, jobs_, [&](std::size_t i) {
    File& file = files_[first + i];
    file.kind = kind_of(file.path);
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

Paths Concordance::includers_of(const std::string& file) const {
  Paths includers;
  for (auto [entry, end] = includers_.equal_range(file_name_of(file)); entry != end; ++entry) {
    const auto& [tail, includer] = entry->second;
    if (may_mean(tail, file) && files_[includer].path != file) includers.insert(files_[includer].path);
  }
  return includers;
}

Paths Concordance::readers_of(Paths files) const {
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

const std::vector<Concordance::File>& Concordance::outlined() const {
  std::call_once(is_outlined_, [&] {
    parallel_for(files_.size(), jobs_,
                 [&](std::size_t i) { files_[i].outline.emplace(files_[i].tree->text(files_[i].path)); });
  });
  return files_;
}

Paths Concordance::files_with(std::string_view word, unsigned in_sources, unsigned in_headers) const {
  const Outline::Word hashed = Outline::word_of(word);
  Paths paths;
  for (const File& file : outlined()) {
    if (file.outline->has(hashed, file.kind == FileKind::Source ? in_sources : in_headers)) paths.insert(file.path);
  }
  return paths;
}

bool Concordance::may_be_pasted(std::string_view word) const {
  if (!pasteable_words_) {
    pasteable_words_.emplace();
    if (std::ranges::any_of(outlined(), [](const File& file) { return file.outline->pastes(); })) {
      for (const File& file : files_) {
        const std::vector<Outline::Word> words = file.outline->words(Outline::kAnyRole);
        pasteable_words_->insert(words.begin(), words.end());
      }
    }
  }
  // can_make[n] says whether the first n characters are a run of whole words.
  std::vector<bool> can_make(word.size() + 1);
  can_make[0] = true;
  for (std::size_t start = 0; start < word.size(); ++start) {
    for (std::size_t length = 1; can_make[start] && start + length <= word.size() && length < word.size(); ++length) {
      if (pasteable_words_->contains(Outline::word_of(word.substr(start, length)))) can_make[start + length] = true;
    }
  }
  return can_make.back();
}

// Those that the library declares and does not define.
std::unordered_set<Outline::Word> Concordance::wanted_words() const {
  std::unordered_set<Outline::Word> wanted;
  for (const Outline::Role role : {Outline::kDeclared, Outline::kDefining}) {
    for (const File& file : outlined()) {
      if (file.owner != Owner::Library) continue;
      for (const Outline::Word word : file.outline->words(role)) {
        if (role == Outline::kDeclared) wanted.insert(word);
        if (role == Outline::kDefining) wanted.erase(word);
      }
    }
  }
  return wanted;
}

Paths Concordance::find_servers() const {
  const std::unordered_set<Outline::Word> wanted = wanted_words();
  const auto group_of = [](const File& file) {
    const std::string folder = file.tree->folder_aside(file.path);
    return folder.empty() ? file.path : folder;
  };
  Paths groups;
  for (const File& file : files_) {
    const auto is_library = [&](const std::string& path) { return file.tree->owner_of(path) == Owner::Library; };
    const auto is_wanted = [&](Outline::Word word) { return wanted.contains(word); };
    if (file.owner == Owner::Aside && (std::ranges::any_of(includers_of(file.path), is_library) ||
                                       std::ranges::any_of(file.outline->words(Outline::kDefining), is_wanted)))
      groups.insert(group_of(file));
  }
  Paths servers;
  for (const File& file : files_) {
    if (file.owner == Owner::Aside && groups.contains(group_of(file))) servers.insert(file.path);
  }
  return servers;
}

bool Concordance::may_serve_library(const std::string& source) const {
  if (!servers_) servers_ = find_servers();
  return servers_->contains(source);
}

}  // namespace equiv::probe
