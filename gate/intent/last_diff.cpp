#include "gate/intent/last_diff.h"

#include <nlohmann/json.hpp>

#include "core/model/json.h"
namespace equiv::gate::intent {
namespace {

std::string key_for(const fs::path& checkout) { return "the last diff in " + checkout.string(); }

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AcceptanceDigest, code, sources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<AcceptanceDigest>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Acceptance, function, signature, file, example, stamps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DiffEntry, entry, verdict, cause, fingerprints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastDiff, findings, removed, is_whole, is_current)

void remember(const LastDiff& diff, const fs::path& checkout, const Cache& cache) {
  cache.put(key_for(checkout), nlohmann::json(diff).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::optional<LastDiff> recall_last_diff(const fs::path& checkout, const Cache& cache) {
  const std::optional<std::string> text = cache.get(key_for(checkout));
  return text ? std::optional(nlohmann::json::parse(*text).get<LastDiff>()) : std::nullopt;
}

}  // namespace equiv::gate::intent
