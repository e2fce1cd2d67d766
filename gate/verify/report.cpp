// A verification as `equiv verify` prints it.
#include <map>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/io/json.h"
#include "gate/verify/verify.h"

namespace equiv::gate {
namespace {

// Beyond that, those that fared alike are only counted.
constexpr std::size_t kMostListed = 12;

std::string_view name_of(VerificationStatus standing) {
  if (standing == VerificationStatus::Confirmed) return "CONFIRMED";
  return standing == VerificationStatus::Refused ? "REFUSED" : "UNCONFIRMED";
}

std::string outcome_of(const Verification::Query& query) {
  const std::string first = fmt::format("{} by {}", query.answer, query.first_solver);
  if (query.second_solver.empty()) return first + ", and no solver answered now";
  if (query.is_derived) return fmt::format("{}, confirmed by {}", first, query.second_solver);
  return fmt::format("{} and now by {}, but not derived afresh", first, query.second_solver);
}

std::string line(std::string_view label, std::string_view text) {
  return fmt::format("    {:8}{}\n", label, printable(text));
}

std::string lines_of(const Verification::Claim& claim) {
  std::string text;
  for (const Side side : kSides)
    text += line(name_of(side), fmt::format("{} in {}", claim.signatures[side], claim.versions[side]));
  text += line("claim", claim.bound ? "equivalent only where " + *claim.bound : "equivalent for all inputs");
  for (const std::string& rule : claim.rules) text += line("rule", rule);
  for (const std::string& assumption : claim.assumptions) text += line("assumes", assumption);
  return text;
}

std::string lines_of(const std::vector<Verification::Query>& queries) {
  std::string text;
  std::map<std::string, int> counts;
  for (const Verification::Query& query : queries) {
    if (queries.size() <= kMostListed) {
      text += line("query", fmt::format("{}: {}", query.file, outcome_of(query)));
    } else {
      ++counts[outcome_of(query)];
    }
  }
  for (const auto& [outcome, count] : counts) text += line("queries", fmt::format("{} {}", count, outcome));
  return text;
}

}  // namespace

std::string as_text(const Verification& verification) {
  const auto& claim = verification.claim;
  std::string text = fmt::format("{:12}{}\n", name_of(verification.standing),
                                 printable(claim ? claim->function : verification.folder.string()));
  for (const std::string& reason : verification.reasons) text += line("why", reason);
  if (claim) text += lines_of(*claim);
  if (verification.is_derived) {
    text += line("proof", verification.has_normal_forms ? "the recorded sources give the same normal forms afresh"
                                                        : "the recorded sources give the same queries afresh");
  }
  return text + lines_of(verification.queries);
}

std::string as_json(const Verification& verification) {
  Json report{{"schema", 1},
              {"certificate", verification.folder.string()},
              {"status", name_of(verification.standing)},
              {"reasons", verification.reasons},
              {"function", nullptr}};
  if (const auto& claim = verification.claim) {
    report.update({{"function", claim->function},
                   {"signature", claim->signatures.after},
                   {"scope", claim->bound ? "bounded" : "all-inputs"},
                   {"bound", or_null(claim->bound)},
                   {"assumptions", claim->assumptions},
                   {"rules", claim->rules}});
  }
  report.update({{"derived", verification.is_derived}, {"queries", Json::array()}});
  for (const Verification::Query& query : verification.queries) {
    report["queries"].push_back({{"file", query.file},
                                 {"question", query.question},
                                 {"answer", query.answer},
                                 {"solver", query.first_solver},
                                 {"derived", query.is_derived},
                                 {"second_solver", unless_empty(query.second_solver)},
                                 {"confirmed", query.is_confirmed()}});
  }
  return written(report);
}

}  // namespace equiv::gate
