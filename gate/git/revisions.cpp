#include "gate/git/revisions.h"

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/git/history.h"

namespace equiv::gate::git {
namespace {

struct Range {
  enum class Form { TwoCommits, FromMergeBase, OneCommit };

  Both<std::string> names;
  Form form = Form::TwoCommits;
};

// One argument that names two commits: A..B, A...B, C^! or C^-N.
std::optional<Range> as_range(const std::string& text) {
  if (const std::size_t dots = text.find(".."); dots != std::string::npos) {
    const bool has_three = text.compare(dots, 3, "...") == 0;
    const auto or_head = [](const std::string& name) { return name.empty() ? "HEAD" : name; };
    return Range{{or_head(text.substr(0, dots)), or_head(text.substr(dots + (has_three ? 3 : 2)))},
                 has_three ? Range::Form::FromMergeBase : Range::Form::TwoCommits};
  }
  const std::size_t caret = text.rfind('^');
  if (caret == std::string::npos) return std::nullopt;
  const std::string commit = text.substr(0, caret);
  const std::string suffix = text.substr(caret + 1);
  if (suffix == "!") return Range{{commit + '^', commit}, Range::Form::OneCommit};
  if (suffix.starts_with('-')) return Range{{commit + '^' + suffix.substr(1), commit}};
  return std::nullopt;
}

std::string merge_base_of(const Repository& repository, const Both<std::string>& names, const Both<std::string>& ids,
                          std::vector<std::string>& notes) {
  const std::string pair = fmt::format("'{}' and '{}'", names.before, names.after);
  auto found = find_merge_bases(repository, ids.before, ids.after);
  if (MissingRevision* absence = std::get_if<MissingRevision>(&found)) {
    absence->explanation = fmt::format("cannot find where {} parted: {}", pair, absence->explanation);
    throw SetupError(advice_on(repository, {*absence}));
  }
  const auto& bases = std::get<std::vector<std::string>>(found);
  if (bases.size() > 1)
    notes.push_back(fmt::format("{} have {} merge bases; the old version is {}", pair, bases.size(), bases.front()));
  return bases.front();
}

Both<std::string> ends_of(const Repository& repository, const Range& range, std::vector<std::string>& notes) {
  const bool is_from_base = range.form == Range::Form::FromMergeBase;
  const auto found = for_both([&](Side side) { return find_revision(repository, range.names[side], is_from_base); });
  const auto ids = for_both([&](Side side) { return std::get_if<std::string>(&found[side]); });

  // Against any other commit, an empty old version would only make a mistake pass.
  if (range.form == Range::Form::OneCommit && ids.before == nullptr && ids.after != nullptr &&
      std::get<MissingRevision>(found.before).root == *ids.after) {
    notes.push_back(fmt::format("'{}' is the first commit, so it is compared with the empty tree", range.names.after));
    return {repository.empty_tree(), *ids.after};
  }
  std::vector<MissingRevision> absences;
  for (const Side side : kSides) {
    if (ids[side] == nullptr) absences.push_back(std::get<MissingRevision>(found[side]));
  }
  if (!absences.empty()) throw SetupError(advice_on(repository, absences));

  if (is_from_base) return {merge_base_of(repository, range.names, {*ids.before, *ids.after}, notes), *ids.after};
  if (range.form == Range::Form::OneCommit && count_parents(repository, *ids.after) > 1)
    notes.push_back(fmt::format("'{}' is a merge, and is compared with its first parent", range.names.after));
  return {*ids.before, *ids.after};
}

// What the index or the working tree is compared with.
std::string base_of(const Repository& repository, const std::string& name, std::vector<std::string>& notes) {
  auto found = find_revision(repository, name);
  if (std::string* id = std::get_if<std::string>(&found)) return std::move(*id);
  if (name != "HEAD" || !repository.ask(&Backend::is_head_unborn))
    throw SetupError(advice_on(repository, {std::get<MissingRevision>(found)}));
  notes.emplace_back("the branch has no commits yet, so the old version is the empty tree");
  return repository.empty_tree();
}

}  // namespace

Both<Revision> resolve(const Repository& repository, const std::vector<std::string>& arguments, bool staged,
                       std::vector<std::string>& notes) {
  const std::string first = arguments.empty() ? "HEAD" : arguments.front();
  std::optional<Range> range = as_range(first);
  if (staged && (range || arguments.size() > 1)) throw SetupError("--staged takes at most one revision");
  if (arguments.size() > 1) {
    if (range || as_range(arguments.back())) throw SetupError("a range takes no further revision");
    range = Range{{first, arguments.back()}};
  }
  if (range) {
    const Both<std::string> ids = ends_of(repository, *range, notes);
    return for_both([&](Side side) { return Revision{.id = ids[side]}; });
  }
  if (repository.checkout().empty()) throw SetupError("a bare repository has no working tree; name two revisions");
  return {{.id = base_of(repository, first, notes)},
          staged ? Revision{Revision::Kind::Index, "index"} : Revision{Revision::Kind::WorkingTree, "working tree"}};
}

}  // namespace equiv::gate::git
