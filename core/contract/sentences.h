// Cuts a comment into sentences, and brings the many ways of saying one thing to one spelling. With the parameter n:
//
//   "@param n must not be negative"   ->   must >= 0, about n
//   "\pre `n` is at most MAX_N"       ->   requires $0 is <= 64
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/function.h"

namespace equiv::contract {

struct Sentence {
  std::string text;  // as written
  // In lower case. A parameter is $ and its position, and a call with no arguments is its name as written, with ().
  std::vector<std::string> words;
  std::optional<std::uint32_t> topic;  // the parameter whose description it is part of
  bool is_about_result = false;

  // Whether it has any of these words, which are parted by spaces.
  bool has(std::string_view list) const;
};

std::vector<Sentence> sentences_of(const Comment& comment);

std::optional<std::uint32_t> parameter_in(std::string_view word);
std::optional<double> number_in(std::string_view word);

}  // namespace equiv::contract
