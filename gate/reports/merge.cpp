#include "gate/reports/merge.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/reports/formats.h"
#include "gate/reports/overview.h"

namespace equiv::gate::reports {
namespace {

struct Piece {
  std::string file;
  Document document;
};

std::string versions_of(const Document& document) {
  return short_name(document.versions.before) + " with " + short_name(document.versions.after);
}

// Empty if the two are of one run.
std::string difference_between(const Document& one, const Document& first) {
  if (one.part->shard.count != first.part->shard.count)
    return fmt::format("it is one of {} shards, not of {}", one.part->shard.count, first.part->shard.count);
  if (one.part->run != first.part->run || one.edits.size() != first.edits.size()) {
    return one.versions != first.versions
               ? fmt::format("it compares {}, not {}", versions_of(one), versions_of(first))
               : "its sources, flags, selection of functions, equiv.toml or release of equiv differ";
  }
  if (one.allowed != first.allowed || one.requires_all_inputs != first.requires_all_inputs)
    return "its --allow or --require differs";
  return "";
}

void require_all_of(unsigned count, const std::map<unsigned, Piece>& pieces) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<unsigned> missing;
  for (unsigned index = 1; index <= count; ++index) {
    if (!pieces.contains(index)) missing.push_back(index);
  }
  if (missing.empty()) return;
  const bool is_cut = missing.size() > kMostNamed;
  const char* plural = missing.size() > 1 ? "s" : "";
  missing.resize(std::min(missing.size(), kMostNamed));
  throw SetupError(
      fmt::format("missing: shard{} {}{} of {}", plural, fmt::join(missing, ", "), is_cut ? " and more" : "", count));
}

template <class Item>
void add_new(const std::vector<Item>& items, std::vector<Item>& all) {
  for (const Item& item : items) {
    if (std::ranges::find(all, item) == all.end()) all.push_back(item);
  }
}

Document joined(const std::map<unsigned, Piece>& pieces) {
  Document whole = pieces.begin()->second.document;
  whole.entries.clear();
  for (const auto& [index, piece] : pieces) {
    const Document& document = piece.document;
    whole.entries.insert(whole.entries.end(), document.entries.begin(), document.entries.end());
    add_new(document.unchecked, whole.unchecked);
    add_new(document.notes, whole.notes);
    add_new(document.callouts, whole.callouts);
    whole.seconds = std::max(whole.seconds, document.seconds);
  }
  std::ranges::sort(whole.entries, {}, &Entry::id);
  for (std::size_t id = 0; id < std::max(whole.entries.size(), whole.part->results); ++id) {
    if (id >= whole.entries.size() || id >= whole.part->results || whole.entries[id].id != id)
      throw SetupError(fmt::format("the shards do not hold each of the run's {} results once", whole.part->results));
  }
  whole.part.reset();
  whole.mark_harmless();
  whole.drop_shown_declarations();
  return whole;
}

}  // namespace

Document merge(const std::vector<std::string>& files) {
  std::map<unsigned, Piece> pieces;  // by index
  for (const std::string& file : files) {
    Document document = read_document(file);
    if (!document.part && files.size() == 1) return document;
    if (!document.part) throw SetupError(file + " is the report of a whole run, not of a --shard");
    if (!pieces.empty()) {
      const Piece& first = pieces.begin()->second;
      if (const std::string why = difference_between(document, first.document); !why.empty())
        throw SetupError(fmt::format("{} is not of the same run as {}: {}", file, first.file, why));
    }
    const auto [index, count] = document.part->shard;
    if (pieces.contains(index))
      throw SetupError(fmt::format("shard {} of {} is repeated: {} and {}", index, count, pieces.at(index).file, file));
    pieces.emplace(index, Piece{file, std::move(document)});
  }
  require_all_of(pieces.begin()->second.document.part->shard.count, pieces);
  return joined(pieces);
}

}  // namespace equiv::gate::reports
