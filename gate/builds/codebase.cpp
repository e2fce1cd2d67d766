#include "gate/builds/codebase.h"

#include <algorithm>

#include "core/system/digest.h"
#include "gate/git/listing.h"

namespace equiv::gate {
namespace {

Snapshot with_generated(Snapshot files, const std::map<std::string, std::string>& generated) {
  Snapshot made{.read = [generated](const std::string& path) { return generated.at(path); }};
  for (const auto& [path, bytes] : generated) made.entries[path] = {.id = digest_of(bytes)};
  git::graft(std::move(made), files);
  return files;
}

std::set<std::string> oddly_named_sources(const probe::Build& build) {
  std::set<std::string> sources;
  for (const probe::Compilation& compilation : build.compilations) {
    if (!compilation.source.empty() && !probe::is_code(compilation.source)) sources.insert(compilation.source);
  }
  return sources;
}

}  // namespace

Codebase::Codebase(const Versions& versions, const std::vector<Config>& configs,
                   const std::vector<probe::CompileSetup>& setups, unsigned jobs)
    : jobs_(jobs), config_text_(configs.back().text), ignored_(versions.back().ignored) {
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const Version& version = versions[i];
    // The user's folder is never written to, so generated files need a root of equiv's own.
    const bool generates = !setups.empty() && !setups[i].build.generated.empty();
    probe::FilePatterns patterns = configs[i].files;
    if (!setups.empty()) {
      patterns.in_library = setups[i].in_library;
      patterns.in_tests = setups[i].in_tests;
      patterns.sources = oddly_named_sources(setups[i].build);
    }
    owned_.push_back(std::make_unique<probe::Tree>(
        generates ? with_generated(version.files, setups[i].build.generated) : version.files,
        generates ? fs::path() : version.place, std::move(patterns)));
    trees_.push_back(owned_.back().get());
  }
}

bool Codebase::is_altered_by(const std::vector<probe::CompileSetup>& setups) {
  return std::ranges::any_of(setups, [](const probe::CompileSetup& setup) {
    return !setup.build.generated.empty() || !setup.in_library.empty() || !setup.in_tests.empty() ||
           !oddly_named_sources(setup.build).empty();
  });
}

const probe::IdentifierIndex& Codebase::identifiers() const {
  std::call_once(has_identifiers_, [&] { identifiers_.emplace(trees_, jobs_); });
  return *identifiers_;
}

}  // namespace equiv::gate
