#include "harness/runner/fuzz_loop.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <utility>

#include "harness/runner/comparisons.h"
#include "harness/runner/edit_counters.h"
#include "harness/runner/favoured_inputs.h"
#include "harness/runner/long_inputs.h"
#include "harness/runner/novelty.h"
#include "harness/runner/oracle.h"
#include "harness/runner/result_files.h"
#include "harness/runner/sample_sweep.h"
#include "harness/values/facts.h"
#include "harness/values/in_place.h"

// Only one of the runners is linked with libFuzzer.
extern "C" [[gnu::weak]] int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                                 int (*test)(const std::uint8_t*, std::size_t));
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace equiv::harness {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::int64_t kLeastFuel = 8 << 10;
constexpr std::int64_t kMostFuel = kLeastFuel << 12;
// Dearer inputs are tried, but not built on, or they would soon be all that is tried.
constexpr std::int64_t kDearestKept = 1 << 20;
constexpr std::size_t kLargestKept = 4096;
constexpr int kMostSecondLooks = 8;
constexpr std::int64_t kFuelPerElement = 64;  // of a long input
constexpr std::size_t kMostOfOthers = 4;
constexpr int kLongestChain = 5;  // of mutations, one upon another
constexpr int kMostScreened = 8 * kLongestChain;
constexpr int kOddsOfDoubtful = 4;  // that a mutant is left as it is, although it may break a fact
constexpr int kKeep = 0;
constexpr int kDiscard = -1;

Clock::duration span_of(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

class FuzzLoop {
 public:
  FuzzLoop(const FuzzPlan& plan, bool compares_bytes, Caller& caller)
      : plan_(plan),
        caller_(caller),
        entropy_(plan.seed, plan.dictionary, plan.uses_comparisons ? LLVMFuzzerMutate : nullptr),
        progress_(map_progress()),
        oracle_(caller, progress_.executions, plan.seed),
        edit_counters_(plan, caller, progress_),
        long_inputs_(caller.inputs(), plan.dictionary),
        sample_sweep_(caller.inputs(), plan.dictionary),
        least_fuel_(is_plain(caller.inputs().parts().contract()) ? kLeastFuel : 8 * kLeastFuel),
        // Over a whole API, the value profile would fill the corpus with noise.
        profiles_values_(plan.uses_comparisons && caller.inputs().parts().contract().classes.empty()),
        screens_(!profiles_values_ || !compares_bytes),
        has_facts_(has_facts(caller.inputs().parts().contract())),
        wanted_(plan.wanted),
        end_(from_now(plan.seconds)) {}

  std::size_t mutate(std::uint8_t* data, std::size_t size, std::size_t max_size) {
    const std::string_view parent(reinterpret_cast<const char*>(data), size);
    novelty::is_screening = true;
    if (long_inputs_.is_due()) run_stretched(parent);
    step_from(parent);
    for (int tried = 1; screens_ && tried < kMostScreened; ++tried) {
      const bool is_kept = run_current();
      if (novelty::take(is_kept, profiles_values_)) break;
      step_from(tried % kLongestChain == 0 ? parent : encoded_);
    }
    novelty::is_screening = false;
    if (encoded_.size() > max_size) return size;
    std::memcpy(data, encoded_.data(), encoded_.size());
    return encoded_.size();
  }

  int test(std::string_view data) {
    if (!std::exchange(has_begun_, true)) begin();
    adopt(data);
    const bool is_kept = run_current();
    novelty::take(is_kept, profiles_values_);
    return is_kept ? kKeep : kDiscard;
  }

  bool profiles_values() const { return profiles_values_; }
  bool screens() const { return screens_; }

 private:
  // Makes a mutant the current input.
  void step_from(std::string_view parent) {
    if (sample_sweep_.is_due() && step_to_sample(parent)) return;
    const bool has_just_run = !adopt(parent);
    if (const std::string* favoured = has_just_run ? nullptr : favoured_inputs::draw(entropy_);
        favoured != nullptr && entropy_.one_in(2))
      adopt(*favoured);
    // Run as it is, an input from the corpus shows its comparisons, and the next mutations can aim at them.
    is_left_alone_ = plan_.uses_comparisons && !has_just_run && entropy_.one_in(6);
    is_aiming_ = is_left_alone_ || (plan_.uses_comparisons && has_just_run && entropy_.below(4) < (is_aiming_ ? 3 : 1));
    if (!is_left_alone_) {
      entropy_.goal = is_aiming_ ? draw_comparison(entropy_) : std::nullopt;
      caller_.inputs().mutate(input_, entropy_);
      if (has_facts_ && (findings_.doubtful || !entropy_.one_in(kOddsOfDoubtful))) make_likely(input_);
    }
    encoded_.clear();
    encode(input_, encoded_);
  }

  bool step_to_sample(std::string_view parent) {
    const std::string* favoured = favoured_inputs::draw(entropy_);
    adopt(favoured != nullptr ? *favoured : parent);
    if (!sample_sweep_.apply(input_, entropy_)) return false;
    is_left_alone_ = is_aiming_ = false;
    make_likely(input_);
    encoded_ = encoding_of(input_);
    return true;
  }

  // Returns whether it is fit to build on.
  bool run_current() {
    if (draws_++ >= plan_.most_draws) _exit(0);
    const std::int64_t burnt = examine(fuel_for_now());
    // The clock is dear beside a short call, so it is read once for so much work.
    unclocked_ += burnt + 64;
    long_inputs_.note_ordinary_work(burnt + 64);
    if (unclocked_ > kLeastFuel || plan_.is_repeatable) {
      unclocked_ = 0;
      if (now() >= end_) _exit(0);
    }
    const bool is_kept = is_useful_ && burnt < kDearestKept && encoded_.size() <= kLargestKept;
    if (const favoured_inputs::Edges edges = favoured_inputs::take_new_edges(); is_kept && !edges.empty())
      favour(edges);
    if (is_kept && is_further_in_edit_) favoured_inputs::add(encoded_);
    return is_kept;
  }

  void run_stretched(std::string_view parent) {
    adopt(parent);
    std::optional<Value> stretched = long_inputs_.stretched(input_, entropy_);
    if (!stretched) return;
    make_likely(*stretched);
    const auto length = static_cast<std::int64_t>(longest_run_in(*stretched));
    std::int64_t fuel = kDearestKept + kFuelPerElement * length;
    input_ = std::move(*stretched);
    long_inputs_.note_own_work(length + oracle_.run(input_, fuel));
    // One version may refuse at once what the other works through.
    if (oracle_.has_one_side_hung()) long_inputs_.note_own_work(oracle_.run(input_, fuel *= 16));
    if (const auto kind = wanted_divergence()) pursue(*kind, fuel);
    // No short input is to be credited with what this one did.
    novelty::take(/*is_kept=*/false, profiles_values_);
    favoured_inputs::forget(favoured_inputs::take_new_edges());
    encoded_.clear();
    unclocked_ += length;
  }

  Clock::time_point now() const {
    if (!plan_.is_repeatable) return Clock::now();
    return Clock::time_point(span_of(static_cast<double>(progress_.executions) / kNominalExecutionsPerSecond));
  }

  Clock::time_point from_now(double seconds) const { return now() + span_of(seconds); }

  // By now libFuzzer has taken a copy of stderr for itself.
  void begin() {
    caller_.take_over_files();
    std::vector<Value> seeds = plan_.seeds;
    if (!caller_.inputs().has_choices()) seeds.push_back(caller_.inputs().simplest());
    for (const Value& seed : seeds) {
      make_current(seed);
      examine(kMostFuel);
    }
    if (!caller_.inputs().has_choices()) _exit(0);
  }

  // Steps that have no part in reaching those edges would only draw mutations away from the ones that do.
  void favour(const favoured_inputs::Edges& edges) {
    Value lean = input_;
    caller_.inputs().sequences()->drop_steps(lean.items[kArguments], [&] {
      if (!caller_.inputs().accepts(lean)) return false;
      favoured_inputs::forget(edges);
      oracle_.run(lean, kDearestKept);
      return favoured_inputs::were_taken(edges);
    });
    std::string encoded;
    encode(lean, encoded);
    favoured_inputs::add(std::move(encoded));
  }

  void make_current(const Value& input) {
    input_ = input;
    encoded_.clear();
    encode(input_, encoded_);
  }

  // Makes the data the current input. Returns false if it was that already, as it most often is.
  bool adopt(std::string_view data) {
    if (data == encoded_ && !data.empty()) return false;
    encoded_ = data;
    if (!decode(data, input_) || !caller_.inputs().accepts(input_)) input_ = caller_.inputs().simplest();
    return true;
  }

  // After each call that runs dry the limit moves on: 1, 1, 1, 4, 1, 1, 1, 4, ... 16, ... So long loops get their
  // turn, and each length of loop gets about the same share of the time.
  std::int64_t fuel_for_now() const {
    return std::min(least_fuel_ << (std::countr_zero(dry_runs_ + 1) / 2 * 2), kMostFuel);
  }

  std::int64_t examine(std::int64_t fuel) {
    progress_.input_size = encoded_.copy(progress_.input.data(), progress_.input.size());
    edit_counters_.clear();
    std::int64_t burnt =
        oracle_.run(input_, fuel, /*looks_around=*/true, plan_.are_all_edits_counted ? &edit_counters_ : nullptr);
    is_further_in_edit_ = oracle_.has_ended_alike() && edit_counters_.add_up();
    if (oracle_.sides_exhausted() > 0) ++dry_runs_;
    if (is_left_alone_) oracle_.learn_from(input_);
    if (oracle_.has_completed(input_)) ++progress_.completions;
    if (oracle_.has_one_side_hung() && !findings_.one_side_hangs && second_looks_++ < kMostSecondLooks) {
      fuel = kMostFuel;
      burnt += oracle_.run(input_, fuel);
      if (oracle_.has_one_side_hung() && oracle_.is_about_judged(input_)) {
        findings_.one_side_hangs = oracle_.as_far_as_difference(input_);
        leave_file(kFindingsFile, serialise(findings_));
      }
    }
    is_useful_ = oracle_.is_useful(input_) && !breaks_fact(input_);
    if (oracle_.sides_exhausted() > 0 && fuel >= kDearestKept && !std::exchange(has_neared_limit_, true))
      near_the_limit();
    if (const auto kind = wanted_divergence()) pursue(*kind, std::min(fuel, 4 * burnt + least_fuel_));
    progress_.input_size = 0;
    return burnt;
  }

  std::optional<Divergence> wanted_divergence() const {
    const std::optional<Difference> difference = oracle_.difference();
    return difference && wanted_.contains(difference->kind) ? std::optional(difference->kind) : std::nullopt;
  }

  // Sums overflow on the longest runs that still end, and chance seldom lands there. Shrinking an input that does not
  // end does. If that meets a difference, it is left as the current input.
  void near_the_limit() {
    Value endless = input_;
    bool differs = false;
    const Clock::time_point enough = from_now(plan_.linger_seconds);
    caller_.inputs().shrink(endless, [&] {
      if (differs || now() >= enough || !caller_.inputs().accepts(endless)) return false;
      oracle_.run(endless, 2 * kDearestKept);
      differs = wanted_divergence().has_value();
      if (differs) make_current(endless);
      return oracle_.sides_exhausted() > 0;
    });
  }

  bool works_in_place(const Value& input, std::int64_t fuel) {
    return likelihood_in_place(caller_.inputs(), input, [&](const Value& tried) {
             Trace trace;
             caller_.run(Side::Old, tried, {}, std::max(fuel, kDearestKept), trace);
             return std::move(trace.back());
           }) == Likelihood::Likely;
  }

  bool breaks_fact(const Value& input) const {
    return has_facts_ && fact_broken_by(input, caller_.inputs().parts()) != nullptr;
  }

  void make_likely(Value& input) const {
    if (!breaks_fact(input)) return;
    Value likely = input;
    conform(likely, caller_.inputs().parts());
    if (caller_.inputs().accepts(likely)) input = std::move(likely);
  }

  // The fact that casts doubt on the input's difference, if any does.
  const InputFact* doubt_about(const Value& input, std::int64_t fuel) {
    if (!has_facts_) return nullptr;
    const RunInput run = [&](Side side, const Value& tried) {
      Trace trace;
      caller_.run(side, tried, {}, std::max(fuel, kDearestKept), trace);
      return trace;
    };
    return fact_against(input, for_both([&](Side side) { return run(side, input); }), caller_.inputs(), run);
  }

  bool shows(const Value& input, Divergence kind, std::int64_t fuel) {
    if (!caller_.inputs().accepts(input)) return false;
    oracle_.run(input, fuel);
    return oracle_.difference() && oracle_.difference()->kind == kind && oracle_.is_about_judged(input);
  }

  // It stays as likely or as doubtful as it was.
  void shrink(Value& input, Divergence kind, std::int64_t fuel, const InputFact* doubt) {
    const Clock::time_point enough = from_now(caller_.inputs().sequences() != nullptr ? 2 : 0.5);
    const StillShows still_shows = [&] {
      return now() < enough && shows(input, kind, fuel) &&
             (!has_facts_ || doubt_about(oracle_.as_far_as_difference(input), fuel) == doubt);
    };
    // One part may get simpler only after another has.
    for (int round = 0; round < 3; ++round) caller_.inputs().shrink(input, still_shows);
    oracle_.run(input, fuel);
    input = oracle_.as_far_as_difference(input);
  }

  // The first doubtful difference is kept in case no likely one turns up.
  void set_aside(Value input, Divergence kind, std::int64_t fuel, const InputFact& doubt) {
    is_useful_ = false;
    if (findings_.doubtful || doubt.source == InputFact::Source::Rule || !oracle_.belongs_to_judged(input, fuel) ||
        !works_in_place(input, fuel))
      return;
    shrink(input, kind, fuel, &doubt);
    findings_.doubtful = std::move(input);
    leave_file(kFindingsFile, serialise(findings_));
  }

  // A difference is kept whoever's it is: it goes to the last affected function that it cannot do without.
  void pass_on(Value input, std::int64_t fuel) {
    is_useful_ = false;
    std::vector<Value>& steps = input.items[kArguments].items;
    if (steps.empty() || findings_.of_others.size() == kMostOfOthers ||
        !last_steps_passed_on_.insert(steps.back().bits).second)
      return;
    caller_.inputs().sequences()->drop_steps(input.items[kArguments], [&] {
      if (!caller_.inputs().accepts(input)) return false;
      oracle_.run(input, fuel);
      return oracle_.difference().has_value();
    });
    const std::vector<Operation>& operations = caller_.inputs().parts().contract().operations;
    const auto culprit = std::ranges::find_if(steps.rbegin(), steps.rend(), [&](const Value& step) {
      return step.bits != 0 && operations[step.bits].is_affected;
    });
    const std::size_t operation = culprit != steps.rend() ? culprit->bits : 0;
    if (plan_.answered.contains(operation) || !findings_.of_others.emplace(operation, input).second) return;
    leave_file(kFindingsFile, serialise(findings_));
    if (!plan_.is_repeatable) end_ = std::min(end_, from_now(plan_.linger_seconds));
  }

  void pursue(Divergence kind, std::int64_t fuel) {
    const double time = std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
    Value original = oracle_.as_far_as_difference(input_);
    if (const InputFact* doubt = doubt_about(original, fuel)) {
      Value likely = original;
      make_likely(likely);
      const bool still_shows = likely != original && shows(likely, kind, fuel);
      if (still_shows) likely = oracle_.as_far_as_difference(likely);
      if (!still_shows || doubt_about(likely, fuel) != nullptr)
        return set_aside(std::move(original), kind, fuel, *doubt);
      original = std::move(likely);
    }
    if (!oracle_.belongs_to_judged(original, fuel)) return pass_on(std::move(original), fuel);
    if (!works_in_place(original, fuel)) {
      is_useful_ = false;
      return;
    }
    // Written before shrinking too, which may be the end of this process.
    Value& shrunk = findings_.divergences.emplace_back(FuzzHits::FuzzHit{kind, original, original, time}).shrunk;
    leave_file(kFindingsFile, serialise(findings_));
    shrink(shrunk, kind, fuel, nullptr);
    // With less around it, it may now be plain that the difference is another function's.
    const bool is_its_own = oracle_.belongs_to_judged(shrunk, fuel);
    if (!is_its_own) {
      Value of_other = std::move(shrunk);
      findings_.divergences.pop_back();
      pass_on(std::move(of_other), fuel);
    }
    leave_file(kFindingsFile, serialise(findings_));
    if (!is_its_own) return;

    std::erase_if(wanted_, [&](Divergence other) { return !is_more_telling(other, kind); });
    if (wanted_.empty()) _exit(0);
    end_ = std::min(end_, from_now(plan_.linger_seconds));
  }

  const FuzzPlan& plan_;
  Caller& caller_;
  MutationSource entropy_;
  Progress& progress_;
  Oracle oracle_;
  EditCounters edit_counters_;
  LongInputs long_inputs_;
  SampleSweep sample_sweep_;
  std::int64_t least_fuel_;
  bool profiles_values_;
  bool screens_;  // see novelty.h; only libFuzzer sees how near a call of strcmp came
  bool has_facts_;
  std::set<Divergence> wanted_;
  Clock::time_point end_;
  FuzzHits findings_;
  std::set<std::uint64_t> last_steps_passed_on_;  // their operations
  Value input_;
  std::string encoded_;  // of input_
  bool is_useful_ = false;
  bool is_further_in_edit_ = false;
  bool has_begun_ = false;
  bool is_left_alone_ = false;
  bool is_aiming_ = false;
  bool has_neared_limit_ = false;
  std::uint64_t draws_ = 0;
  std::uint64_t dry_runs_ = 0;
  std::int64_t unclocked_ = 0;
  int second_looks_ = 0;
};

FuzzLoop* current = nullptr;  // libFuzzer's callbacks carry no context

}  // namespace

void fuzz(const Job& job, Caller& caller) {
  const FuzzPlan& plan = *job.fuzz;
  FuzzLoop fuzz(plan, job.compares_bytes, caller);
  current = &fuzz;
  const std::string hints = plan.uses_comparisons ? "1" : "0";
  const bool has_objects = !caller.inputs().parts().contract().classes.empty();
  std::vector<std::string> options{"runner",
                                   "-use_cmp=" + hints,
                                   fuzz.profiles_values() ? "-use_value_profile=1" : "-use_value_profile=0",
                                   "-mutate_depth=" + std::to_string(fuzz.screens() ? 1 : kLongestChain),
                                   has_objects ? "-entropic=0" : "-entropic=1",
                                   "-use_memmem=" + hints,
                                   "-seed=" + std::to_string(plan.seed % 0x7fff'ffff + 1),
                                   "-max_len=" + std::to_string(sizeof(Progress::input)),
                                   "-len_control=0",
                                   "-reload=0",
                                   "-verbosity=0",
                                   "-print_funcs=0",
                                   "-close_fd_mask=3",
                                   "-detect_leaks=0",
                                   "-timeout=0",
                                   "-rss_limit_mb=0",
                                   "-purge_allocator_interval=-1",
                                   kCorpusFolder};
  for (const char* signal : {"segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz", "usr1", "usr2"}) {
    options.push_back(std::string("-handle_") + signal + "=0");
  }
  mkdir(kCorpusFolder, 0700);
  std::vector<char*> pointers;
  for (std::string& option : options) pointers.push_back(option.data());
  int count = static_cast<int>(pointers.size());
  char** arguments = pointers.data();
  _exit(LLVMFuzzerRunDriver(&count, &arguments, [](const std::uint8_t* data, std::size_t size) {
    return current->test({reinterpret_cast<const char*>(data), size});
  }));
}

}  // namespace equiv::harness

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned) {
  return equiv::harness::current->mutate(data, size, max_size);
}
