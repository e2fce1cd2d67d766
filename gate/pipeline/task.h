// One affected function, from its first turn to its result. Nothing is done for it until it gets a turn, and most
// callers never do.
#pragma once

#include "gate/changes/api_functions.h"
#include "gate/evidence/writer.h"
#include "gate/judging/pair_check.h"
#include "gate/pipeline/settings.h"
#include "gate/pipeline/verdict_cache.h"

namespace equiv::gate {

// What the tasks of a run share.
struct TaskContext {
  TaskContext(const Analyses& analyses, const Settings& settings, const Cache& cache, const Both<std::string>& versions,
              const TestFiles& tests, harness::EditedFunctions edited);

  const Settings& settings;
  Judge judge;
  VerdictCache verdict_cache;
  EvidenceWriter evidence;
  std::map<const Analysis*, ApiFunctions> api_functions;
};

class Task {
 public:
  // An input on which the versions differ, from a search that had another contract.
  struct Offer {
    Value input;
    const Contract* contract = nullptr;
  };

  // `edited_text` is as for the verdict cache.
  Task(TaskContext& context, const AnalysedPair& origin, std::function<std::string()> edited_text)
      : context_(context), origin_(origin), edited_text_(std::move(edited_text)) {}

  // These may be called from several threads at once.
  void take(const EngineTurn& turn, std::stop_token stop);
  Finding known() const;
  // What its searches found in other functions since the last call, by the new symbols of those.
  std::map<std::string, Offer> take_offers();
  void receive(Offer offer);

  bool has_had_turn() const { return check_ || is_recalled_; }
  bool may_have_failed_to_run() const;

  // Once the turns are over. To explore a divergence is to find more witnesses, its region and its impact.
  void finish(bool explores);
  // Writes the evidence too. Returns notes for the report.
  std::vector<std::string> state_in(Result& result);

 private:
  const FunctionPair& opened();
  VerdictCache::Question question();
  PairCheck* check_for_turn();
  void update_finding();
  std::vector<std::string> emit_tests(Result& result);

  TaskContext& context_;
  const AnalysedPair& origin_;
  std::function<std::string()> edited_text_;
  std::once_flag is_opened_;
  std::optional<FunctionPair> case_;

  std::mutex turn_;  // for the work before and after a turn
  std::optional<PairCheck> check_;
  bool is_recalled_ = false;
  std::uint64_t children_lost_ = 0;                  // before its first turn
  std::optional<std::pair<Value, Verdict>> vetted_;  // a witness's input, and what the old assertions made of it

  mutable std::mutex mutex_;  // for all below
  Finding known_;
  std::map<std::string, Offer> outgoing_;
  std::vector<Offer> incoming_;
};

}  // namespace equiv::gate
