// One file that `equiv cluster` was given, parsed, and the function of it that is compared.
#pragma once

#include <memory>
#include <optional>

#include "gate/cluster/programs.h"
#include "gate/judging/judge.h"
#include "gate/pipeline/settings.h"
#include "probe/program/program.h"

namespace equiv::gate::cluster {

struct ClusterOptions {
  std::string function;  // empty to compare whole programs
  InputFormat format;
  bool takes_any_order = false;
  Settings settings;
};

// A source that stands alone. With a text of its own, that takes the file's place, in a scratch folder.
class ParsedSource {
 public:
  ParsedSource(const fs::path& file, const std::optional<std::string>& text, probe::Indexer& indexer);

  const probe::Program& program() const { return program_; }
  // Throws ObstacleError unless the file compiles, and has just one function of that name.
  const probe::Node& function(const std::string& name) const;

 private:
  fs::path place_for(const fs::path& file, const std::optional<std::string>& text);

  std::optional<ScratchFolder> scratch_;
  probe::Tree tree_;
  probe::Program program_;
};

struct Submission {
  Submission(const fs::path& file, const ClusterOptions& request, probe::Indexer& indexer);

  const Function& function() const { return entry->definition->function; }

  fs::path file;
  std::string text;
  std::string tokens;   // a digest that only a duplicate shares
  std::string problem;  // why it cannot be compared; the next two are then null
  std::unique_ptr<ParsedSource> parsed;
  const probe::Node* entry = nullptr;
};

Both<Subject> subjects_of(const Both<const Submission*>& pair, const ClusterOptions& request);

}  // namespace equiv::gate::cluster
