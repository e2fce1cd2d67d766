#include <git2/sys/repository.h>

#include <cstdlib>
#include <mutex>
#include <set>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "gate/git/libgit2.h"

namespace equiv::gate::git {
namespace {

constexpr std::size_t kLargestObject = 64 << 20;

// Git heeds these, and libgit2 1.5 does not.
constexpr std::string_view kUnknownVariables =
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_ATTR_NOSYSTEM GIT_ATTR_SOURCE GIT_COMMON_DIR GIT_CONFIG_COUNT "
    "GIT_CONFIG_GLOBAL GIT_CONFIG_PARAMETERS GIT_CONFIG_SYSTEM GIT_GRAFT_FILE GIT_OBJECT_DIRECTORY "
    "GIT_REPLACE_REF_BASE GIT_SHALLOW_FILE GIT_TEST_ASSUME_DIFFERENT_OWNER";
constexpr std::string_view kUnknownSettings = "attr.tree extensions.* includeif.hasconfig:* safe.barerepository";

using Buffer = OutParameter<git_buf, git_buf_dispose>;

void decline_if(bool condition, std::string_view what) {
  if (condition) throw NeedsGitCommand(fmt::format("libgit2 does not support {}", what));
}

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

bool is_there(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

std::string hex(const git_oid* id) { return git_oid_tostr_s(id); }

git_oid oid(const std::string& hex) {
  git_oid id;
  check(git_oid_fromstr(&id, hex.c_str()));
  return id;
}

// Finds the untracked and the ignored paths. libgit2's own status omits those in an ignored folder that has tracked
// files.
struct Untracked {
  git_repository* repository;
  git_index* index;
  Backend::Names files;
  Backend::Names ignored;
  std::set<fs::path> negated;  // the last part of each rule that starts with !

  void note_negations(const fs::path& rules) {
    const std::string text = read_file(rules).value_or("");
    for (const llvm::StringRef line : split(text, '\n')) {
      if (line.starts_with("!")) negated.insert(fs::path(line.drop_front().rtrim("/ \r").str()).filename());
    }
  }

  bool is_ignored(const std::string& path, const fs::directory_entry& entry) const {
    int answer = 0;
    check(git_ignore_path_is_ignored(&answer, repository, path.c_str()));
    if (answer == 0) return false;
    // It drops a negation that undoes no rule of its own file, and applies a rule for folders to a link to one.
    std::error_code absent;
    decline_if(negated.contains(entry.path().filename()) || (entry.is_symlink(absent) && entry.is_directory(absent)),
               "the ignore rules for " + path);
    return true;
  }

  void visit(const fs::path& folder, const std::string& prefix, bool is_in_ignored) {
    note_negations(folder / ".gitignore");
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string path = prefix + entry.path().filename().string();
      const bool is_folder = !entry.is_symlink(unreadable) && entry.is_directory(unreadable);
      const git_index_entry* tracked = git_index_get_bypath(index, path.c_str(), 0);
      if (entry.path().filename() == ".git" ||
          (tracked != nullptr && (!is_folder || tracked->mode == GIT_FILEMODE_COMMIT)))
        continue;
      const bool is_excluded = is_in_ignored || is_ignored(path, entry);
      const bool has_tracked = is_folder && git_index_find_prefix(nullptr, index, (path + '/').c_str()) == 0;
      if (has_tracked || (is_folder && !is_excluded && !is_there(entry.path() / ".git"))) {
        visit(entry.path(), path + '/', is_excluded);
      } else if (is_excluded || !is_folder) {
        (is_excluded ? ignored : files).push_back(path);
      }
    }
  }
};

class Libgit2 : public Backend {
 public:
  explicit Libgit2(RepositoryPaths location) : location_(std::move(location)) {
    for (const std::string_view name : split(kUnknownVariables, ' '))
      decline_if(std::getenv(std::string(name).c_str()) != nullptr, name);
    open();
    for (const auto& [key, value] : settings_)
      decline_if(is_listed(key, kUnknownSettings) || key.ends_with(".promisor"), key);
    const auto stop = [](const char*, void*) { return 1; };
    decline_if(git_reference_foreach_glob(repository(), "refs/replace/*", stop, nullptr) != 0 ||
                   is_there(location_.common_folder / "info/grafts"),
               "replaced objects and grafts");
    objects_ = location_.objects.empty() ? make(git_odb_free, git_repository_odb, repository())
                                         : make(git_odb_free, git_odb_open, location_.objects.c_str());
    if (!location_.objects.empty()) check(git_repository_set_odb(repository(), objects_.get()));
  }

  RepositoryPaths locate() override { return location_; }

  Configuration configuration() override { return settings_; }

  std::optional<Object> look_up(const std::string& revision) override {
    const auto has = [&](const char* part) { return revision.find(part) != std::string::npos; };
    // It takes "" and "x@" for HEAD, and reads dates, searches and relative paths in its own way.
    decline_if(revision.empty() || revision.starts_with(':') || has("@") || has("{/") || has(":."),
               "the revision '" + revision + "'");
    const std::scoped_lock lock(mutex_);
    git_object* found = nullptr;
    const int result = git_revparse_single(&found, repository(), revision.c_str());
    if (result == GIT_ENOTFOUND) return std::nullopt;
    check(result);
    Owned<git_object> object(found, git_object_free);
    if (git_object_type(found) == GIT_OBJECT_TAG)
      object = make(git_object_free, git_object_peel, found, GIT_OBJECT_ANY);
    const git_object_t type = git_object_type(object.get());
    using enum Object::Type;
    return Object{hex(git_object_id(object.get())),
                  type == GIT_OBJECT_COMMIT ? Commit : (type == GIT_OBJECT_TREE ? Tree : Blob)};
  }

  bool is_head_unborn() override {
    const std::scoped_lock lock(mutex_);
    return check(git_repository_head_unborn(repository())) == 1;
  }

  std::map<std::string, std::string> tags() override {
    const std::scoped_lock lock(mutex_);
    OutParameter<git_strarray, git_strarray_dispose> names;
    check(git_tag_list(&names, repository()));
    std::map<std::string, std::string> ids;
    for (const char* name : std::span(names.strings, names.count)) {
      const auto tag =
          make(git_reference_free, git_reference_lookup, repository(), fmt::format("refs/tags/{}", name).c_str());
      ids[name] = hex(git_object_id(make(git_object_free, git_reference_peel, tag.get(), GIT_OBJECT_ANY).get()));
    }
    return ids;
  }

  std::vector<Commit> commits(const Names& tips, const Names& excluded, Parents parents) override {
    decline_if(location_.is_shallow, "the history of a shallow clone");
    const std::scoped_lock lock(mutex_);
    if (parents == Parents::None) return {describe(oid(tips.at(0)))};
    const auto walk = make(git_revwalk_free, git_revwalk_new, repository());
    check(git_revwalk_sorting(walk.get(), GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE));
    if (parents == Parents::First) check(git_revwalk_simplify_first_parent(walk.get()));
    for (const auto& [ends, add] : {std::pair(&tips, &git_revwalk_push), std::pair(&excluded, &git_revwalk_hide)}) {
      for (const std::string& id : *ends) {
        const auto end = object(oid(id));
        if (git_object_type(end.get()) != GIT_OBJECT_TREE) check(add(walk.get(), git_object_id(end.get())));
      }
    }
    std::vector<Commit> commits;
    git_oid id;
    for (int result = 0; (result = git_revwalk_next(&id, walk.get())) != GIT_ITEROVER;) {
      check(result);
      commits.push_back(describe(id));
    }
    return commits;
  }

  Names merge_bases(const std::string& a, const std::string& b) override {
    decline_if(location_.is_shallow, "the history of a shallow clone");
    const std::scoped_lock lock(mutex_);
    const git_oid one = oid(a);
    const git_oid other = oid(b);
    OutParameter<git_oidarray, git_oidarray_dispose> found;
    check(git_merge_bases(&found, repository(), &one, &other));
    Names bases;
    for (const git_oid& base : std::span(found.ids, found.count)) bases.push_back(hex(&base));
    return bases;
  }

  // The object store has locks of its own.
  std::vector<BlobContent> read(std::span<const std::string> ids, Object::Type type) override {
    std::vector<BlobContent> contents;
    for (const std::string& id : ids) contents.push_back(content_of(oid(id), type));
    return contents;
  }

  std::map<std::string, std::string> fetch(const Names& /*ids*/, const Names& /*remotes*/) override {
    throw NeedsGitCommand("libgit2 does not support partial clones");
  }

  std::vector<TreeEntry> tree(const std::string& id) override {
    const std::scoped_lock lock(mutex_);
    const auto peeled = make(git_object_free, git_object_peel, object(oid(id)).get(), GIT_OBJECT_TREE);
    const auto root = make(git_tree_free, git_tree_lookup, repository(), git_object_id(peeled.get()));
    const auto add = [](const char* folder, const git_tree_entry* entry, void* entries) {
      if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) return 0;
      static_cast<std::vector<TreeEntry>*>(entries)->push_back({git_tree_entry_filemode(entry),
                                                                hex(git_tree_entry_id(entry)),
                                                                std::string(folder) + git_tree_entry_name(entry)});
      return 0;
    };
    std::vector<TreeEntry> entries;
    check(git_tree_walk(root.get(), GIT_TREEWALK_PRE, add, &entries));
    return entries;
  }

  std::vector<TreeEntry> staged() override {
    const std::scoped_lock lock(mutex_);
    std::vector<TreeEntry> entries;
    for (std::size_t i = 0; const git_index_entry* entry = git_index_get_byindex(index(), i); ++i) {
      if ((entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) == 0)
        entries.push_back({entry->mode, hex(&entry->id), entry->path, git_index_entry_is_conflict(entry) != 0});
    }
    return entries;
  }

  WorktreeStatus status() override {
    const std::scoped_lock lock(mutex_);
    WorktreeStatus status{.doubtful = untracked().files};
    for (std::size_t i = 0; const git_index_entry* entry = git_index_get_byindex(index(), i); ++i) {
      status.index.push_back({entry->mode, hex(&entry->id), entry->path});
      if ((entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0) {
        status.skipped.emplace_back(entry->path);
      } else if ((entry->flags & GIT_INDEX_ENTRY_VALID) != 0 ||
                 (entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) != 0) {
        status.doubtful.emplace_back(entry->path);
      }
    }
    const git_diff_options options{.version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_IGNORE_SUBMODULES};
    const auto diff = make(git_diff_free, git_diff_index_to_workdir, repository(), index(), &options);
    for (std::size_t i = 0; const git_diff_delta* delta = git_diff_get_delta(diff.get(), i); ++i)
      status.doubtful.emplace_back(delta->old_file.path);
    // That diff passes over a submodule, even one that a file has replaced.
    for (const TreeEntry& entry : status.index) {
      if (entry.mode == GIT_FILEMODE_COMMIT) status.doubtful.push_back(entry.path);
    }
    return status;
  }

  Names ignored() override {
    const std::scoped_lock lock(mutex_);
    return untracked().ignored;
  }

  Names store(std::span<const std::string> paths) override {
    const std::scoped_lock lock(mutex_);
    Names ids;
    for (const std::string& path : paths) {
      // It resets only the first $Id$ of a file, and converts no encoding.
      for (const char* attribute : {"ident", "working-tree-encoding"}) {
        const char* value = nullptr;
        check(git_attr_get(&value, repository(), 0, path.c_str(), attribute));
        decline_if(GIT_ATTR_IS_TRUE(value) || GIT_ATTR_HAS_VALUE(value), fmt::format("the attribute {}", attribute));
      }
      const std::optional<std::string> bytes = read_file(location_.checkout / path);
      if (!bytes) break;
      const auto filters = make(git_filter_list_free, git_filter_list_load, repository(), nullptr, path.c_str(),
                                GIT_FILTER_TO_ODB, GIT_FILTER_ALLOW_UNSAFE);
      Buffer clean;
      check(git_filter_list_apply_to_buffer(&clean, filters.get(), bytes->data(), bytes->size()));
      git_oid id;
      check(git_odb_write(&id, objects_.get(), clean.ptr, clean.size, GIT_OBJECT_BLOB));
      ids.push_back(hex(&id));
    }
    return ids;
  }

 private:
  git_repository* repository() const { return repository_.get(); }

  // libgit2's own reading of the environment refuses GIT_WORK_TREE, and would apply to submodules.
  void open() {
    const bool is_given = !location_.git_folder.empty();
    const fs::path folder = is_given ? location_.git_folder : fs::path(variable("GIT_DIR"));
    fs::path checkout = is_given ? location_.checkout : fs::path(variable("GIT_WORK_TREE"));
    unsigned flags = folder.empty() ? 0 : GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_NO_DOTGIT;
    if (is_given) flags |= GIT_REPOSITORY_OPEN_BARE;
    repository_ = make(git_repository_free, git_repository_open_ext, folder.empty() ? "." : folder.c_str(), flags,
                       std::getenv("GIT_CEILING_DIRECTORIES"));
    git_repository* opened = repository();
    const auto add = [](const git_config_entry* entry, void* settings) {
      (*static_cast<Configuration*>(settings))[entry->name] = entry->value != nullptr ? entry->value : "true";
      return 0;
    };
    check(git_config_foreach(make(git_config_free, git_repository_config, opened).get(), add, &settings_));

    // For a linked worktree that was copied or moved, libgit2 would take the folder where it was made.
    const bool has_own_checkout = settings_.contains("core.worktree") && git_repository_is_worktree(opened) == 0;
    if (checkout.empty() && git_repository_is_bare(opened) == 0 && !has_own_checkout) {
      checkout = fs::current_path();
      while (folder.empty() && checkout.has_relative_path() && !is_there(checkout / ".git"))
        checkout = checkout.parent_path();
      decline_if(folder.empty() && fs::weakly_canonical(git_repository_workdir(opened)) / "" != checkout / "",
                 "a checkout that is not where its repository says");
    }
    if (!checkout.empty()) check(git_repository_set_workdir(opened, checkout.c_str(), /*update_gitlink=*/0));
    if (git_repository_is_bare(opened) == 0) location_.checkout = fs::canonical(git_repository_workdir(opened));
    location_.git_folder = fs::canonical(git_repository_path(opened));
    location_.common_folder = fs::canonical(git_repository_commondir(opened));
    location_.is_shallow = is_there(location_.common_folder / "shallow");
  }

  // Fails on a sparse or a split one.
  git_index* index() {
    if (index_) return index_.get();
    const std::string named = location_.is_submodule ? "" : variable("GIT_INDEX_FILE");
    const fs::path file = named.empty() ? location_.git_folder / "index" : location_.checkout / named;
    index_ = make(git_index_free, git_index_open, file.c_str());
    check(git_repository_set_index(repository(), index_.get()));
    check(git_index_set_caps(index_.get(), GIT_INDEX_CAPABILITY_FROM_OWNER));
    return index_.get();
  }

  Untracked untracked() {
    Untracked found{repository(), index()};
    found.note_negations(location_.common_folder / "info/exclude");
    found.visit(location_.checkout, "", /*is_in_ignored=*/false);
    return found;
  }

  Owned<git_object> object(const git_oid& id) const {
    return make(git_object_free, git_object_lookup, repository(), &id, GIT_OBJECT_ANY);
  }

  BlobContent content_of(const git_oid& id, Object::Type wanted) const try {
    std::size_t size = 0;
    git_object_t type = GIT_OBJECT_INVALID;
    const int result = git_odb_read_header(&size, &type, objects_.get(), &id);
    if (result == GIT_ENOTFOUND) return {.failure = "the repository lacks its blob, " + hex(&id)};
    check(result);
    if (size >= kLargestObject || type != (wanted == Object::Type::Blob ? GIT_OBJECT_BLOB : GIT_OBJECT_COMMIT))
      return {.failure = "it is not a file of under 64 MiB"};
    const auto object = make(git_odb_object_free, git_odb_read, objects_.get(), &id);
    return {.bytes = {static_cast<const char*>(git_odb_object_data(object.get())), git_odb_object_size(object.get())}};
  } catch (const NeedsGitCommand& damage) {
    return {.failure = damage.what()};
  }

  Commit describe(const git_oid& id) const {
    const auto found = make(git_commit_free, git_commit_lookup, repository(), &id);
    std::string message = git_commit_message(found.get());
    decline_if(git_commit_message_encoding(found.get()) != nullptr, "a commit message that is not UTF-8");
    Buffer short_id;
    check(git_object_short_id(&short_id, object(id).get()));
    Commit commit{.id = hex(&id), .short_id = short_id.ptr, .subject = git_commit_summary(found.get())};
    for (unsigned i = 0; i < git_commit_parentcount(found.get()); ++i)
      commit.parents.push_back(hex(git_commit_parent_id(found.get(), i)));
    // It would take a line of dashes for the start of a patch, and look for trailers above it.
    for (std::size_t at = 0; (at = message.find("\n---", at)) != std::string::npos;) message[++at] = '+';
    OutParameter<git_message_trailer_array, git_message_trailer_array_free> trailers;
    check(git_message_trailers(&trailers, message.c_str()));
    for (const git_message_trailer& trailer : std::span(trailers.trailers, trailers.count))
      commit.trailers.push_back(fmt::format("{}: {}", trailer.key, trimmed(trailer.value)));
    return commit;
  }

  RepositoryPaths location_;
  Configuration settings_;
  std::mutex mutex_;
  Owned<git_repository> repository_{nullptr, git_repository_free};
  Owned<git_odb> objects_{nullptr, git_odb_free};
  Owned<git_index> index_{nullptr, git_index_free};
};

}  // namespace

void start_libgit2() {
  static std::once_flag once;
  std::call_once(once, [] {
    check(git_libgit2_init());
    // Git does not hash what it reads either.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    if (int is_set = 0; git_config_parse_bool(&is_set, variable("GIT_CONFIG_NOSYSTEM").c_str()) == 0 && is_set != 0)
      git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_SYSTEM, "");
  });
}

std::unique_ptr<Backend> libgit2_backend(const RepositoryPaths& location) {
  start_libgit2();
  return std::make_unique<Libgit2>(location);
}

bool is_branch_name(const std::string& name) {
  start_libgit2();
  int is_valid = 0;
  return git_branch_name_is_valid(&is_valid, name.c_str()) == 0 && is_valid != 0;
}

}  // namespace equiv::gate::git
