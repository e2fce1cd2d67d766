// One description of a type's keys, which serves both to write it as JSON and to read it back:
//
//   void map(auto& keys, Point& point) {
//     keys.required("x", point.x);
//     keys.optional("label", point.label);
//   }
//
// `map` is found by argument-dependent lookup. What is read may come from anyone, so each mistake in it throws a
// std::invalid_argument that names the key.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>

#include "core/model/side.h"
#include "gate/io/json.h"

namespace equiv::gate {

template <class T, template <class...> class Template>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstance<Template<Arguments...>, Template> = true;

inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

template <class T>
void map(auto& keys, Both<T>& pair) {
  keys.optional("old", pair.before);
  keys.optional("new", pair.after);
}

class JsonWriter {
 public:
  void required(const char* key, auto& value) { json_[key] = json_of(value); }
  // It may be missing, as in what an earlier release wrote.
  void optional(const char* key, auto& value) { required(key, value); }
  // An empty value is written as null.
  template <class T>
  void nullable(const char* key, T& value) {
    json_[key] = value == T() ? Json() : json_of(value);
  }
  // An empty value is left out.
  void sparse(const char* key, auto& value) {
    Json json = json_of(value);
    if (json.is_number() || json != Json(json.type())) json_[key] = std::move(json);
  }
  // It follows from the rest, and is not read.
  void derived(const char* key, const auto& make) { json_[key] = make(); }
  // Keys that lie in an object of their own, or null in its place.
  void nested(const char* key, const auto& map_inner, bool is_present = true) {
    JsonWriter inner;
    if (is_present) map_inner(inner);
    json_[key] = std::move(inner.json_);
  }

  template <class T>
  static Json json_of(T& value) {
    JsonWriter inner;
    if constexpr (kIsInstance<T, std::optional>) {
      return value ? json_of(*value) : Json();
    } else if constexpr (kIsInstance<T, std::vector>) {
      inner.json_ = Json::array();
      for (auto& item : value) inner.json_.push_back(json_of(item));
    } else if constexpr (std::is_same_v<T, Seconds>) {
      return std::round(value.count() * 1000) / 1000;
    } else if constexpr (std::is_constructible_v<Json, T>) {
      return value;
    } else {
      map(inner, value);
    }
    return std::move(inner.json_);
  }

 private:
  Json json_;
};

class JsonReader {
 public:
  explicit JsonReader(const Json& json) : json_(json) {}

  void required(const char* key, auto& value) {
    require(has(key), std::string("'") + key + "' is missing");
    optional(key, value);
  }
  void optional(const char* key, auto& value) try {
    if (has(key)) read(json_.at(key), value);
  } catch (const Json::type_error&) {
    throw std::invalid_argument(std::string("'") + key + "' has the wrong type");
  } catch (const std::out_of_range&) {
    throw std::invalid_argument(std::string("'") + key + "' is not a count");
  }
  void nullable(const char* key, auto& value) { optional(key, value); }
  void sparse(const char* key, auto& value) { optional(key, value); }
  void derived(const char*, const auto&) {}
  void nested(const char* key, const auto& map_inner, bool = true) {
    const Json nothing;
    require(!has(key) || json_.at(key).is_object(), std::string("'") + key + "' is not an object");
    JsonReader inner(has(key) ? json_.at(key) : nothing);
    map_inner(inner);
  }

 private:
  bool has(const char* key) const { return json_.contains(key) && !json_.at(key).is_null(); }

  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (kIsInstance<T, std::optional>) {
      read(json, *(value = typename T::value_type()));
    } else if constexpr (kIsInstance<T, std::vector>) {
      for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
    } else if constexpr (std::is_constructible_v<Json, T>) {
      if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>) {
        if (!json.is_number_unsigned() || json > std::numeric_limits<T>::max()) throw std::out_of_range("");
      }
      json.get_to(value);
    } else {
      JsonReader inner(json);
      map(inner, value);
    }
  }

  const Json& json_;
};

}  // namespace equiv::gate
