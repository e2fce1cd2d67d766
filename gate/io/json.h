// JSON as equiv writes it for people and scripts: keys in the order given, and never invalid UTF-8.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "core/system/deadline.h"

template <>
struct nlohmann::adl_serializer<equiv::Seconds> {
  static void to_json(auto& json, equiv::Seconds span) { json = span.count(); }
  static void from_json(const auto& json, equiv::Seconds& span) { span = equiv::Seconds(json.template get<double>()); }
};

namespace equiv::gate {

using Json = nlohmann::ordered_json;

inline std::string written(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json unless_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace equiv::gate
