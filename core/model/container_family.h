// The standard library's types that hold some number of elements of one type.
#pragma once

#include <optional>

namespace equiv {

enum class ContainerFamily {
  Text,  // std::string and its wide kin
  Vector,
  View,    // string_view, span, initializer_list: its elements lie elsewhere
  Nodes,   // deque, list, set, map
  Hashed,  // unordered_set, unordered_map
  Optional,
  Owner,   // unique_ptr
  Sharer,  // shared_ptr
};

inline bool is_contiguous(std::optional<ContainerFamily> family) {
  return family == ContainerFamily::Text || family == ContainerFamily::Vector || family == ContainerFamily::View;
}
inline bool is_smart_pointer(std::optional<ContainerFamily> family) {
  return family == ContainerFamily::Owner || family == ContainerFamily::Sharer;
}
inline bool holds_at_most_one(std::optional<ContainerFamily> family) {
  return family == ContainerFamily::Optional || is_smart_pointer(family);
}

}  // namespace equiv
