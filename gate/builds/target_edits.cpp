#include "gate/builds/target_edits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"

namespace equiv::gate {
namespace {

using probe::Build;
using probe::Role;
using probe::Target;

// Of weak definitions the first wins. Constructor functions and C++'s initialisers run in the order of the link.
bool depends_on_order(const probe::Tree& tree, const std::string& source) {
  return probe::language_of(source) == Language::Cxx ||
         llvm::any_of(split("weak __weak __weak__ WEAK __WEAK constructor __constructor__", ' '),
                      [&](std::string_view word) { return mentions(tree.text(source), word); });
}

// Searches the whole tree, so it is asked only of a flag that the other build lacks.
bool may_matter(const std::string& flag, const probe::Tree& tree) {
  const std::string_view macros = probe::macros_that_show(flag);
  return macros.empty() || llvm::any_of(tree.files(), [&](const std::string& path) {
           return tree.is_code(path) && tree.owner_of(path) != probe::Owner::Test &&
                  llvm::any_of(split(macros, ' '), std::bind_front(mentions, std::string_view(tree.text(path))));
         });
}

// Each completes "the build ...". A source that only one version has is judged by the functions that it holds.
std::set<std::string> facts_of(const Build& build, const Build& other, const Both<const probe::Tree*>& trees) {
  std::set<std::string> facts;
  for (const std::string& flag : build.unjudged) {
    if (!other.unjudged.contains(flag) && may_matter(flag, *trees.after)) facts.insert("has the flag " + flag);
  }
  for (const std::string& step : build.steps) facts.insert("has the step " + step);
  const auto is_in_both = [&](const std::string& path) {
    return trees.before->has_file(path) == trees.after->has_file(path);
  };
  for (const std::string& header : build.installed) {
    if (is_in_both(header)) facts.insert("installs " + header);
  }
  for (const Target& target : build.targets) {
    if (target.role == Role::Auxiliary || (target.is_run_as_test && !target.is_installed)) continue;
    facts.insert(fmt::format("{} {}", target.is_installed ? "installs" : "makes", target.name));
    for (const std::string& option : target.options)
      facts.insert(fmt::format("gives {} the option {}", target.name, option));
    std::string last;
    for (const std::string& library : target.libraries)
      facts.insert(fmt::format("links {} into {}{}", library, target.name, std::exchange(last, " after " + library)));
    last.clear();
    for (const std::string& source : llvm::make_filter_range(target.sources, is_in_both)) {
      const std::string order = depends_on_order(*trees.after, source) ? std::exchange(last, " after " + source) : "";
      facts.insert(fmt::format("links {} into {}{}", source, target.name, order));
    }
  }
  return facts;
}

}  // namespace

std::vector<std::string> target_edits(const Both<const Build*>& builds, const Both<const probe::Tree*>& trees) {
  const auto facts = for_both([&](Side side) { return facts_of(*builds[side], *builds[other(side)], trees); });
  std::vector<std::string> edits;
  for (const Side side : {Side::New, Side::Old}) {
    for (const std::string& fact : facts[side]) {
      if (!facts[other(side)].contains(fact))
        edits.push_back(fmt::format("the build {} {}", side == Side::New ? "now" : "no longer", fact));
    }
  }
  return edits;
}

bool is_input_of(const Build& build, const std::string& path) {
  const fs::path file = path;
  const std::string name = file.extension() == ".in" ? file.stem() : file.filename();
  const auto names_it = [&](const std::string& text) { return mentions(text, name); };
  return llvm::any_of(build.steps, names_it) || llvm::any_of(build.targets, [&](const Target& target) {
           return target.role != Role::Auxiliary &&
                  (llvm::is_contained(target.sources, path) || llvm::any_of(target.options, names_it));
         });
}

}  // namespace equiv::gate
