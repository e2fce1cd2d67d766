// Runs one input on one version: for each call, it lays the arguments out, runs it under the guard, and reads the
// outcome.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "harness/protocol/job.h"
#include "harness/runner/capture.h"
#include "harness/runner/input_memory.h"
#include "harness/runner/module.h"
#include "harness/runner/working_folder.h"
#include "harness/values/input.h"

namespace equiv::harness {

class Caller {
 public:
  // Loads the job's modules, and throws if it cannot.
  explicit Caller(const Job& job);

  InputDomain& inputs() { return inputs_; }
  const Module& module(Side side) const { return *modules_[side]; }

  // From here on, stdout, stderr and any new file belong to the code under test.
  void take_over_files();

  // In the last run.
  bool has_made_object(std::uint8_t label) const { return input_memory_.ownership.has_made(label); }

  // Of a sequence, only the step with that label has its comparisons noted.
  void watch_step(std::uint8_t label) { watched_step_ = label; }

  // `further` steps follow those of a sequence. Each call gets that much fuel; returns how much was burnt in all.
  // Reuses the trace's storage.
  std::int64_t run(Side side, const Value& input, std::span<const Value> further, std::int64_t fuel, Trace& trace);

 private:
  void begin(Side side, const Value& input);
  void take_output(Outcome& outcome) const;
  std::int64_t call_each(std::span<const Value> steps, std::span<const Value> further, std::int64_t fuel, Trace& trace);
  std::int64_t call(std::size_t index, std::uint8_t label, const Value& arguments, std::int64_t fuel, Outcome& outcome);
  void lay_out(const Operation& operation, const Value& arguments);
  bool meets_requirements(std::size_t index, Outcome& outcome);
  void observe(const Operation& operation, std::size_t first_block, Outcome& outcome);
  void enter(guard::Entry entry);
  void observe_exception(const Operation& operation, Outcome& outcome);
  void note_length_of_result(const Operation& operation);
  void observe_arguments(std::size_t first_block, Value& observed);
  bool looks_successful(const Operation& operation, const Outcome& outcome) const;

  const Job& job_;
  InputDomain inputs_;
  std::vector<Operation> operations_;                // the contract's, or the one that it implies
  std::vector<std::unique_ptr<Elements>> contents_;  // for each form whose blocks are compared
  Both<std::optional<Module>> modules_;
  InputMemory input_memory_;
  std::vector<std::max_align_t> frame_;
  std::vector<std::max_align_t> plain_result_;
  std::byte* result_ = nullptr;
  std::uint8_t watched_step_ = 0;

  std::vector<std::size_t> watched_;  // the blocks that the caller has put in fields, which later calls may write to
  std::exception_ptr thrown_;         // by the last call, until it has been looked at
  std::optional<WorkingFolder> working_folder_;
  std::optional<Capture> output_;
  std::optional<Capture> errors_;
  bool takes_output_each_call_ = false;
  bool has_guessed_sizes_ = false;
};

}  // namespace equiv::harness
