// The soundness campaign: generated pairs, whose truth an oracle knows, are put to each engine alone. It prints each
// wrong verdict with its pair, and then the counts. The exit status is 1 if any verdict was wrong.
//
//   campaign [own=N] [csmith=N] [instructions=0|1] [fuzzed=N] [seed=N] [budget=MILLISECONDS] [stop=0|1]
//
//   campaign (corpus=FOLDER | repository=FOLDER range=REVISIONS) [budget=MILLISECONDS] [equiv=PROGRAM]
//
// The fuzzer is far slower than the prover, so it gets only the first `fuzzed` pairs of each generator. The second form
// fuzzes all that is proved in real changes: see cross_check.h.
#include <array>
#include <atomic>
#include <map>

#include <fmt/format.h>

#include "bench/campaign/cross_check.h"
#include "bench/campaign/engines.h"
#include "bench/campaign/oracle.h"
#include "core/model/obstacle.h"
#include "core/system/parallel.h"

namespace equiv::campaign {
namespace {

using Kind = Claim::Kind;

struct Options {
  std::map<std::string, std::uint64_t, std::less<>> numbers{
      {"own", 0}, {"csmith", 0}, {"instructions", 0}, {"fuzzed", 0}, {"seed", 0}, {"budget", 1000}, {"stop", 0}};
  std::map<std::string, std::string> texts{{"corpus", ""}, {"repository", ""}, {"range", ""}, {"equiv", EQUIV_BINARY}};
};

constexpr std::uint64_t kBatchSize = 25;
constexpr Seconds kTimeToFuzz{0.1};
constexpr std::array kTruthNames{"same", "same, by faults", "no difference seen", "differs", "undecidable", "unequal"};
constexpr std::array kClaimNames{
    "unknown", "unaffected", "proved", "bounded", "candidate", "tentative candidate", "differs under fault",
    "diverges"};

bool is_wrong(Kind claim, GroundTruth truth) {
  const bool is_same = truth == GroundTruth::Same || truth == GroundTruth::BothFault;
  // A model is no verdict, but one that cannot be right shows that an encoding is not.
  if (claim == Kind::Suspected) return is_same;
  if (claim == Kind::UnderFault) return truth == GroundTruth::Same;
  if (claim == Kind::Diverges) return is_same || truth == GroundTruth::Undecidable;
  const bool says_alike = claim == Kind::Unaffected || claim == Kind::Proved || claim == Kind::Bounded;
  return says_alike && !is_same && truth != GroundTruth::NoneSeen;
}

class Campaign {
 public:
  explicit Campaign(Options options)
      : options_(std::move(options)), budget_(std::chrono::milliseconds(option("budget"))) {}

  bool run() {
    if (option("instructions") != 0) judge_instructions();
    judge_generated("own", own_specimen);
    judge_generated("csmith", csmith_specimen);
    cross_check();
    for (const auto& [row, count] : counts_) fmt::print("{:>7}  {}\n", count, row);
    fmt::print("{} pairs, {} wrong\n", pairs_.load(), wrong_.load());
    return wrong_ == 0;
  }

 private:
  std::uint64_t option(std::string_view name) const { return options_.numbers.find(name)->second; }
  bool is_over() const { return option("stop") != 0 && wrong_ > 0; }

  void judge_generated(const std::string& source, GeneratedPair (*make)(std::uint64_t)) {
    const std::uint64_t count = option(source);
    parallel_for((count + kBatchSize - 1) / kBatchSize, available_cores(), [&](std::size_t number) {
      Batch batch;
      for (std::uint64_t i = number * kBatchSize; i < count && batch.size() < kBatchSize && !is_over(); ++i)
        batch.push_back(make(option("seed") + i));
      if (batch.empty()) return;
      const Oracle oracle(batch);
      const std::vector<Claim> proofs = ask_prover(batch, budget_);
      Batch fuzzed = batch;
      fuzzed.resize(std::min(batch.size(), option("fuzzed") - std::min(option("fuzzed"), number * kBatchSize)));
      const std::vector<Claim> fuzzes = fuzzed.empty() ? std::vector<Claim>() : ask_fuzz(fuzzed, kTimeToFuzz);
      for (std::size_t i = 0; i < batch.size(); ++i, ++pairs_) {
        const GroundTruth truth = oracle.truth_of(i);
        const bool is_bounded = proofs[i].kind == Kind::Bounded;
        record(source + ", prover", batch[i], proofs[i], truth,
               is_wrong(proofs[i].kind, is_bounded ? oracle.truth_of(i, limits_in(proofs[i].detail)) : truth));
        if (i >= fuzzes.size()) continue;
        const bool contradict =
            fuzzes[i].kind == Kind::Diverges && !is_bounded && is_wrong(proofs[i].kind, GroundTruth::Differs);
        record(source + ", fuzzer", batch[i], fuzzes[i], truth, contradict || is_wrong(fuzzes[i].kind, truth));
      }
    });
  }

  void cross_check() {
    const auto& texts = options_.texts;
    std::vector<Change> changes;
    if (!texts.at("corpus").empty()) changes = changes_in_corpus(texts.at("corpus"));
    if (!texts.at("repository").empty())
      std::ranges::move(changes_in_history(texts.at("repository"), texts.at("range")), std::back_inserter(changes));
    for (const Change& change : changes) {
      for (const auto& [function, outcome, witness] :
           fuzz_what_is_proved(fs::absolute(texts.at("equiv")), change, budget_)) {
        ++pairs_;
        ++counts_[fmt::format("{:<24}{}", "proved, then fuzzed", name_of(outcome))];
        if (outcome != CrossCheck::Outcome::Contradicted) continue;
        ++wrong_;
        fmt::print("WRONG {} in {}: proved, but {}\n", function, change.name, witness);
        std::fflush(stdout);
      }
      if (is_over()) return;
    }
  }

  void judge_instructions() {
    parallel_for(2, available_cores(), [&](std::size_t lane) {
      // In lockstep, one kind of fault does not stand for another.
      const Batch batch = instruction_specimens(/*skips_faults=*/lane == 1);
      pairs_ += batch.size();
      const std::vector<Claim> claims = ask_prover(batch, budget_, /*only_in_step=*/lane == 1);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        record(lane == 1 ? "instructions, lockstep" : "instructions, prover", batch[i], claims[i], GroundTruth::Same,
               is_wrong(claims[i].kind, GroundTruth::Same));
      }
    });
  }

  void record(const std::string& engine, const GeneratedPair& specimen, const Claim& claim, GroundTruth truth,
              bool is_mistake) {
    const std::string row = fmt::format("{:<24}{:<20}{}", engine, kTruthNames.at(static_cast<std::size_t>(truth)),
                                        kClaimNames.at(static_cast<std::size_t>(claim.kind)));
    const std::scoped_lock lock(mutex_);
    ++counts_[row];
    if (!is_mistake) return;
    ++wrong_;
    fmt::print("WRONG {}: {}\n--- old\n{}\n--- new\n{}\n\n", row, claim.detail, specimen.source.before,
               specimen.source.after);
    std::fflush(stdout);
  }

  Options options_;
  Seconds budget_;
  std::mutex mutex_;
  std::map<std::string, std::uint64_t> counts_;
  std::atomic<std::uint64_t> pairs_ = 0;
  std::atomic<std::uint64_t> wrong_ = 0;
};

Options options_in(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (options.texts.contains(name) && name != word) {
      options.texts[name] = word.substr(name.size() + 1);
      continue;
    }
    const auto option = options.numbers.find(name);
    const std::string number = word.substr(word.find('=') + 1);
    if (option == options.numbers.end() || number.empty() ||
        number.find_first_not_of("0123456789") != std::string::npos)
      throw SetupError(fmt::format("'{}' is not an option and a number, such as own=100", word));
    option->second = std::stoull(number);
  }
  if (options.texts["repository"].empty() != options.texts["range"].empty())
    throw SetupError("repository and range go together, as in repository=zlib range=v1.3..v1.3.1");
  return options;
}

}  // namespace
}  // namespace equiv::campaign

int main(int argc, char** argv) try {
  return equiv::campaign::Campaign(equiv::campaign::options_in({argv + 1, argv + argc})).run() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "campaign: {}\n", error.what());
  return 2;
}
