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
  Report report;
};

std::string versions_of(const Report& report) {
  return short_name(report.versions.before) + " with " + short_name(report.versions.after);
}

// Empty if the two are of one run.
std::string difference_between(const Report& one, const Report& first) {
  if (one.part->shard.count != first.part->shard.count)
    return fmt::format("it is one of {} shards, not of {}", one.part->shard.count, first.part->shard.count);
  if (one.part->run != first.part->run || one.edits.size() != first.edits.size() || one.advisory != first.advisory) {
    return one.versions != first.versions
               ? fmt::format("it compares {}, not {}", versions_of(one), versions_of(first))
               : "its sources, flags, selection of functions, equiv.toml or release of equiv differ";
  }
  if (one.policy != first.policy) return "its --allow or --require differs";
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

Report joined(const std::map<unsigned, Piece>& pieces) {
  Report whole = pieces.begin()->second.report;
  whole.results.clear();
  for (const auto& [index, piece] : pieces) {
    const Report& report = piece.report;
    whole.results.insert(whole.results.end(), report.results.begin(), report.results.end());
    for (const Result& result : report.results) {
      if (result.edit) whole.edits[*result.edit].exercise = report.edits[*result.edit].exercise;
    }
    if (!report.stopped.empty()) whole.stopped = report.stopped;
    add_new(report.unchecked, whole.unchecked);
    add_new(report.notes, whole.notes);
    add_new(report.callouts, whole.callouts);
    whole.elapsed = std::max(whole.elapsed, report.elapsed);
  }
  std::ranges::sort(whole.results, {}, &Result::id);
  for (std::size_t id = 0; id < std::max(whole.results.size(), whole.part->results); ++id) {
    if (id >= whole.results.size() || id >= whole.part->results || whole.results[id].id != id)
      throw SetupError(fmt::format("the shards do not hold each of the run's {} results once", whole.part->results));
  }
  whole.part.reset();
  // A shard cannot see that an internal function is harmless if the proofs of its callers fell to others.
  const auto is_proved = [&](std::size_t id) {
    return whole.find(id) != nullptr && whole.find(id)->is_proved_for_all_inputs();
  };
  for (Result& result : whole.results)
    result.is_harmless |= !result.public_callers.empty() && std::ranges::all_of(result.public_callers, is_proved);
  whole.drop_shown_declarations();
  return whole;
}

}  // namespace

Report merge(const std::vector<std::string>& files) {
  std::map<unsigned, Piece> pieces;  // by index
  for (const std::string& file : files) {
    Report report = read_report(file);
    if (!report.part && files.size() == 1) return report;
    if (!report.part) throw SetupError(file + " is the report of a whole run, not of a --shard");
    if (!pieces.empty()) {
      const Piece& first = pieces.begin()->second;
      if (const std::string why = difference_between(report, first.report); !why.empty())
        throw SetupError(fmt::format("{} is not of the same run as {}: {}", file, first.file, why));
    }
    const auto [index, count] = report.part->shard;
    if (pieces.contains(index))
      throw SetupError(fmt::format("shard {} of {} is repeated: {} and {}", index, count, pieces.at(index).file, file));
    pieces.emplace(index, Piece{file, std::move(report)});
  }
  require_all_of(pieces.begin()->second.report.part->shard.count, pieces);
  return joined(pieces);
}

}  // namespace equiv::gate::reports
