#include "gate/git/blobs.h"

#include <algorithm>

#include <fmt/format.h>

namespace equiv::gate::git {
namespace {

constexpr std::size_t kBatch = 1024;

}  // namespace

void Blobs::prefetch(std::vector<std::string> ids) {
  const auto is_known = [&](const std::string& id) { return find(id) != nullptr; };
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::erase_if(ids, is_known);
  if (ids.empty()) return;
  try {
    fetch_absent(ids);
    std::erase_if(ids, is_known);
    parallel_for((ids.size() + kBatch - 1) / kBatch, available_cores(), [&](std::size_t batch) {
      const auto rest = std::span(ids).subspan(batch * kBatch);
      std::vector<BlobContent> blobs =
          repository_.ask(&Backend::read, rest.first(std::min(kBatch, rest.size())), Object::Type::Blob);
      for (std::size_t i = 0; i < blobs.size(); ++i) keep(rest[i], std::move(blobs[i]));
    });
  } catch (const SetupError& error) {
    for (const std::string& id : ids) keep(id, {.failure = error.what()});
  }
}

std::string Blobs::read(const std::string& id, const std::string& path) {
  if (find(id) == nullptr) prefetch({id});
  const BlobContent& blob = *find(id);
  if (!blob.failure.empty()) throw SetupError(fmt::format("cannot read {}: {}", path, blob.failure));
  return blob.bytes;
}

void Blobs::fetch_absent(const std::vector<std::string>& ids) {
  const std::vector<std::string> remotes = repository_.promisors();
  if (remotes.empty()) return;
  for (const auto& [id, cause] : repository_.ask(&Backend::fetch, ids, remotes)) {
    keep(id, {.failure = fmt::format("this partial clone lacks it and could not fetch it ({}); run: {}", cause,
                                     repository_.fetch_command({remotes.front(), id}))});
  }
}

void Blobs::keep(const std::string& id, BlobContent blob) {
  const std::scoped_lock lock(mutex_);
  blobs_.insert({id, std::move(blob)});
}

const BlobContent* Blobs::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = blobs_.find(id);
  return found != blobs_.end() ? &found->second : nullptr;
}

}  // namespace equiv::gate::git
