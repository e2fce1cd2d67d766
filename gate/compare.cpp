#include "gate/compare.h"

#include <algorithm>

#include <fmt/format.h>

#include "gate/builds/build_edits.h"
#include "gate/builds/build_files.h"
#include "gate/builds/builds.h"
#include "gate/changes/analysis.h"
#include "gate/changes/gaps.h"
#include "gate/intent/waivers.h"
#include "gate/judging/docket.h"
#include "gate/progress.h"
#include "gate/reports/edits.h"
#include "gate/settings/idle_rules.h"
#include "gate/settings/user_flags.h"
#include "probe/repairs.h"

namespace equiv::gate {
namespace {

// Of the ways in which a build compiles one source. Each costs an analysis.
constexpr std::size_t kMostVariants = 8;

// A mistyped path must not pass for a change that affects nothing.
void require_paths(const Selection& selection, const Both<const probe::Tree*>& trees) {
  for (const std::string& path : selection.paths) {
    const Selection alone{.paths = {path}};
    const auto has_it = [&](Side side) {
      return std::ranges::any_of(trees[side]->files(), [&](const std::string& file) { return alone.has_path(file); });
    };
    if (std::ranges::none_of(kSides, has_it)) throw NothingSelected("neither version has the path " + path);
  }
}

// Configuring takes seconds, which a change to a README need not spend.
bool calls_for_flags(const Codebase& codebase, const Selection& selection) {
  const Both<const probe::Tree*> trees = codebase.both();
  const auto bears_on_code = [&](const std::string& path) {
    return path == kConfigFile || probe::kind_of(path) == probe::FileKind::Build || probe::is_code(path);
  };
  const probe::Paths changed = probe::changed_paths(trees);
  return !selection.functions.empty() || selection.even_if_unaffected || std::ranges::any_of(changed, bears_on_code) ||
         may_steer_build(*trees.after, changed) ||
         std::ranges::any_of(codebase.concordance().readers_of(changed), bears_on_code);
}

std::size_t count_variants(const std::vector<probe::Setup>& setups, const Codebase& codebase) {
  std::size_t most = 1;
  for (const probe::Setup& setup : setups) {
    std::map<std::pair<std::string_view, Language>, std::size_t> ways;
    const auto is_for_users = [](const probe::Compilation& compilation) { return compilation.source.empty(); };
    const bool is_headers_alone =
        std::ranges::all_of(setup.build.compilations, [&](const probe::Compilation& compilation) {
          return is_for_users(compilation) ||
                 codebase.both().after->owner_of(compilation.source) != probe::Owner::Library;
        });
    for (const probe::Compilation& compilation : setup.build.compilations) {
      if (is_for_users(compilation) ? is_headers_alone
                                    : codebase.both().after->owner_of(compilation.source) == probe::Owner::Library)
        most = std::max(most, ++ways[{compilation.source, compilation.language}]);
    }
  }
  return most;
}

class Comparison {
 public:
  Comparison(const Both<Version>& versions, fs::path checkout, const Flags& flags, Settings settings)
      : versions_{versions.before, versions.after},
        checkout_(std::move(checkout)),
        settings_(std::move(settings)),
        cache_(settings_.cache),
        report_{.versions = {versions.before.name, versions.after.name}} {
    for (Version& version : versions_) version.files = flatten_links(std::move(version.files));
    configs_ = configs_of(versions_, checkout_, report_.notes);
    // A mistake in the new version's file has been refused all the same, or it would stop every later change.
    if (const std::optional<std::string>& text = settings_.intent.imposed_text)
      configs_.assign(2, parse_config(*text, fmt::format("{}:{}", settings_.intent.settings_from, kConfigFile)));
    settings_.rules = configs_.back().rules;
    report_.allowed.insert(configs_.back().allowed.begin(), configs_.back().allowed.end());
    as_written_ = std::make_shared<const Codebase>(versions_, configs_, std::vector<probe::Setup>(), settings_.jobs);
    require_paths(settings_.selection, as_written_->both());
    take_user_flags(flags, checkout_, as_written_->both(), settings_);
  }

  Report run(std::vector<intent::Finding>* findings) && {
    probe::Indexer indexer(settings_.compile_flags, cache_, settings_.jobs);
    intent::Waivers waivers(as_written_->both(), checkout_, configs_.back().ignored, settings_.intent, report_);
    const bool reads_builds = calls_for_flags(*as_written_, settings_.selection);
    for (std::size_t i = 0; i < configs_.back().configurations.size(); ++i) analyse(i, reads_builds, indexer);
    judge_all(analyses_, settings_, cache_, progress_, report_);
    waivers.grant(analyses_, settings_.policy);
    if (findings != nullptr) *findings = intent::findings_of(analyses_, report_);
    report_build_edits(*as_written_, builds_, report_);
    report_gaps(analyses_, as_written_->both(), settings_.selection, report_);
    reports::trace_edits(analyses_, as_written_->both(), report_);
    note_repairs();
    if (!report_.results.empty()) note_idle_rules();
    std::set<std::string> said;
    std::erase_if(report_.notes, [&](const std::string& note) { return !said.insert(note).second; });
    return std::move(report_);
  }

 private:
  void analyse(std::size_t configuration, bool reads_builds, probe::Indexer& indexer) {
    Builds& builds = builds_.emplace_back(as_written_->trees(), configs_, configuration, checkout_, settings_, cache_);
    if (reads_builds) {
      progress_.show("reading the build");
      // A tool leaves a core free, and the files will have to be scanned whatever it says.
      parallel_for(2, settings_.jobs, [&](std::size_t lane) {
        if (lane == 0) builds.read(report_.notes);
        if (lane == 1) as_written_->concordance().prepare();
      });
      note_builds(builds.setups());
    }
    Both<probe::Setup> setups{builds.setups().front(), builds.setups().back()};

    const auto codebase = as_written_->is_altered_by(builds.setups())
                              ? std::make_shared<const Codebase>(versions_, configs_, builds.setups(), settings_.jobs)
                              : as_written_;
    expose_libraries(settings_.link_flags, codebase->both());

    progress_.show("reading the sources");
    const std::string& name = configs_.back().configurations[configuration].name;
    const std::size_t variants = count_variants(builds.setups(), *codebase);
    if (variants > kMostVariants)
      report_.notes.push_back(fmt::format("the build compiles a source in {} ways, of which the first {} are judged",
                                          variants, kMostVariants));
    for (std::size_t variant = 0; variant < std::min(variants, kMostVariants); ++variant) {
      setups.before.variant = setups.after.variant = variant;
      const std::string label =
          variant == 0 ? name : fmt::format("{}{}variant {}", name, name.empty() ? "" : ", ", variant + 1);
      append(report_.notes, analyses_.emplace_back(label, codebase, setups, settings_, indexer).notes());
    }
  }

  void note_builds(const std::vector<probe::Setup>& setups) {
    report_.build_systems = {std::string(name_of(setups.front().build.system)),
                             std::string(name_of(setups.back().build.system))};
    const Both<Flags> libraries{setups.front().build.link_flags, setups.back().build.link_flags};
    if (!libraries.same()) {
      report_.notes.push_back(
          fmt::format("the build linked [{}] and now links [{}]; system libraries are taken not to change",
                      fmt::join(libraries.before, " "), fmt::join(libraries.after, " ")));
    }
    for (const probe::Setup& setup : setups)
      report_.dropped_flags.insert(setup.build.dropped.begin(), setup.build.dropped.end());
  }

  void note_idle_rules() {
    std::vector<const probe::Program*> programs;
    for (const Analysis& analysis : analyses_) programs.push_back(analysis.programs().after);
    append(report_.notes, notes_on_idle(settings_.rules, programs));
  }

  void note_repairs() {
    std::map<std::string, std::set<std::string>> files;  // by what it took
    for (const Analysis& analysis : analyses_) {
      for (const auto& [path, repairs] : analysis.repairs()) {
        if (analysis.programs().after->compiles(path)) files[probe::repairs_in_words(repairs)].insert(path);
      }
    }
    files.erase("");
    for (const auto& [how, paths] : files) {
      report_.notes.push_back(fmt::format("{}{} compiles only {}", *paths.begin(),
                                          paths.size() > 1 ? fmt::format(", like {} more,", paths.size() - 1) : "",
                                          how));
    }
  }

  Versions versions_;
  fs::path checkout_;
  Settings settings_;
  Cache cache_;
  Report report_;
  ProgressLine progress_;
  std::vector<Config> configs_;
  std::shared_ptr<const Codebase> as_written_;
  std::deque<Builds> builds_;
  Analyses analyses_;
};

}  // namespace

Report compare(const Both<Version>& versions, const fs::path& checkout, const Flags& flags, Settings settings,
               std::vector<intent::Finding>* findings) {
  return Comparison(versions, checkout, flags, std::move(settings)).run(findings);
}

}  // namespace equiv::gate
