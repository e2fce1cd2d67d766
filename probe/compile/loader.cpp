#include "probe/compile/loader.h"

#include <algorithm>
#include <utility>

#include "core/model/text.h"
#include "probe/compile/cross.h"
#include "probe/compile/linkage.h"
#include "probe/compile/repairs.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {

// One file, in each version where it is to be a unit.
struct Loader::Job {
  std::string path;
  std::vector<Version*> versions;
  BestAttempt best;
};

Loader::Loader(const std::vector<const CompileCommands*>& versions, const IdentifierIndex& identifiers,
               Indexer& indexer)
    : identifiers_(identifiers), indexer_(indexer) {
  for (const CompileCommands* commands : versions) versions_.push_back({.commands = commands});
}

bool Loader::load_everything() { return load_readers(all_files()); }

bool Loader::load_missing() {
  std::set<std::string> missing;
  for (std::size_t i = 0; i < versions_.size(); ++i) missing.merge(missing_from(units(i)));
  return load_definers(missing, /*to_be_sure=*/true);
}

bool Loader::load_definers(const std::set<std::string>& symbols, bool to_be_sure) {
  Paths files;
  for (const std::string& symbol : symbols) {
    const SymbolSpelling spelling = spelling_of(symbol);
    if (to_be_sure) {
      files.merge(users_of(spelling.word, /*is_called_unnamed=*/false));
      continue;
    }
    // A definition in the old style reads like a prototype.
    Paths definers = identifiers_.files_with(spelling.word, FileScan::kDefining | FileScan::kDeclared,
                                             spelling.is_cxx ? 0 : FileScan::kDefining);
    if (!spelling.scope.empty()) {
      const Paths in_scope = identifiers_.files_with(spelling.scope);
      std::erase_if(definers, [&](const std::string& path) { return !in_scope.contains(path); });
    }
    files.merge(definers);
  }
  const std::size_t before = compiled_;
  load_readers(files);
  load_where(to_be_sure ? files : Paths(), [](const Version& version, const std::string& path) {
    return version.tree().kind_of(path) == FileKind::Source && version.tree().files().contains(path) &&
           !version.tree().is_second_name(path) && version.tree().owner_of(path) != Owner::Test &&
           !version.is_own(path) && !version.covered.contains(path);
  });
  return compiled_ > before;
}

void Loader::replace(std::size_t version, const UnitIndexes& units) {
  for (const auto& index : units) versions_[version].units[index->unit.path] = index;
}

Paths Loader::users_of(const std::string& word, bool is_called_unnamed) const {
  const auto injects = [&](const Version& version) { return version.commands->may_inject(word); };
  const Paths namers = identifiers_.files_with(word);
  Paths users = identifiers_.pasters_of(word);
  // A name that is written nowhere comes from a system header's macro.
  if ((namers.empty() && users.empty()) || std::ranges::any_of(versions_, injects)) return all_files();
  users.merge(is_called_unnamed
                  ? Paths(namers)
                  : identifiers_.files_with(word, FileScan::kAnyRole, FileScan::kDefining | FileScan::kUsed));
  return users;
}

Paths Loader::all_files() const {
  Paths all;
  for (const Version& version : versions_)
    std::ranges::copy_if(version.tree().files(), std::inserter(all, all.end()),
                         [&](const auto& path) { return version.tree().is_code(path); });
  return all;
}

bool Loader::load_readers(const Paths& files) {
  Paths readers = identifiers_.readers_of(files);
  const auto is_forced = [&](const std::string& path) {
    return std::ranges::any_of(versions_, [&](const Version& version) {
      return version.commands->may_inject(fs::path(path).filename().string());
    });
  };
  if (std::ranges::any_of(readers, is_forced)) readers = all_files();
  std::erase_if(readers, [&](const std::string& path) {
    return std::ranges::none_of(versions_, [&](const Version& version) { return version.tree().is_code(path); }) ||
           !considered_.insert(path).second;
  });

  const std::size_t before = compiled_;
  for (const FileKind kind : {FileKind::Source, FileKind::Header}) {
    const auto is_unread = [&](const Version& version, const std::string& path) {
      if (version.tree().kind_of(path) != kind) return false;
      return kind == FileKind::Header ? is_unread_header(version, path)
                                      : version.is_own(path) && !version.covered.contains(path);
    };
    load_where(readers, [&](const Version& version, const std::string& path) {
      return is_unread(version, path) &&
             (version.commands->is_listed_by_build(path) ||
              std::ranges::none_of(identifiers_.includers_of(path),
                                   [&](const std::string& includer) { return is_unread(version, includer); }));
    });
    load_where(readers, is_unread);
  }
  load_where(readers, [&](const Version& version, const std::string& path) {
    if (!version.tree().files().contains(path) || version.tree().owner_of(path) == Owner::Test) return false;
    if (kind_of(path) == FileKind::Header) return is_unread_header(version, path);
    const bool may_serve = version.tree().owner_of(path) == Owner::Library || version.commands->is_linked(path) ||
                           identifiers_.may_serve_library(path);
    return may_serve && !version.is_own(path) && !version.covered.contains(path) &&
           !version.tree().is_second_name(path) && !is_left_out(path);
  });

  if (standing_repairs_ == kNoRepair && compiled_ > before && needs_common_symbols()) {
    standing_repairs_ = kCommonSymbols;
    for (Version& version : versions_) version = {.commands = version.commands};
    load_readers(std::exchange(considered_, {}));
  }
  return compiled_ > before;
}

bool Loader::is_unread_header(const Version& version, const std::string& path) const {
  const bool is_covered = version.covered.contains(path);
  if (!is_covered) return version.is_own(path);
  if (!version.tree().files().contains(path) || version.tree().owner_of(path) == Owner::Test ||
      version.units.contains(path))
    return false;
  const std::set<std::string>& macros = macros_for_header(version, path);
  const auto [first, end] = version.covered_with.equal_range(path);
  return !macros.empty() &&
         std::none_of(first, end, [&](const auto& unit) { return std::ranges::includes(unit.second, macros); });
}

// Whether it is plainly a test or an example: a program among those, which no build ships and the change leaves alone.
bool Loader::is_left_out(const std::string& source) const {
  return std::ranges::all_of(versions_, [&](const Version& version) {
    const Tree& tree = version.tree();
    return version.commands->setup().build.system != BuildSystem::Layout && tree.is_for_trying_out(source) &&
           !version.commands->is_linked(source) && tree.text(source) == versions_.back().tree().text(source) &&
           tree.reads_as_test(source);
  });
}

void Loader::load_where(const Paths& files, const std::function<bool(const Version&, const std::string&)>& is_unit) {
  std::vector<Job> jobs;
  for (const std::string& path : files) {
    Job job{.path = path};
    for (Version& version : versions_) {
      if (!version.units.contains(path) && is_unit(version, path)) job.versions.push_back(&version);
    }
    if (!job.versions.empty()) jobs.push_back(std::move(job));
  }
  compiled_ += jobs.size();
  compile(jobs);
  for (const Job& job : jobs) keep(job);
}

void Loader::keep(const Job& job) {
  if (job.best.repairs() != kNoRepair) repairs_[job.path] = job.best.repairs();
  std::vector<const CompileCommands*> commands;
  std::ranges::transform(job.versions, std::back_inserter(commands), &Version::commands);
  const UnitIndexes indexes = fitted_to_target(job.best.indexes(), commands, indexer_);
  for (std::size_t i = 0; i < job.versions.size(); ++i) {
    Version& version = *job.versions[i];
    version.units.emplace(job.path, indexes[i]);
    version.covered.insert(job.path);
    if (!indexes[i]->error.empty() || !version.is_own(job.path)) continue;
    const std::set<std::string>& macros = macros_for_header(version, job.path);
    for (const auto& [path, digest] : indexes[i]->unit.sources) {
      version.covered.insert(path);
      if (!macros.empty()) version.covered_with.emplace(path, macros);
    }
  }
}

CompileCommand Loader::command_for(const Version& version, const Job& job, unsigned repairs) const {
  const std::set<std::string>& macros = macros_for_header(version, job.path);
  return version.commands->command_for(job.path, repairs | standing_repairs_, {macros.begin(), macros.end()});
}

// A source that no version builds most likely fails for that reason, and no other standard would mend it.
bool Loader::is_for_another_platform(const Job& job) {
  return std::ranges::all_of(job.versions, [&](const Version* version) {
    return version->tree().kind_of(job.path) == FileKind::Source && !version->commands->is_in_build(job.path);
  });
}

// All versions of a file get the same repairs, so that the repairs are never what differs.
void Loader::compile(std::vector<Job>& jobs) {
  struct Task {
    const Version* version = nullptr;
    const Job* job = nullptr;
    std::shared_ptr<const UnitIndex>* index = nullptr;
  };
  for (const unsigned repairs : kRepairsInOrder) {
    std::map<Job*, UnitIndexes> attempts;
    std::vector<Task> tasks;
    // One version after the other, or a thread would sit waiting for the same unit that its neighbour is parsing.
    for (const Version& version : versions_) {
      for (Job& job : jobs) {
        const auto place = std::ranges::find(job.versions, &version);
        if (place == job.versions.end() || !job.best.may_gain_from(repairs)) continue;
        if (changes_the_standard(repairs) && is_for_another_platform(job)) continue;
        UnitIndexes& indexes = attempts.try_emplace(&job, job.versions.size()).first->second;
        // The threads only read what this leaves in the version.
        macros_for_header(version, job.path);
        tasks.push_back({&version, &job, &indexes[place - job.versions.begin()]});
      }
    }
    parallel_for(tasks.size(), indexer_.jobs(), [&](std::size_t i) {
      const auto& [version, job, index] = tasks[i];
      *index = indexer_.index(version->tree(), command_for(*version, *job, repairs | job->best.partial_repairs()));
    });
    for (auto& [job, indexes] : attempts) job->best.weigh(repairs, std::move(indexes));
  }
}

// Those with which only the header's users compile it, so that it needs a unit of its own.
const std::set<std::string>& Loader::macros_for_header(const Version& version, const std::string& header) const {
  if (const auto known = version.header_macros.find(header); known != version.header_macros.end()) return known->second;
  if (kind_of(header) != FileKind::Header) return version.header_macros[header];
  std::vector<std::string> macros = implementation_macros_in(version.tree().text(header));
  const auto is_given = [&](const std::string& macro) {
    return version.commands->may_inject("-D" + macro) ||
           std::ranges::any_of(identifiers_.files_with(macro, FileScan::kUsed, 0),
                               [&](const std::string& path) { return version.is_own(path); });
  };
  if (std::ranges::any_of(macros, is_given)) macros.clear();
  append(macros, version.commands->macros_for_users(header));
  return version.header_macros[header] = {macros.begin(), macros.end()};
}

bool Loader::needs_common_symbols() const {
  for (std::size_t i = 0; i < versions_.size(); ++i) {
    if (has_rival_variables(units(i))) return true;
  }
  return false;
}

UnitIndexes Loader::loaded(std::size_t version) const {
  UnitIndexes all;
  for (const auto& [path, index] : versions_[version].units) all.push_back(index);
  return with_targets(std::move(all), versions_[version].commands->setup().build);
}

std::vector<UnitIndexes> Loader::unbuilt() const {
  std::vector<UnitIndexes> sources;
  for (const auto& [path, index] : versions_.back().units) {
    UnitIndexes indexes;
    for (const Version& version : versions_) {
      if (version.units.contains(path) && version.tree().kind_of(path) == FileKind::Source &&
          version.tree().owner_of(path) == Owner::Library && !version.is_own(path))
        indexes.push_back(version.units.at(path));
    }
    if (indexes.size() == versions_.size()) sources.push_back(std::move(indexes));
  }
  return sources;
}

UnitIndexes Loader::units(std::size_t version) const {
  const Version& chosen = versions_[version];
  UnitIndexes units;
  UnitIndexes spare;
  for (const auto& [path, index] : chosen.units) (chosen.is_own(path) ? units : spare).push_back(index);
  return with_targets(with_suppliers(std::move(units), std::move(spare), *chosen.commands),
                      chosen.commands->setup().build);
}

}  // namespace equiv::probe
