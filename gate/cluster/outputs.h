// The groups as the terminal, the CSV files and the JSON report have them. docs/reference/cluster.md has the formats.
#pragma once

#include "core/system/files.h"
#include "gate/cluster/group.h"

namespace equiv::gate::cluster {

inline constexpr int kClusterSchema = 1;

std::string as_text(const std::vector<Group>& groups);
std::string as_json(std::vector<Group> groups);

// equal.csv, inequal.csv, unknown.csv and report.json.
void write_outputs(const std::vector<Group>& groups, const fs::path& folder);

// Nothing if the text is no cluster's report. Throws a SetupError that names `label` if it is a damaged one.
std::optional<std::vector<Group>> read_groups(const std::string& text, const std::string& label);

}  // namespace equiv::gate::cluster
