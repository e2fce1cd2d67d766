#include "gate/pipeline/shards.h"

#include "core/system/digest.h"
#include "core/system/toolchain.h"

namespace equiv::gate {
namespace {

// What was to be judged, but not where or for how long: a shard may run on another machine, or again with more time.
std::string run_digest(const Report& report, std::string_view config) {
  Digest digest;
  digest.add(toolchain::equiv_version()).add(config);
  for (const Side side : kSides) digest.add(report.versions[side].starts_with('/') ? "" : report.versions[side]);
  for (const Result& result : report.results) {
    digest.add({result.function.file, result.function.symbol, result.configuration, result.fingerprints.before,
                result.fingerprints.after});
  }
  for (const RemovedFunction& removed : report.removed) digest.add(removed.function.symbol);
  for (const ChangedDeclaration& one : report.changed) digest.add({one.name, one.meanings.before, one.meanings.after});
  for (const Edit& edit : report.edits) digest.add({edit.name, edit.file, std::to_string(edit.line)});
  return digest.hex();
}

}  // namespace

std::set<std::size_t> left_to_others(const Shard& shard, const Report& report) {
  std::set<std::size_t> elsewhere;
  for (const Result& result : report.results) {
    if (result.edit.value_or(result.id) % shard.count + 1 != shard.index) elsewhere.insert(result.id);
  }
  return elsewhere;
}

void cut_to_shard(const Shard& shard, const std::set<std::size_t>& elsewhere, std::string_view config, Report& report) {
  if (shard.count == 1) return;
  report.part = {shard, run_digest(report, config), report.results.size()};
  // Every shard meets the files that cannot be analysed, and the first one answers for them.
  std::erase_if(report.results, [&](const Result& result) {
    return result.is_file() ? shard.index != 1 : elsewhere.contains(result.id);
  });
}

}  // namespace equiv::gate
