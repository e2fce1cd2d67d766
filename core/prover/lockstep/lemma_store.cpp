#include "core/prover/lockstep/lemma_store.h"

#include <condition_variable>
#include <map>
#include <mutex>

#include <llvm/ADT/ScopeExit.h>
#include <nlohmann/json.hpp>

#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "core/verdict/archive.h"

namespace equiv::prover::lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InductionProof, relations, relations_hold, matches, reachability, assumptions)

namespace {

using nlohmann::json;

constexpr std::chrono::milliseconds kWatchInterval{10};

struct Entry {
  std::optional<Finding> finding;
  ProofEffort effort = ProofEffort::FastPass;
  Seconds time_allowed{};
  bool is_being_searched = false;

  const InductionProof* proof() const { return finding ? std::get_if<InductionProof>(&*finding) : nullptr; }
};

struct Shared {
  std::mutex mutex;
  std::condition_variable has_changed;
  std::map<std::string, Entry> entries;
  std::map<std::string, unsigned> inlinings;
};

Shared& shared() {
  static Shared known;
  return known;
}

std::string key_of(std::string_view kind, const std::string& code) {
  return Digest().add(kind).add(toolchain::identity()).add(code).hex();
}

// The ledger checks the answers of its queries, as it does those of a fresh proof.
std::optional<InductionProof> proof_in(const std::string& text) try {
  return json::parse(text).get<InductionProof>();
} catch (const json::exception&) {
  return std::nullopt;
}

}  // namespace

std::optional<InductionProof> LemmaStore::proof_of(const std::string& code) const {
  {
    const std::scoped_lock lock(shared().mutex);
    if (const InductionProof* proof = shared().entries[code].proof()) return *proof;
  }
  const std::optional<std::string> text = cache_ != nullptr ? cache_->get(key_of("lemma", code)) : std::nullopt;
  return text ? proof_in(*text) : std::nullopt;
}

Finding LemmaStore::find(const std::string& code, ProofEffort effort, const Deadline& deadline,
                         llvm::function_ref<Finding()> search) const {
  if (std::optional<InductionProof> proof = proof_of(code)) return *std::move(proof);
  std::unique_lock lock(shared().mutex);
  Entry& entry = shared().entries[code];
  while (entry.is_being_searched) {
    if (deadline.passed()) return TraceMismatch{"the time for a proof ran out"};
    shared().has_changed.wait_for(lock, kWatchInterval);
  }
  const Seconds time_allowed = deadline.remaining();
  const bool could_do_better = effort > entry.effort || time_allowed > 2 * entry.time_allowed;
  if (entry.finding && (entry.proof() != nullptr || !could_do_better)) return *entry.finding;

  entry.is_being_searched = true;
  lock.unlock();
  const auto end_search = llvm::make_scope_exit([&] {
    if (!lock.owns_lock()) lock.lock();
    entry.is_being_searched = false;
    shared().has_changed.notify_all();
  });
  Finding finding = search();
  if (const auto* proof = std::get_if<InductionProof>(&finding); proof != nullptr && cache_ != nullptr)
    cache_->put(key_of("lemma", code),
                json(*proof).dump(-1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace));
  lock.lock();
  // A search that was stopped early was not allowed the rest of its time.
  entry = {finding, effort, time_allowed - (deadline.passed() ? deadline.remaining() : Seconds())};
  return finding;
}

void LemmaStore::note_inlining(const std::string& pair, unsigned level) const {
  if (cache_ != nullptr) cache_->put(key_of("inlining", pair), std::string(level, '+'));
  const std::scoped_lock lock(shared().mutex);
  shared().inlinings[pair] = level;
}

unsigned LemmaStore::inlining_for(const std::string& pair) const {
  {
    const std::scoped_lock lock(shared().mutex);
    if (const auto known = shared().inlinings.find(pair); known != shared().inlinings.end()) return known->second;
  }
  return cache_ != nullptr ? cache_->get(key_of("inlining", pair)).value_or("").size() : 0;
}

}  // namespace equiv::prover::lockstep
