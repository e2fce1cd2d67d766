#include "gate/settings/shard.h"

#include <charconv>

#include <fmt/format.h>

#include "core/model/obstacle.h"

namespace equiv::gate {

Shard parse_shard(const std::string& text) {
  const auto number = [](std::string_view digits) {
    unsigned value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)), slash == std::string::npos ? 0 : number(text.substr(slash + 1))};
  if (!is_valid(shard))
    throw SetupError(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", kMostShards, text));
  return shard;
}

}  // namespace equiv::gate
