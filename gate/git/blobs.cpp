#include "gate/git/blobs.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::gate::git {
namespace {

constexpr std::size_t kBatch = 1024;

std::string as_lines(std::span<const std::string> ids) { return fmt::format("{}\n", fmt::join(ids, "\n")); }

bool user_forbids_fetching() {
  const char* value = std::getenv("GIT_NO_LAZY_FETCH");
  return value != nullptr && (std::string_view(value) == "1" || std::string_view(value) == "true");
}

// Takes "ID blob SIZE\nBYTES\n" off what `git cat-file --batch` printed, if all of that is there.
std::optional<std::string_view> take_blob(const std::string& id, std::string_view& answers) {
  const std::string opening = id + " blob ";
  if (!answers.starts_with(opening)) return std::nullopt;
  std::size_t size = 0;
  const char* line_end = std::from_chars(answers.data() + opening.size(), answers.data() + answers.size(), size).ptr;
  const std::size_t start = line_end - answers.data() + 1;
  if (start + size >= answers.size()) return std::nullopt;
  const std::string_view bytes = answers.substr(start, size);
  answers.remove_prefix(start + size + 1);
  return bytes;
}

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
      load(rest.first(std::min(kBatch, rest.size())));
    });
  } catch (const SetupError& error) {
    for (const std::string& id : ids) keep(id, {.failure = error.what()});
  }
}

std::string Blobs::read(const std::string& id, const std::string& path) {
  if (find(id) == nullptr) prefetch({id});
  const Blob& blob = *find(id);
  if (!blob.failure.empty()) throw SetupError(fmt::format("cannot read {}: {}", path, blob.failure));
  return blob.bytes;
}

// In a partial clone, cat-file would stop at the first that is absent.
std::vector<std::string> Blobs::absent_among(const std::vector<std::string>& ids) const {
  const std::string listed = repository_.output(
      {{"rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin"},
       as_lines(ids)},
      "cannot look for it");
  const std::vector<std::string_view> lines = split(listed, '\n');
  const std::set<std::string_view> present(lines.begin(), lines.end());
  std::vector<std::string> absent = ids;
  std::erase_if(absent, [&](const std::string& id) { return present.contains(id); });
  return absent;
}

void Blobs::fetch_absent(const std::vector<std::string>& ids) {
  const std::vector<std::string> remotes = repository_.promisors();
  if (remotes.empty()) return;
  std::vector<std::string> absent = absent_among(ids);
  std::string cause = "GIT_NO_LAZY_FETCH is set";
  for (const std::string& remote : remotes) {
    if (absent.empty() || user_forbids_fetching()) break;
    // As git fetches what it finds missing.
    cause = complaint_of(repository_.run({.arguments = {"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet",
                                                        "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no",
                                                        "--filter=blob:none", "--stdin", "--", remote},
                                          .input = as_lines(absent),
                                          .may_fetch = true}));
    absent = absent_among(absent);
  }
  for (const std::string& id : absent) {
    keep(id, {.failure = fmt::format("this partial clone lacks it and could not fetch it ({}); run: {}", cause,
                                     repository_.fetch_command({remotes.front(), id}))});
  }
}

void Blobs::load(std::span<const std::string> ids) {
  if (ids.empty()) return;
  const Completion completion = repository_.run({{"cat-file", "--batch", "--buffer"}, as_lines(ids)});
  std::string_view answers = completion.output;
  std::size_t done = 0;
  for (const std::string& id : ids) {
    if (const std::optional<std::string_view> bytes = take_blob(id, answers)) {
      keep(id, {.bytes = std::string(*bytes)});
    } else if (const std::string missing = id + " missing\n"; answers.starts_with(missing)) {
      answers.remove_prefix(missing.size());
      keep(id, {.failure = "the repository lacks its blob, " + id});
    } else {
      break;
    }
    ++done;
  }

  // The answers stop short at a damaged blob, or where there were too many bytes to keep. Halving isolates either.
  const std::span<const std::string> rest = ids.subspan(done);
  if (ids.size() > 1) {
    load(rest.first(rest.size() / 2));
    load(rest.subspan(rest.size() / 2));
  } else if (!rest.empty()) {
    keep(rest.front(),
         {.failure = completion.succeeded() ? "it is not a file of under 64 MiB" : complaint_of(completion)});
  }
}

void Blobs::keep(const std::string& id, Blob blob) {
  const std::scoped_lock lock(mutex_);
  blobs_.insert({id, std::move(blob)});
}

const Blobs::Blob* Blobs::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = blobs_.find(id);
  return found != blobs_.end() ? &found->second : nullptr;
}

}  // namespace equiv::gate::git
