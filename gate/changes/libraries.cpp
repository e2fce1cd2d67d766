#include "gate/changes/libraries.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/libc.h"
#include "gate/changes/start_up.h"
#include "probe/build/targets.h"

namespace equiv::gate {
namespace {

using probe::Node;
using Linkage = probe::Symbol::Linkage;

// The names of the libraries that hold the source, and that users link.
std::set<std::string> libraries_with(const std::string& source, const probe::Build& build) {
  std::set<std::string> names;
  for (const probe::Target& target : build.targets) {
    if (target.kind == probe::Target::Kind::Library && target.role != probe::Role::Auxiliary &&
        llvm::is_contained(target.sources, source) && !is_part_of_a_program(target, build))
      names.insert(target.name);
  }
  return names;
}

bool is_in_c_library(const std::string& symbol) {
  // The math library's handle finds the C library's names too.
  static void* const library = dlopen(LIBM_SO, RTLD_LAZY);
  return dlsym(library, symbol.c_str()) != nullptr;
}

// Going by its name in the source, since `static` changes a symbol's name in C++.
bool has_namesake(const Node& node, const probe::Graph& graph, bool must_be_private) {
  return llvm::any_of(graph.nodes(), [&, name = node.readable_name()](const Node& one) {
    return (!must_be_private || one.symbol->linkage == Linkage::Private) && one.readable_name() == name;
  });
}

// Each library that defines the name, and how; or nothing, unless two of them have other code for it.
std::set<std::string> rival_libraries(const std::string& symbol, const probe::Graph& graph, const probe::Build& build) {
  std::set<std::string> rivals;
  std::set<std::string_view> codes;
  std::set<std::set<std::string>> homes;
  for (const Node* node : graph.exported(symbol)) {
    const std::set<std::string> libraries = libraries_with(node->index->unit.path, build);
    if (!node->symbol->serves_other_units() || libraries.empty()) continue;
    codes.insert(node->fingerprint);
    homes.insert(libraries);
    for (const std::string& library : libraries)
      rivals.insert((node->symbol->linkage == Linkage::Weak ? "weak in " : "strong in ") + library);
  }
  return codes.size() > 1 && homes.size() > 1 ? rivals : std::set<std::string>();
}

// The names that a source leaves to libraries which a user has to ask for.
std::set<std::string> extra_needs_of(const std::string& source, const probe::Graph& graph, const probe::Build& build) {
  std::set<std::string> needs;
  for (const Node& node : graph.nodes()) {
    if (node.index->unit.path != source) continue;
    for (const auto& [reference, targets] : node.links) {
      if (libc::math_error_of(reference->name) != libc::MathError::None) needs.insert("libm");
      if (!build.link_flags.empty() && !libc::is_ordinary(reference->name) &&
          (targets.empty() || targets.front()->index != node.index))
        needs.insert(reference->name);
    }
  }
  return needs;
}

bool defines_anything(const std::string& source, const probe::Graph& graph) {
  return llvm::any_of(graph.nodes(), [&](const Node& node) {
    return node.index->unit.path == source && node.symbol->serves_other_units();
  });
}

// The member that a definition has left, if users could have done without it there and now cannot; or empty.
std::string member_merged_with(const Node& node, const Both<const probe::Graph*>& graphs, const probe::Build& build) {
  const std::string& home = node.index->unit.path;
  const std::vector<const Node*>& old_selves = graphs.before->exported(node.symbol->name);
  if (old_selves.empty() || llvm::any_of(old_selves, [&](const Node* old) { return old->index->unit.path == home; }))
    return "";
  const std::string& old_home = old_selves.front()->index->unit.path;
  // A source that was only renamed or split holds nothing from a second one.
  for (const Node& neighbour : graphs.after->nodes()) {
    if (neighbour.index != node.index || !neighbour.symbol->serves_other_units()) continue;
    for (const Node* old : graphs.before->exported(neighbour.symbol->name)) {
      const std::string& other_home = old->index->unit.path;
      if (other_home != old_home && (!defines_anything(old_home, *graphs.after) ||
                                     !std::ranges::includes(extra_needs_of(other_home, *graphs.before, build),
                                                            extra_needs_of(home, *graphs.after, build))))
        return old_home;
    }
  }
  return "";
}

// The member that a definition has left, if its start-up code has stayed behind and so may no longer run; or empty.
std::string start_up_left_by(const Node& node, const Both<const probe::Graph*>& graphs) {
  for (const Node* old : graphs.before->exported(node.symbol->name)) {
    // A unit that has only an inline copy was never linked for its sake.
    if (!old->symbol->serves_other_units() || old->index->unit.path == node.index->unit.path) continue;
    for (const Node& start_up : graphs.after->nodes()) {
      if (runs_at_start_up(start_up) && start_up.index->unit.path == old->index->unit.path &&
          !state_of(start_up).empty())
        return old->index->unit.path;
    }
  }
  return "";
}

}  // namespace

std::vector<ChangedDeclaration> edits_to_users_links(const Analysis& analysis) {
  const auto graphs = for_both([&](Side side) { return &analysis.programs()[side]->graph(); });
  const probe::Build& build = analysis.commands(Side::New).setup().build;
  const bool exports_all = !build.unjudged.contains("-fvisibility=hidden");
  const probe::Tree& old_tree = analysis.commands(Side::Old).tree();
  const bool was_header_only =
      !old_tree.is_single_file() && llvm::none_of(old_tree.files(), [&](const std::string& path) {
        return probe::kind_of(path) == probe::FileKind::Source && old_tree.owner_of(path) == probe::Owner::Library;
      });
  std::vector<ChangedDeclaration> edits;
  for (const Node& node : graphs.after->nodes()) {
    if (!node.symbol->serves_other_units()) continue;
    const std::string& source = node.index->unit.path;
    const auto add = [&](const std::string& was, const std::string& is) {
      const std::uint32_t line = node.definition != nullptr ? node.definition->function.line : 1;
      edits.push_back({node.readable_name(), "linkage", source, line, {was, is}});
    };
    const bool is_newly_external = graphs.before->exported(node.symbol->name).empty();
    if (is_newly_external && is_in_c_library(node.symbol->name))
      add("the C library's", "defined here, for its users too");
    if (was_header_only && probe::kind_of(source) == probe::FileKind::Source &&
        has_namesake(node, *graphs.before, /*must_be_private=*/false))
      add("defined in a header", "defined in a source, which users must now link");
    const std::set<std::string> libraries = libraries_with(source, build);
    const auto is_in = [&](std::string_view extension) {
      return llvm::any_of(libraries, [&](const std::string& library) { return library.ends_with(extension); });
    };
    const bool is_replaceable = exports_all && is_in(".so");
    if (is_newly_external && (is_replaceable || is_in(".a")) &&
        has_namesake(node, *graphs.before, /*must_be_private=*/true))
      add("static", is_replaceable ? "exported, so that a user's definition of the name replaces it"
                                   : "external, so that it clashes with a user's definition of the name");
    if (!is_newly_external && std::max(graphs.before->exported(node.symbol->name).size(),
                                       graphs.after->exported(node.symbol->name).size()) > 1) {
      const auto rivals = for_both([&](Side side) {
        const auto all = rival_libraries(node.symbol->name, *graphs[side], analysis.commands(side).setup().build);
        return all.empty() ? "has one meaning" : fmt::to_string(fmt::join(all, ", "));
      });
      if (!rivals.same()) add(rivals.before, rivals.after);
    }
    if (!is_in(".a")) continue;
    if (const std::string member = start_up_left_by(node, graphs); !member.empty())
      add("brings the start-up code of " + member + " into a link", "does not");
    if (const std::string member = member_merged_with(node, graphs, build); !member.empty())
      add("linked only by the users of " + member, "linked by all users of " + source);
  }
  return edits;
}

}  // namespace equiv::gate
