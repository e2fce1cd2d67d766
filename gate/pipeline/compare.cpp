#include "gate/pipeline/compare.h"

#include <algorithm>

#include <fmt/format.h>

#include "gate/builds/build_edits.h"
#include "gate/builds/build_files.h"
#include "gate/builds/builds.h"
#include "gate/builds/release_builds.h"
#include "gate/builds/variants.h"
#include "gate/changes/analysis.h"
#include "gate/changes/assertions.h"
#include "gate/changes/declarations.h"
#include "gate/changes/gaps.h"
#include "gate/changes/links.h"
#include "gate/edits/edits.h"
#include "gate/intent/waivers.h"
#include "gate/io/progress.h"
#include "gate/pipeline/listing.h"
#include "gate/pipeline/scheduler.h"
#include "gate/pipeline/shards.h"
#include "gate/settings/idle_rules.h"
#include "gate/settings/user_flags.h"
#include "probe/build/presets.h"
#include "probe/compile/repairs.h"

namespace equiv::gate {
namespace {

// Of the ways in which a build compiles one source. Each costs an analysis.
constexpr std::size_t kMostVariants = 8;
// Each costs a run of CMake.
constexpr std::size_t kMostPresets = 8;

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
         std::ranges::any_of(codebase.identifiers().readers_of(changed), bears_on_code);
}

std::size_t count_variants(const std::vector<probe::CompileSetup>& setups, const Codebase& codebase) {
  std::size_t most = 1;
  for (const probe::CompileSetup& setup : setups) {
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
        report_{.versions = {versions.before.name, versions.after.name}, .policy = settings_.policy} {
    for (Version& version : versions_) version.files = flatten_links(std::move(version.files));
    configs_ = configs_of(versions_, checkout_, report_.notes);
    // A mistake in the new version's file has been refused all the same, or it would stop every later change.
    if (const std::optional<std::string>& text = settings_.intent.imposed_text)
      configs_.assign(2, parse_config(*text, fmt::format("{}:{}", settings_.intent.settings_from, kConfigFile)));
    settings_.engines.rules = configs_.back().rules;
    report_.policy.allowed.insert(configs_.back().allowed.begin(), configs_.back().allowed.end());
    as_written_ =
        std::make_shared<const Codebase>(versions_, configs_, std::vector<probe::CompileSetup>(), settings_.jobs);
    require_paths(settings_.selection, as_written_->both());
    take_user_flags(flags, checkout_, as_written_->both(), settings_.compile_flags, settings_.engines.link_flags);
  }

  Report run(std::vector<intent::DiffEntry>* findings) && {
    probe::Indexer indexer(settings_.compile_flags, cache_, settings_.jobs, settings_.engines.deadline);
    intent::Waivers waivers(as_written_->both(), checkout_, configs_.back().ignored, settings_.intent.settings_from,
                            report_);
    const bool reads_builds = calls_for_flags(*as_written_, settings_.selection);
    try {
      for (std::size_t i = 0; i < configs_.back().configurations.size(); ++i) analyse(i, reads_builds, indexer);
    } catch (const probe::ReadingStopped& stop) {
      report_unread_change(as_written_->both(), settings_.selection, stop, report_);
      return std::move(report_);
    }
    const std::vector<AnalysedPair> origins = list_functions(analyses_, report_);
    const ChangeGraph graph(origins);
    trace_edits(analyses_, origins, graph, as_written_->both(), report_);
    waivers.grant(origins);
    const std::set<std::size_t> elsewhere = left_to_others(settings_.shard, report_);
    judge_all(analyses_, origins, graph, elsewhere, settings_, cache_, progress_, report_);
    if (findings != nullptr) *findings = waivers.findings_of(origins, elsewhere);
    report_build_edits(*as_written_, builds_, report_);
    report_gaps(analyses_, as_written_->both(), settings_.selection, report_);
    report_link_edits(analyses_, settings_.selection, report_);
    report_changed_declarations(analyses_, settings_.selection, indexer, report_);
    waivers.settle();
    trace_other_edits(analyses_, as_written_->both(), report_);
    note_repairs();
    if (!report_.results.empty()) note_idle_rules();
    std::set<std::string> said;
    std::erase_if(report_.notes, [&](const std::string& note) { return !said.insert(note).second; });
    cut_to_shard(settings_.shard, elsewhere, analyses_.front().codebase().config_text(), report_);
    report_.drop_shown_declarations();
    return std::move(report_);
  }

 private:
  Builds& add_builds(std::size_t configuration) {
    return builds_.emplace_back(*as_written_, configs_, configuration, checkout_, settings_.compile_flags,
                                settings_.engines.uses_sandbox, cache_);
  }

  void analyse(std::size_t configuration, bool reads_builds, probe::Indexer& indexer) {
    const Configuration& chosen = configs_.back().configurations[configuration];
    // Whoever states options or configurations has said how the project is built.
    const bool is_stated = !chosen.name.empty() || !chosen.options.empty();
    Builds& builds = add_builds(configuration);
    if (reads_builds) {
      progress_.show("reading the build");
      // The build system uses one core, so another does what else will be needed.
      parallel_for(2, settings_.jobs, [&](std::size_t lane) {
        if (lane == 0) return builds.read(report_.notes, {}, settings_.engines.deadline);
        as_written_->identifiers().prepare();
        if (is_stated) return;
        Builds(*as_written_, configs_, 0, checkout_, settings_.compile_flags, settings_.engines.uses_sandbox, cache_)
            .read_release_ahead(settings_.engines.deadline);
      });
      note_builds(builds.setups());
    }
    analyse_variants(builds.setups(), {.configuration = chosen.name}, indexer);
    if (is_stated) return;
    const probe::BuildSystem system = builds.setups().back().build.system;
    const Both<const probe::Tree*> trees = as_written_->both();
    for (const ReleaseBuild& release : kReleaseBuilds) {
      if (const auto file = release.system == system ? release.set_up_in(*trees.before) : std::nullopt)
        analyse_preset(release.name(), *file, indexer);
    }
    if (system != probe::BuildSystem::CMake) return;
    const probe::Presets earlier =
        probe::presets_of(trees.before->snapshot(), configs_.front().build_folder).value_or(probe::Presets());
    for (const probe::Preset& preset : probe::shipped_presets(trees.after->snapshot(), configs_.back().build_folder)) {
      if (std::ranges::count(earlier, preset.name, &probe::Preset::name) > 0)
        analyse_preset(preset.name, std::string(probe::kPresetsFile), indexer);
    }
  }

  // `file` is the one that sets it up.
  void analyse_preset(const std::string& preset, const std::string& file, probe::Indexer& indexer) {
    const bool may_be_read = builds_.size() <= kMostPresets;
    Builds& builds = add_builds(0);
    if (may_be_read) builds.read(report_.notes, preset, settings_.engines.deadline);
    if (builds.setups().back().build.system == probe::BuildSystem::Layout) {
      builds_.pop_back();
      if (!may_be_read) report_.notes.push_back(fmt::format("the preset {} is not judged", preset));
      if (std::ranges::count(report_.unchecked, file, &Unchecked::file) == 0 && edits_what_is_built(*as_written_))
        report_.unchecked.push_back({file, 0, "unmodelled-build"});
    } else if (std::none_of(builds_.begin(), builds_.end() - 1,
                            [&](const Builds& one) { return one.compiles_as(builds); })) {
      analyse_variants(builds.setups(), {.preset = preset}, indexer);
    }
  }

  void analyse_variants(const std::vector<probe::CompileSetup>& built, BuildVariant variation,
                        probe::Indexer& indexer) {
    const auto codebase = Codebase::is_altered_by(built)
                              ? std::make_shared<const Codebase>(versions_, configs_, built, settings_.jobs)
                              : as_written_;
    expose_libraries(settings_.engines.link_flags, codebase->both());
    const auto add = [&](const BuildVariant& one) -> Analysis& {
      Analysis& analysis = analyses_.emplace_back(one.label(), codebase, one.setups_from(built), settings_.selection,
                                                  settings_.engines.rules, indexer);
      append(report_.notes, analysis.notes());
      // The headers are read now, since judging may use up the time.
      selected_headers(analysis, settings_.selection, indexer);
      return analysis;
    };

    progress_.show("reading the sources");
    const std::size_t variants = count_variants(built, *codebase);
    if (variants > kMostVariants)
      report_.notes.push_back(fmt::format("the build compiles a source in {} ways, of which the first {} are judged",
                                          variants, kMostVariants));
    for (; variation.variant < std::min(variants, kMostVariants); ++variation.variant) {
      Analysis& as_built = add(variation);
      if (!edits_assertions(as_built)) {
        if (has_assertions_off(as_built))
          as_built.assertions.checked_in = on_demand(variation, codebase, built, indexer);
        continue;
      }
      const auto with_ndebug = [&](bool is_defined) -> Analysis& {
        const auto is_so = [&](const auto& index) { return defines_ndebug(index->unit.flags) == is_defined; };
        if (std::ranges::all_of(as_built.programs().after->units(), is_so)) return as_built;
        BuildVariant other = variation;
        other.defines_ndebug = is_defined;
        return add(other);
      };
      Analysis& checked = with_ndebug(false);
      checked.assertions.are_forced_on = &checked != &as_built;
      if (Analysis& unchecked = with_ndebug(true); &unchecked != &checked)
        unchecked.assertions.checked_in = [&checked]() -> const Analysis& { return checked; };
    }
  }

  // The analysis with assertions on, which only a witness has any use for.
  std::function<const Analysis&()> on_demand(BuildVariant variation, const std::shared_ptr<const Codebase>& codebase,
                                             const std::vector<probe::CompileSetup>& built, probe::Indexer& indexer) {
    variation.defines_ndebug = false;
    return [this, &indexer, &analysis = checked_analyses_.emplace_back(), codebase, label = variation.label(),
            setups = variation.setups_from(built)]() -> const Analysis& {
      const std::scoped_lock lock(checking_);
      try {
        return analysis
                   ? *analysis
                   : analysis.emplace(label, codebase, setups, settings_.selection, settings_.engines.rules, indexer);
      } catch (const probe::ReadingStopped& stop) {
        throw ObstacleError(Reason::Timeout, stop.what());
      }
    };
  }

  void note_builds(const std::vector<probe::CompileSetup>& setups) {
    report_.build_systems = {std::string(name_of(setups.front().build.system)),
                             std::string(name_of(setups.back().build.system))};
    for (const probe::CompileSetup& setup : setups)
      report_.dropped_flags.insert(setup.build.dropped.begin(), setup.build.dropped.end());
  }

  void note_idle_rules() {
    std::vector<const probe::Program*> programs;
    for (const Analysis& analysis : analyses_) programs.push_back(analysis.programs().after);
    append(report_.notes, notes_on_idle(settings_.engines.rules, programs));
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
  std::deque<std::optional<Analysis>> checked_analyses_;
  std::mutex checking_;
};

}  // namespace

Report compare(const Both<Version>& versions, const fs::path& checkout, const Flags& flags, Settings settings,
               std::vector<intent::DiffEntry>* findings) {
  return Comparison(versions, checkout, flags, std::move(settings)).run(findings);
}

}  // namespace equiv::gate
