// Makes one call: lays the input out in a version's memory, runs it under the guard, and reads the outcome.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "harness/job.h"
#include "harness/runner/capture.h"
#include "harness/runner/module.h"
#include "harness/values/elements.h"
#include "harness/values/input.h"

namespace equiv::harness {

class Caller final : private Memory {
 public:
  // Loads the job's modules, and throws if it cannot.
  explicit Caller(const Job& job);

  const InputDomain& inputs() const { return inputs_; }

  // From here on, stdout and stderr belong to the code under test.
  void take_over_streams();

  // Reuses the outcome's storage. Returns the fuel that was burnt.
  std::int64_t call(Side version, const Value& input, std::int64_t fuel, Outcome& outcome);

 private:
  std::byte* allocate(const Block& block) override;
  Region locate(const std::byte* address) const override;
  std::uint64_t initialised(const std::byte* address, std::uint64_t size) const override;

  void lay_out(const Value& input);
  void observe(Outcome& outcome);

  const Job& job_;
  InputDomain inputs_;
  std::vector<std::unique_ptr<Elements>> contents_;  // for each form that is a pointer
  Both<std::optional<Module>> modules_;
  Both<std::vector<std::max_align_t>> frames_;
  std::vector<std::max_align_t> result_;
  std::optional<Capture> output_;
  std::optional<Capture> errors_;
};

}  // namespace equiv::harness
