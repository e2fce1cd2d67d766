// Evidence has to outlive the sources that it is about. So a certificate and a witness each record, for both versions,
// the units around the function as they were compiled, and every file that those read. This is the writer and the
// reader.
//
// A recording may come from anyone. Clang reads it with no file in sight but its own and the system's headers.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "gate/changes/analysis.h"
#include "gate/io/json.h"
#include "gate/judging/function_pair.h"
#include "probe/tree/recorded_disk.h"

namespace equiv::gate {

// Puts a file into the evidence, and gets it out again.
using KeepFile = std::function<void(const std::string& name, const std::string& sha256, const std::string& bytes)>;
using FetchFile = std::function<std::string(const std::string& path, const std::string& sha256)>;

// The units without which the function would be another. A run may have compiled far more.
probe::UnitIndexes units_around(const FunctionPair& judged, const AnalysedPair& origin, Side side,
                                bool with_api_functions);

Json record_version(const probe::UnitIndexes& units, const probe::Tree& tree, const KeepFile& keep);

// The digest of the equiv.toml whose rules are in force, or null.
Json record_config(const AnalysedPair& origin, const KeepFile& keep);

// Clang runs unconfined, so recorded flags are held to the same list as a build's. Throws ObstacleError at any other,
// unless the user has `vouched` for it by giving it again; it is then left to the caller.
Flags harmless_flags(const Flags& recorded, Language language, const Flags& vouched = {});

// The -l flags, which name nothing but what is installed here.
Flags installed_libraries(Flags link_flags);

// Its methods throw an InvalidCertificate if the record makes no sense, and ObstacleError if it cannot be compiled
// here.
class RecordedVersion {
 public:
  // `heading` says which function is meant. Both it and the record must outlive this.
  RecordedVersion(Side side, const nlohmann::json& heading, const nlohmann::json& record, const FetchFile& fetch);

  // Writes the files to a folder of its own, so that the code can be built and run too. It comes before all else.
  void lay_out();

  const probe::Program& compile(unsigned jobs, const Flags& vouched = {});
  void replace(const std::shared_ptr<const probe::UnitIndex>& unit);

  const probe::Program& program() const { return *program_; }
  // Null if the program does not define it.
  const probe::Node* function() const;

 private:
  void make_tree(const fs::path& root);
  probe::UnitIndex parse(const nlohmann::json& recorded, const Flags& vouched) const;

  Side side_;
  const nlohmann::json& heading_;
  const nlohmann::json& record_;
  probe::RecordedFiles files_;
  std::optional<ScratchFolder> folder_;
  Flags flags_for_folder_;  // that lead Clang to the copies of files with absolute paths
  std::optional<probe::Tree> tree_;
  std::optional<probe::Program> program_;
};

// Compiles both. One that is IR then takes its shapes from the other.
Both<const probe::Program*> compile_both(Both<RecordedVersion>& versions, const Selection& selection, unsigned jobs,
                                         const Flags& vouched = {});

}  // namespace equiv::gate
