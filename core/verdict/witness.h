// A Candidate is an input on which the versions may differ, and any engine can make one. A Witness is one on which they
// were seen to differ, and only the replay step can make it.
#pragma once

#include <string>
#include <vector>

#include "core/model/outcome.h"

namespace equiv {

namespace harness {
class Replayer;
}

// An input on which a solver or a fuzzer thinks that the versions differ.
struct Candidate {
  Value input;
};

class Witness {
 public:
  // The replay in words.
  struct Account {
    std::string input;
    Both<std::string> outcomes;
    std::vector<std::string> steps;  // of a sequence, as lines of source; the input is these joined
  };

  Divergence kind() const { return kind_; }
  const Value& input() const { return input_; }
  const Account& account() const { return account_; }

 private:
  friend class harness::Replayer;
  friend class Archive;

  Witness() = default;

  // The kind comes from the outcomes, so that not even the replay step can claim one that it did not see.
  Witness(Value input, const Both<Outcome>& outcomes, Account account)
      : kind_(compare(outcomes).value()), input_(std::move(input)), account_(std::move(account)) {}

  Divergence kind_ = Divergence::Result;
  Value input_;
  Account account_;
};

}  // namespace equiv
