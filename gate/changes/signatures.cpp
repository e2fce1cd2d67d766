#include "gate/changes/signatures.h"

#include <tuple>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using probe::Node;

const Shape& without_reference(const ShapeTable& shapes, ShapeId id) {
  return shapes[shapes[id].is_reference() ? shapes[id].element() : id];
}

// Whether the new type tells two arguments apart that the old one converted to the same value.
bool keeps_more(const Shape& was, const Shape& is, Language language) {
  // In C++ nothing but the enum itself converts to an enum.
  if (!was.is_number() || !is.is_number() || (was.is<layout::Enum>() && language == Language::Cxx)) return false;
  const auto is_whole = [](const Shape& type) { return type.is<layout::Integer, layout::Enum>(); };
  return is.size > was.size || (!was.is_same_kind(is) && !(is_whole(was) && is_whole(is)));
}

// Through a callback or a virtual function.
bool may_run_callers_code(const Node& node) {
  const auto is_callable = [&](const Parameter& parameter) {
    return without_reference(node.index->shapes, parameter.shape).is<layout::Callable>();
  };
  return llvm::any_of(node.definition->function.parameters, is_callable) ||
         llvm::any_of(reach_of(node, /*through_indirect_calls=*/false), [](const Node* reached) {
           return reached->definition != nullptr && !reached->symbol->indirect_calls.empty();
         });
}

// What becomes of the argument at that position; or empty, if it arrives as it did.
std::string edit_to_argument(const Both<const Node*>& nodes, std::size_t at) {
  const auto ids = for_both([&](Side side) { return nodes[side]->definition->function.parameters[at].shape; });
  const auto shapes = for_both([&](Side side) { return &nodes[side]->index->shapes; });
  const Shape& was = without_reference(*shapes.before, ids.before);
  if (keeps_more(was, without_reference(*shapes.after, ids.after), nodes.before->index->unit.language))
    return "so an argument of another type is converted otherwise";
  if ((*shapes.before)[ids.before].is_reference() || !(*shapes.after)[ids.after].is_reference()) return "";
  // A constant that only its class declares has no address, and a volatile variable does not bind.
  const bool is_scalar = was.is_number() || was.is<layout::Pointer>();
  return (is_scalar && !nodes.after->definition->function.is_instantiation) || may_run_callers_code(*nodes.after)
             ? "so it is the caller's own object, and no copy"
             : "";
}

// The engines compare a result's value. Where no header declares a function, each caller has declared its type.
bool has_undeclared_new_result(const Both<const Node*>& nodes, const probe::IdentifierIndex& identifiers) {
  const Function& function = nodes.after->definition->function;
  const auto types = for_both([&](Side side) {
    const Shape& result = nodes[side]->index->shapes[nodes[side]->definition->function.result];
    return std::tuple(result.is_opaque() ? 0 : result.kind.index(), result.size, result.is_signed(),
                      result.is_reference());
  });
  const auto is_header = [](const std::string& path) { return probe::kind_of(path) == probe::FileKind::Header; };
  return function.kind == Function::Kind::Free && !function.is_instantiation && !types.same() &&
         llvm::none_of(identifiers.files_with(identifier_of(function.symbol)), is_header);
}

}  // namespace

std::vector<ChangedDeclaration> edits_to_calls(const Analysis& analysis) {
  std::vector<ChangedDeclaration> edits;
  for (const Change& change : analysis.changes().affected) {
    const Both<const Node*>& nodes = change.nodes;
    if (nodes.before->definition == nullptr || nodes.after->definition == nullptr) continue;
    const Function& was = nodes.before->definition->function;
    const Function& is = nodes.after->definition->function;
    if (!was.is_public || was.has_receiver() != is.has_receiver()) continue;
    const auto add = [&](const std::string& part, const Both<ShapeId>& types, const std::string& consequence) {
      const auto texts =
          for_both([&](Side side) { return part + ": " + nodes[side]->index->shapes[types[side]].name; });
      edits.push_back({is.name, "function", is.file, is.line, {texts.before, texts.after + consequence}});
    };
    if (has_undeclared_new_result(nodes, analysis.codebase().identifiers())) add("result", {was.result, is.result}, "");
    const std::size_t first = is.has_receiver() ? 1 : 0;
    for (std::size_t at = first; at < std::min(was.parameters.size(), is.parameters.size()); ++at) {
      if (const std::string edit = edit_to_argument(nodes, at); !edit.empty())
        add(fmt::format("parameter {}", at - first + 1), {was.parameters[at].shape, is.parameters[at].shape},
            ", " + edit);
    }
  }
  return edits;
}

}  // namespace equiv::gate
