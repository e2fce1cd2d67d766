// The index of a C++ unit holds millions of small values, and a JSON tree of them costs as much as the parse that the
// cache is to spare. So they are written one after the other, as they lie in memory. Only the same build of equiv can
// read them back, which is all that the cache allows.
#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>

#include <nlohmann/detail/macro_scope.hpp>

#define EQUIV_PACKED_FIELD(field) visit(record.field);
// Names the fields of a struct that are kept. It goes in the struct's namespace.
#define EQUIV_PACKED_FIELDS(Type, ...)                                         \
  template <class Record, class Visit>                                         \
    requires std::same_as<std::remove_const_t<Record>, Type>                   \
  void visit_fields(Record& record, Visit& visit) {                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(EQUIV_PACKED_FIELD, __VA_ARGS__)) \
  }

namespace equiv::probe {

struct Packer {
  std::string bytes;

  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::same_as<T, std::string>) {
      (*this)(static_cast<std::uint32_t>(value.size()));
      bytes += value;
    } else if constexpr (std::ranges::range<T>) {
      (*this)(static_cast<std::uint32_t>(value.size()));
      for (const auto& element : value) (*this)(element);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first);
      (*this)(value.second);
    } else if constexpr (requires { value.has_value(); }) {
      (*this)(value.has_value());
      if (value) (*this)(*value);
    } else {
      visit_fields(value, *this);
    }
  }
};

struct Unpacker {
  std::string_view rest;
  bool has_failed = false;

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (std::same_as<T, std::string>) {
      value = take(next<std::uint32_t>());
    } else if constexpr (std::ranges::range<T>) {
      value.clear();
      for (auto left = next<std::uint32_t>(); left > 0 && !has_failed; --left) {
        if constexpr (requires { typename T::mapped_type; }) {
          value.insert(value.end(), next<std::pair<typename T::key_type, typename T::mapped_type>>());
        } else {
          value.insert(value.end(), next<typename T::value_type>());
        }
      }
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first);
      (*this)(value.second);
    } else if constexpr (requires { value.has_value(); }) {
      if (next<bool>()) value = next<typename T::value_type>();
    } else {
      visit_fields(value, *this);
    }
  }

 private:
  template <class T>
  T next() {
    T value{};
    (*this)(value);
    return value;
  }

  std::string_view take(std::size_t size) {
    has_failed |= size > rest.size();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
};

}  // namespace equiv::probe
