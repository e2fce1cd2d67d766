#include "gate/intent/acceptance_digest.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/flags.h"
#include "core/system/digest.h"
#include "probe/compile/origin_macros.h"
#include "probe/program/graph.h"

namespace equiv::gate::intent {
namespace {

using probe::Node;

constexpr std::size_t kDigits = 32;

// Stamps are stored, so these numbers must stay.
int stored_kind_of(const Shape& shape) {
  const std::array is_kind{shape.is_opaque(),           shape.is<layout::Void>(),  shape.is<layout::Bool>(),
                           shape.is<layout::Integer>(), shape.is<layout::Float>(), shape.is<layout::Enum>(),
                           shape.is<layout::Record>(),  shape.is<layout::Array>(), shape.is<layout::Pointer>()};
  return std::ranges::find(is_kind, true) - is_kind.begin();
}

// What the bits of a function's parameters and result mean.
class Interface {
 public:
  explicit Interface(const Node& node) : shapes_(node.index->shapes) {
    const Function& function = node.definition->function;
    add(function.result);
    for (const Parameter& parameter : function.parameters) {
      digest_.add(parameter.default_value);
      add(parameter.shape);
    }
  }

  std::string hex() const { return digest_.hex(); }

 private:
  void add(ShapeId id) {
    // An id depends on what else the unit holds, so shapes are numbered as they are met.
    const auto [number, is_new] = met_.try_emplace(id, met_.size());
    digest_.add(std::to_string(number->second));
    if (!is_new) return;
    const Shape& shape = shapes_.at(id);
    const std::uint64_t count = shape.is<layout::Array>() ? shape.as<layout::Array>().count
                                                          : or_default(shape.get_if<layout::Container>()).count;
    digest_.add(fmt::format("{} {} {} {}", stored_kind_of(shape), shape.size, shape.is_signed(), count));
    if (!shape.unit().empty()) digest_.add(shape.unit());
    if (shape.is_opaque()) digest_.add(shape.name);
    if (shape.is<layout::Array, layout::Pointer>()) add(shape.element());
    for (const auto& [name, value] : or_default(shape.get_if<layout::Enum>()).enumerators)
      digest_.add(name).add(std::to_string(value));
    for (const layout::Field& field : shape.fields()) {
      digest_.add(fmt::format("{} {} {}", field.name, field.bit_offset, field.bit_width));
      add(field.shape);
    }
    for (const ShapeId part : shape.parts()) add(part);
  }

  const ShapeTable& shapes_;
  std::map<ShapeId, std::size_t> met_;
  Digest digest_;
};

std::string digest_about(const Function& function, const std::set<std::string_view>& facts) {
  Digest digest;
  digest.add(function.file).add(function.symbol);
  for (const std::string_view fact : facts) digest.add(fact);
  return digest.hex().substr(0, kDigits);
}

// What its code means by the offsets and the numbers in it.
std::string layouts_of(const Node& node) {
  Digest digest;
  if (node.definition->function.kind == Function::Kind::Variable) digest.add(Interface(node).hex());
  const auto& values = node.index->unit.member_values;
  for (const std::string& member : node.definition->members_named) {
    if (values.contains(member)) digest.add(member).add(std::to_string(values.at(member)));
  }
  return digest.hex();
}

// Without equiv's own, which a later release may change, and without the folders of this machine.
Flags flags_of_project(const Unit& unit) {
  Flags flags = unit.flags;
  std::erase_if(flags, [&](const std::string& flag) {
    return probe::sets_origin_macro(flag) || flag.starts_with("-W") || flag.starts_with('/') || flag.starts_with("-I/");
  });
  return flags;
}

// This is a stored format: what a later release computes here must be what an earlier one wrote.
std::string sources_of(const probe::UnitIndex& index) {
  const Unit& unit = index.unit;
  Digest digest;
  digest.add(unit.path).add(flags_of_project(unit));
  if (unit.doubt && unit.doubt->reason == Reason::UnsupportedFlag) digest.add(unit.doubt->detail);
  for (const auto& [path, sha256] : unit.sources) digest.add(path).add(sha256);
  return digest.hex();
}

template <class Key, class Value, class Make>
const Value& kept(std::map<const Key*, Value>& known, const Key& key, Make make) {
  const auto found = known.find(&key);
  return (found != known.end() ? found : known.emplace(&key, make(key)).first)->second;
}

}  // namespace

Both<AcceptanceDigest> AcceptanceDigester::stamps_of(const Both<const Node*>& nodes) {
  return for_both(
      [&](Side side) { return kept(stamps_, *nodes[side], [&](const Node& node) { return stamp_of(node); }); });
}

AcceptanceDigest AcceptanceDigester::stamp_of(const Node& root) {
  const std::string interface = Interface(root).hex();
  std::set<std::string_view> code{root.fingerprint, interface};
  std::set<std::string_view> sources;
  for (const Node* node : reach_of(root, /*through_indirect_calls=*/true)) {
    if (node->definition != nullptr) code.insert(kept(layouts_, *node, layouts_of));
    sources.insert(kept(sources_, *node->index, sources_of));
  }
  return {digest_about(root.definition->function, code), digest_about(root.definition->function, sources)};
}

}  // namespace equiv::gate::intent
