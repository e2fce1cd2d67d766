#include "gate/git/repository.h"

#include <algorithm>

#include <llvm/ADT/StringRef.h>

#include "core/model/flags.h"
#include "gate/io/escapes.h"
#include "gate/io/files.h"

namespace equiv::gate::git {
namespace {

std::string setting(const Configuration& configuration, const std::string& key) {
  const auto found = configuration.find(key);
  return found != configuration.end() ? found->second : "";
}

}  // namespace

Repository::Repository(RepositoryPaths location) : location_(std::move(location)) {
  try {
    libgit2_ = libgit2_backend(location_);
  } catch (const NeedsGitCommand& refusal) {
    refusal_ = refusal.what();
  }
}

Repository Repository::located(const RepositoryPaths& location) {
  Repository repository(location);
  repository.location_ = repository.ask(&Backend::locate);
  return repository;
}

Repository Repository::here() try { return located({}); } catch (const SetupError& error) {
  throw SetupError(std::string("cannot open a git repository here (equiv check needs none): ") + error.what());
}

std::string Repository::user_name() { return setting(Repository(RepositoryPaths{}).configuration(), "user.name"); }

std::optional<Repository> Repository::submodule(const fs::path& git_folder, const fs::path& checkout) try {
  if (std::error_code absent; !fs::exists(git_folder, absent)) return std::nullopt;
  return located({.git_folder = git_folder, .checkout = checkout, .is_submodule = true});
} catch (const SetupError&) {
  return std::nullopt;
}

std::optional<Repository> Repository::submodule_at(const std::string& path) const {
  const fs::path folder = checkout() / path;
  std::error_code absent;
  const bool is_real_folder = !checkout().empty() && fs::canonical(folder, absent) == folder;
  return is_real_folder ? submodule(folder / ".git", folder) : std::nullopt;
}

std::optional<Repository> Repository::stored_submodule(const std::string& name) const {
  if (!stays_inside(name)) return std::nullopt;
  const std::optional<Repository> own = submodule(location_.git_folder / "modules" / name, {});
  return own ? own : submodule(location_.common_folder / "modules" / name, {});
}

Repository Repository::with_objects_in(const fs::path& folder) const {
  RepositoryPaths diverted = location_;
  diverted.objects = folder;
  return located(diverted);
}

std::optional<Object> Repository::look_up(const std::string& revision) const try {
  return ask(&Backend::look_up, revision);
} catch (const SetupError&) {
  // A partial clone that may not fetch fails on what others call missing.
  if (promisors().empty()) throw;
  return std::nullopt;
}

const Configuration& Repository::configuration() const {
  return configuration_->get("", [&] { return ask(&Backend::configuration); });
}

std::vector<std::string> Repository::remotes() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : configuration()) {
    llvm::StringRef rest = key;
    if (!rest.consume_front("remote.") || !rest.contains('.')) continue;
    if (const llvm::StringRef name = rest.rsplit('.').first; std::ranges::count(names, name.str()) == 0)
      names.push_back(name.str());
  }
  return names;
}

std::vector<std::string> Repository::promisors() const {
  std::vector<std::string> names = remotes();
  std::erase_if(names, [&](const std::string& name) {
    return setting(configuration(), "remote." + name + ".promisor") != "true" &&
           setting(configuration(), "extensions.partialclone") != name;
  });
  return names;
}

std::string Repository::fetch_command(const std::vector<std::string>& arguments) const {
  Flags words{"git"};
  if (location_.is_submodule) append(words, {"-C", checkout().empty() ? location_.git_folder : checkout()});
  if (location_.is_submodule && checkout().empty()) words.emplace_back("--work-tree=.");
  words.emplace_back("fetch");
  append(words, arguments);
  return shell_line(words);
}

std::string empty_tree(const Configuration& configuration) {
  return setting(configuration, "extensions.objectformat") == "sha256"
             ? "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
             : "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
}

}  // namespace equiv::gate::git
