#include "gate/intent/refactors.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace equiv::gate::intent {

bool calls_itself_refactor(const git::Commit& commit) {
  static const llvm::Regex kSubject(R"(^refactor(\([^)]*\))?:)", llvm::Regex::IgnoreCase);
  static const llvm::Regex kTrailer("^refactor *: *(yes|true)$", llvm::Regex::IgnoreCase);
  return kSubject.match(commit.subject) ||
         std::ranges::any_of(commit.trailers, [](const std::string& trailer) { return kTrailer.match(trailer); });
}

std::string advisory_for(std::span<const git::Commit> commits, std::vector<std::string>& notes) {
  const auto refactors = std::ranges::count_if(commits, calls_itself_refactor);
  if (refactors == 0) return "no commit of this change calls itself a refactor";
  const auto others = std::ranges::count_if(
      commits, [](const git::Commit& commit) { return commit.parents.size() < 2 && !calls_itself_refactor(commit); });
  if (others > 0) {
    notes.push_back(
        fmt::format("the change is judged as a whole, though {} of its {} commits made no claim to be a refactor; "
                    "equiv log --fail-on refactors judges each alone",
                    others, commits.size()));
  }
  return "";
}

}  // namespace equiv::gate::intent
