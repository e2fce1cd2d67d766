#include "gate/git/repository.h"

#include <algorithm>

#include <fmt/format.h>
#include <git2.h>

#include "core/model/obstacle.h"

namespace equiv::gate {
namespace {

// An untracked file larger than this is a download or a build product, not a source.
constexpr std::uintmax_t kLargestUntracked = 16 << 20;

void check(int status, const std::string& failure) {
  if (status >= 0) return;
  const git_error* error = git_error_last();
  throw SetupError(error != nullptr ? failure + ": " + error->message : failure);
}

// Calls one of libgit2's constructors, and owns what it makes.
template <class T, class Make, class... Arguments>
std::unique_ptr<T, void (*)(T*)> make(void (*release)(T*), const std::string& failure, Make constructor,
                                      Arguments... arguments) {
  T* made = nullptr;
  check(constructor(&made, arguments...), failure);
  return {made, release};
}

git_oid id_from(const std::string& hex) {
  git_oid id{};
  check(git_oid_fromstr(&id, hex.c_str()), "not an object id");
  return id;
}

std::string hex_of(const git_oid& id) { return git_oid_tostr_s(&id); }

bool stays_inside(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.is_relative() && !normal.empty() && *normal.begin() != "..";
}

// Fills a folder. No path that a repository holds, however odd, leads it to write anywhere else.
class Copier {
 public:
  Copier(git_repository* repository, fs::path folder) : repository_(repository), folder_(std::move(folder)) {
    fs::create_directories(folder_);
  }

  void add_object(const std::string& path, const git_oid& id, std::uint32_t mode) {
    if (mode == GIT_FILEMODE_COMMIT) {
      submodules_[path] = hex_of(id);
      return;
    }
    const auto blob = make(git_blob_free, "cannot read " + path, git_blob_lookup, repository_, &id);
    const std::string_view bytes(static_cast<const char*>(git_blob_rawcontent(blob.get())),
                                 git_blob_rawsize(blob.get()));
    if (mode == GIT_FILEMODE_LINK) {
      links_[path] = bytes;
    } else {
      add_bytes(path, bytes);
    }
  }

  void add_tree(const std::string& prefix, const git_oid& id) {
    const auto tree = make(git_tree_free, "cannot read a tree", git_tree_lookup, repository_, &id);
    for (std::size_t i = 0; i < git_tree_entrycount(tree.get()); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(tree.get(), i);
      const std::string path = prefix + git_tree_entry_name(entry);
      if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) {
        add_tree(path + '/', *git_tree_entry_id(entry));
      } else {
        add_object(path, *git_tree_entry_id(entry), git_tree_entry_filemode(entry));
      }
    }
  }

  void add_from_disk(const std::string& path) {
    const fs::path source = git_repository_workdir(repository_) / fs::path(path);
    if (fs::is_symlink(source)) {
      links_[path] = fs::read_symlink(source);
    } else if (fs::is_regular_file(source)) {
      const std::optional<std::string> bytes = read_file(source);
      if (!bytes) throw_system_error("cannot read " + source.string());
      add_bytes(path, *bytes);
    }
  }

  void note_if_submodule_is_dirty(const std::string& path) {
    constexpr unsigned kDirty =
        GIT_SUBMODULE_STATUS_WD_MODIFIED | GIT_SUBMODULE_STATUS_WD_INDEX_MODIFIED | GIT_SUBMODULE_STATUS_WD_WD_MODIFIED;
    unsigned status = 0;
    const bool is_known = git_submodule_status(&status, repository_, path.c_str(), GIT_SUBMODULE_IGNORE_UNTRACKED) == 0;
    if (is_known && (status & kDirty) != 0) submodules_[path] += " with changes";
  }

  // Links come last, so that no file is written through one.
  Submodules finish() && {
    for (const auto& [path, target] : links_) {
      const fs::path parent = fs::path(path).parent_path();
      const bool is_under_link =
          std::ranges::any_of(links_, [&](const auto& link) { return path.starts_with(link.first + '/'); });
      if (is_under_link || !stays_inside(path) || !stays_inside(parent / target)) continue;
      std::error_code taken;
      fs::create_directories(folder_ / parent, taken);
      fs::create_symlink(target, folder_ / path, taken);
    }
    return std::move(submodules_);
  }

 private:
  void add_bytes(const std::string& path, std::string_view bytes) const {
    if (!stays_inside(path)) throw SetupError("the repository holds a path that leads out of it: " + path);
    write_file((folder_ / path).lexically_normal(), bytes);
  }

  git_repository* repository_;
  fs::path folder_;
  std::map<std::string, std::string> links_;
  Submodules submodules_;
};

void add_index(git_repository* repository, bool as_on_disk, Copier& copier) {
  const auto index = make(git_index_free, "cannot read the index", git_repository_index, repository);
  if (!as_on_disk && git_index_has_conflicts(index.get()) != 0) throw SetupError("the index has unresolved conflicts");
  for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
    const git_index_entry& entry = *git_index_get_byindex(index.get(), i);
    const bool is_checked_out =
        (entry.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) == 0 && entry.mode != GIT_FILEMODE_COMMIT;
    if (as_on_disk && is_checked_out) {
      copier.add_from_disk(entry.path);
    } else {
      copier.add_object(entry.path, entry.id, entry.mode);
    }
    if (as_on_disk && entry.mode == GIT_FILEMODE_COMMIT) copier.note_if_submodule_is_dirty(entry.path);
  }
}

void add_untracked(git_repository* repository, Copier& copier) {
  const git_status_options options{.version = GIT_STATUS_OPTIONS_VERSION,
                                   .show = GIT_STATUS_SHOW_WORKDIR_ONLY,
                                   .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
                                            GIT_STATUS_OPT_EXCLUDE_SUBMODULES};
  const auto list =
      make(git_status_list_free, "cannot list the working tree", git_status_list_new, repository, &options);
  for (std::size_t i = 0; i < git_status_list_entrycount(list.get()); ++i) {
    const git_status_entry& entry = *git_status_byindex(list.get(), i);
    if ((entry.status & GIT_STATUS_WT_NEW) != 0 && entry.index_to_workdir->new_file.size <= kLargestUntracked) {
      copier.add_from_disk(entry.index_to_workdir->new_file.path);
    }
  }
}

}  // namespace

Repository::Repository() {
  [[maybe_unused]] static const int kStarted = git_libgit2_init();
  repository_ = make(git_repository_free, "cannot open a git repository here (equiv check needs none)",
                     git_repository_open_ext, nullptr, GIT_REPOSITORY_OPEN_FROM_ENV, nullptr);
}

fs::path Repository::checkout() const {
  const char* folder = git_repository_workdir(repository_.get());
  return folder != nullptr ? fs::canonical(folder) : fs::path();
}

Both<Revision> Repository::resolve(const std::vector<std::string>& arguments, bool staged) const {
  const std::string first = arguments.empty() ? "HEAD" : arguments.front();
  const std::size_t dots = first.find("..");
  const std::size_t given = arguments.size() + (dots != std::string::npos ? 1 : 0);
  if (given > (staged ? 1 : 2))
    throw SetupError(staged ? "--staged takes at most one revision" : "a range takes no further revision");
  if (arguments.size() == 2) return {commit(first), commit(arguments.back())};
  if (dots != std::string::npos) {
    const bool is_from_base = first.compare(dots, 3, "...") == 0;
    const auto or_head = [](const std::string& name) { return name.empty() ? "HEAD" : name; };
    const std::string from = or_head(first.substr(0, dots));
    const std::string to = or_head(first.substr(dots + (is_from_base ? 3 : 2)));
    return {is_from_base ? merge_base(from, to) : commit(from), commit(to)};
  }
  if (checkout().empty()) throw SetupError("a bare repository has no working tree; name two revisions");
  return {commit(first),
          staged ? Revision{Revision::Kind::Index, "index"} : Revision{Revision::Kind::WorkingTree, "working tree"}};
}

Revision Repository::commit(const std::string& name) const {
  const auto named = make(git_object_free, fmt::format("cannot find the revision '{}'", name), git_revparse_single,
                          repository_.get(), name.c_str());
  const git_object_t kind = git_object_type(named.get()) == GIT_OBJECT_TREE ? GIT_OBJECT_TREE : GIT_OBJECT_COMMIT;
  const auto peeled =
      make(git_object_free, fmt::format("'{}' is not a commit", name), git_object_peel, named.get(), kind);
  return {.id = hex_of(*git_object_id(peeled.get()))};
}

Revision Repository::merge_base(const std::string& a, const std::string& b) const {
  const git_oid first = id_from(commit(a).id);
  const git_oid second = id_from(commit(b).id);
  git_oid base{};
  check(git_merge_base(&base, repository_.get(), &first, &second),
        fmt::format("cannot find where '{}' and '{}' parted", a, b));
  return {.id = hex_of(base)};
}

Submodules Repository::copy(const Revision& revision, const fs::path& folder) const {
  Copier copier(repository_.get(), folder);
  if (revision.kind == Revision::Kind::Commit) {
    const auto tree = make(git_object_free, "cannot read " + revision.id, git_revparse_single, repository_.get(),
                           (revision.id + "^{tree}").c_str());
    copier.add_tree("", *git_object_id(tree.get()));
  } else {
    add_index(repository_.get(), revision.kind == Revision::Kind::WorkingTree, copier);
    if (revision.kind == Revision::Kind::WorkingTree) add_untracked(repository_.get(), copier);
  }
  return std::move(copier).finish();
}

}  // namespace equiv::gate
