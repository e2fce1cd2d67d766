// The process in which code under test runs: it fuzzes, samples, or replays one call. See job.h.
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <iterator>

#include "harness/runner/caller.h"
#include "harness/runner/fuzz_loop.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"
#include "harness/runner/result_files.h"
#include "harness/runner/sampling.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

// The runner's own code is not instrumented, so MemorySanitizer would take all that it writes for uninitialised.
[[gnu::constructor(101)]] void exempt_runner() {
  if (checks_initialisation()) __msan_scoped_disable_interceptor_checks();
}

std::string answer_to(const Job& job, Caller& caller) {
  if (job.search_neighbours) return serialise(search_neighbours(*job.search_neighbours, caller));
  if (job.sampling) {
    const std::optional<SamplingResult> sampling = sample(*job.sampling, caller);
    return sampling ? serialise(*sampling) : "";
  }
  Trace trace;
  caller.run(job.replay.side, job.replay.input, {}, guard::kAmpleFuel, trace);
  return serialise(trace);
}

// It ends with _exit, so that no destructor or exit handler of the code under test runs unguarded.
[[noreturn]] void work(const Job& job) {
  name_answer(job.answer_file);
  // The code under test must not read that name from the job.
  if (ftruncate(STDIN_FILENO, 0) != 0) std::freopen("/dev/null", "r", stdin);
  guard::install(job.runs_many_inputs());
  if (!job.fuzz && !job.search_neighbours) Heap::instance().fill = job.replay.fill;
  Heap::instance().is_sparse = !job.runs_many_inputs() && checks_addresses();
  Caller caller(job);
  if (job.fuzz) fuzz(job, caller);

  caller.take_over_files();
  leave_answer(answer_to(job, caller));
  _exit(0);
}

}  // namespace
}  // namespace equiv::harness

int main() {
  try {
    equiv::harness::work(equiv::harness::parse_job({std::istreambuf_iterator<char>(std::cin), {}}).value());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    _exit(equiv::harness::kCannotLoad);
  }
}
