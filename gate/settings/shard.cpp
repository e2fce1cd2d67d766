#include "gate/settings/shard.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/obstacle.h"

namespace equiv::gate {

Shard parse_shard(const std::string& text) {
  const auto [index, count] = llvm::StringRef(text).split('/');
  Shard shard;
  if (!llvm::to_integer(index, shard.index, 10) || !llvm::to_integer(count, shard.count, 10) || !is_valid(shard))
    throw SetupError(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", kMostShards, text));
  return shard;
}

}  // namespace equiv::gate
