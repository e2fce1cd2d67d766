// What a report leaves for a person to decide, and what equiv has settled that bears on it.
#pragma once

#include <functional>
#include <optional>

#include "gate/results/report.h"

namespace equiv::gate::review {

struct ReviewQuestion {
  std::string id;  // a digest of the code that it is about, so that no decision outlives an edit
  std::string group;
  Both<std::string> names;
  Both<std::size_t> things;  // the two that it compares
  std::function<std::string()> markup;
  std::optional<Result> divergence;  // which may be accepted
};

struct ReviewItems {
  std::vector<ReviewQuestion> questions;
  std::size_t things = 0;
  std::vector<Both<std::size_t>> equal;
  std::vector<Both<std::size_t>> inequal;
};

// Of `equiv cluster`, `diff` or `check`. Throws a SetupError that names the file.
ReviewItems read_agenda(const std::string& report);

}  // namespace equiv::gate::review
