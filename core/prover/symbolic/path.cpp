#include "core/prover/symbolic/path.h"

namespace equiv::prover {

Term Path::absorb(const Path& other, const std::vector<Block>& blocks) {
  const Term is_other = PathCondition::absorb(other);
  for (const auto& [id, contents] : other.changed) changed.try_emplace(id, blocks[id].initial);
  for (auto& [id, contents] : changed) {
    const auto theirs = other.changed.find(id);
    const std::shared_ptr<Contents>& rival = theirs == other.changed.end() ? blocks[id].initial : theirs->second;
    if (rival != contents) contents = std::make_shared<Contents>(Contents::merge(is_other, *rival, *contents));
  }
  return is_other;
}

}  // namespace equiv::prover
