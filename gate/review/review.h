// A report's questions, and where each stands. The stored decisions are read afresh for each step, so that two people
// can share a report.
#pragma once

#include "gate/review/decisions.h"
#include "gate/review/questions.h"

namespace equiv::gate::review {

struct ReviewStatus {
  const ReviewQuestion* next = nullptr;  // null if none is left; one that was skipped comes after the others
  std::size_t decided = 0;
  std::size_t implied = 0;
  std::size_t open = 0;
  std::optional<Decision> last;  // the reviewer's own, which undo would take back
};

// Each of these throws a SetupError that says why it cannot be done, and then nothing has changed.
class Review {
 public:
  Review(const std::string& report, std::string reviewer);

  const std::string& reviewer() const { return reviewer_; }
  ReviewStatus standing() const;
  void decide(const std::string& id, const std::string& answer, const std::string& reason) const;
  void undo() const;
  // A row for each question that a person has decided, or that such decisions imply.
  std::string as_csv() const;

 private:
  struct State {
    const Decision* decision = nullptr;  // the latest on it
    std::string implied;

    bool is_decided() const { return decision != nullptr && decision->answer != "skip"; }
  };

  std::vector<State> states_after(const std::vector<Decision>& decisions) const;
  const ReviewQuestion* find(const std::string& id) const;
  std::vector<Decision>::const_iterator last_own(const std::vector<Decision>& decisions) const;

  ReviewItems agenda_;
  fs::path report_;
  fs::path file_;
  std::string reviewer_;
};

}  // namespace equiv::gate::review
