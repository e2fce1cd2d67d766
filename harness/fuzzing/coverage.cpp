#include "harness/fuzzing/coverage.h"

#include <llvm/Object/ObjectFile.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>

namespace equiv::harness {
namespace {

using llvm::coverage::CounterMappingRegion;
using Key = std::pair<std::uint64_t, std::uint64_t>;  // the hashes of a function's name and of its structure

std::map<Key, EditedFunctionCounters> counters_in(const llvm::object::ObjectFile& module) {
  using Data = llvm::RawInstrProf::ProfileData<std::uint64_t>;
  std::map<Key, EditedFunctionCounters> counters;
  for (const llvm::object::SectionRef& section : module.sections()) {
    if (llvm::expectedToOptional(section.getName()) !=
        llvm::getInstrProfSectionName(llvm::IPSK_data, llvm::Triple::ELF))
      continue;
    const llvm::StringRef bytes = llvm::expectedToOptional(section.getContents()).value_or("");
    for (std::size_t at = 0; at + sizeof(Data) <= bytes.size(); at += sizeof(Data)) {
      const auto& data = *reinterpret_cast<const Data*>(bytes.data() + at);
      counters[{data.NameRef, data.FuncHash}] = {section.getAddress() + at + data.CounterPtr, data.NumCounters};
    }
  }
  return counters;
}

Range range_of(const CounterMappingRegion& region) {
  return {{{region.LineStart, region.ColumnStart}, {region.LineEnd, region.ColumnEnd}}};
}

// The use of the outermost macro that it lies in; or itself.
Range site_of(const CounterMappingRegion& region, std::span<const CounterMappingRegion> regions) {
  const auto expands_it = [&](const CounterMappingRegion& other) {
    return other.Kind == CounterMappingRegion::ExpansionRegion && other.ExpandedFileID == region.FileID;
  };
  const auto expansion = std::ranges::find_if(regions, expands_it);
  return region.FileID == 0 || expansion == regions.end() ? range_of(region) : site_of(*expansion, regions);
}

}  // namespace

struct CoverageMap::MappedFunction {
  std::string file;
  std::vector<llvm::coverage::CounterExpression> expressions;
  std::vector<CounterMappingRegion> regions;
  std::size_t first_total = 0;
  std::size_t count = 0;  // of its counters; none if the linker dropped it
};

void merge(const Coverage& more, Coverage& all) {
  for (const auto& [name, file] : more) {
    FileCoverage& sum = all[name];
    for (const auto& [range, has_run] : file.regions) sum.regions[range] |= has_run;
    sum.live.insert(file.live.begin(), file.live.end());
    sum.bodies.insert(file.bodies.begin(), file.bodies.end());
    for (const auto& [place, ways] : file.conditions) {
      sum.conditions[place].was_true |= ways.was_true;
      sum.conditions[place].was_false |= ways.was_false;
    }
  }
}

CoverageMap::CoverageMap(const fs::path& module) {
  const auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(module.string()));
  if (!file) return;
  llvm::SmallVector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  const auto readers = llvm::expectedToOptional(
      llvm::coverage::BinaryCoverageReader::create(file->getBinary()->getMemoryBufferRef(), "", buffers));
  if (!readers || readers->empty()) return;
  const std::map<Key, EditedFunctionCounters> linked = counters_in(*file->getBinary());
  std::size_t totals = 0;
  for (llvm::coverage::CoverageMappingRecord record; !llvm::errorToBool(readers->front()->readNextRecord(record));) {
    if (record.Filenames.empty() || record.MappingRegions.empty()) continue;
    MappedFunction& function =
        functions_.emplace_back(MappedFunction{fs::path(record.Filenames.front().str()).lexically_normal(),
                                               record.Expressions, record.MappingRegions, totals});
    const auto found = linked.find({llvm::IndexedInstrProf::ComputeHash(record.FunctionName), record.FunctionHash});
    if (found == linked.end() || totals + found->second.count > Progress::kMostCounters) continue;
    totals += function.count = counters_.emplace_back(found->second).count;
  }
  has_all_counters_ = counters_.size() == linked.size();
}

CoverageMap::~CoverageMap() = default;

Coverage CoverageMap::coverage_from(std::span<const std::uint64_t> totals) const {
  Coverage coverage;
  for (const MappedFunction& function : functions_) {
    const llvm::coverage::CounterMappingContext context(function.expressions,
                                                        {totals.data() + function.first_total, function.count});
    const auto has_run = [&](const llvm::coverage::Counter& counter) {
      return llvm::expectedToOptional(context.evaluate(counter)).value_or(0) > 0;
    };
    FileCoverage& file = coverage[function.file];
    file.bodies.insert(range_of(function.regions.front()));
    for (const CounterMappingRegion& region : function.regions) {
      const Range range = range_of(region);
      if (region.Kind == CounterMappingRegion::BranchRegion && !region.Count.isZero() && !region.FalseCount.isZero()) {
        FileCoverage::Ways& ways = file.conditions[{site_of(region, function.regions), range}];
        ways = {ways.was_true || has_run(region.Count), ways.was_false || has_run(region.FalseCount)};
      }
      // What one instantiation of a template skips, another may run.
      const bool is_skipped = region.Kind == CounterMappingRegion::SkippedRegion;
      if (region.FileID != 0 || (region.Kind != CounterMappingRegion::CodeRegion && !is_skipped)) continue;
      file.regions[range] |= has_run(region.Count);
      if (is_skipped || function.count == 0 || !region.Count.isZero()) file.live.insert(range);
    }
  }
  return coverage;
}

}  // namespace equiv::harness
