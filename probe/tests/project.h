// A project whose files are stated inline, written to a scratch folder and probed.
#pragma once

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>

#include "probe/program/program.h"

namespace equiv::testing {

using Files = std::map<std::string, std::string>;

inline fs::path write_files(const fs::path& folder, const Files& files) {
  fs::create_directories(folder);
  for (const auto& [path, text] : files) write_file(folder / path, text);
  return folder;
}

class Project {
 public:
  explicit Project(const Files& files, const Flags& flags = {})
      : tree_(write_files(scratch_.path() / "tree", files)), indexer_(flags, cache_, 1), program_(tree_, indexer_) {}

  const probe::Program& program() const { return program_; }

  const probe::Node& entry(const std::string& name) const {
    const auto found = std::ranges::find(program_.entries(), name, &probe::Node::readable_name);
    if (found != program_.entries().end()) return **found;
    std::string errors;
    for (const auto& unit : program_.units()) errors += ' ' + unit->error;
    throw std::invalid_argument("there is no function " + name + errors);
  }

  Subject subject(const std::string& name) const { return program_.subject_of(entry(name)); }

 private:
  ScratchFolder scratch_;
  Cache cache_{scratch_.path() / "cache"};
  probe::Tree tree_;
  probe::Indexer indexer_;
  probe::Program program_;
};

}  // namespace equiv::testing
