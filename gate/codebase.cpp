#include "gate/codebase.h"

#include "core/system/digest.h"

namespace equiv::gate {
namespace {

Snapshot with_generated(Snapshot files, const std::map<std::string, std::string>& generated) {
  for (const auto& [path, bytes] : generated) files.entries[path] = {.id = digest_of(bytes)};
  const auto made = std::make_shared<const std::map<std::string, std::string>>(generated);
  files.read = [made, read = files.read](const std::string& path) {
    return made->contains(path) ? made->at(path) : read(path);
  };
  files.prefetch = [made, prefetch = files.prefetch](std::vector<std::string> paths) {
    std::erase_if(paths, [&](const std::string& path) { return made->contains(path); });
    prefetch(paths);
  };
  return files;
}

}  // namespace

Codebase::Codebase(const Versions& versions, const std::vector<Config>& configs,
                   const std::vector<probe::Setup>& setups, unsigned jobs)
    : jobs_(jobs) {
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const Version& version = versions[i];
    // The user's folder is never written to, so generated files need a root of equiv's own.
    const bool generates = !setups.empty() && !setups[i].build.generated.empty();
    owned_.push_back(std::make_unique<probe::Tree>(
        generates ? with_generated(version.files, setups[i].build.generated) : version.files,
        generates ? fs::path() : version.place, configs[i].files));
    trees_.push_back(owned_.back().get());
  }
}

const probe::Concordance& Codebase::concordance() const {
  return concordance_ ? *concordance_ : concordance_.emplace(trees_, jobs_);
}

}  // namespace equiv::gate
