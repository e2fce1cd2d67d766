// The report as SARIF 2.1.0: an alert for each finding. A pull request shows only the alerts that lie in its diff, so
// each is placed on the edit that caused it, and the functions that it reaches are its related locations.
#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/io/json.h"
#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace {

constexpr std::size_t kMostRelated = 100;  // GitHub keeps no more

struct Rule {
  std::string_view id;
  std::string_view title;
  std::string_view help;
};

constexpr auto kRules = std::to_array<Rule>({
    {"result", "Behaviour changed",
     "On the input shown, the two versions end differently. If that is intended, record it with equiv accept."},
    {"new-fault", "The change adds undefined behaviour",
     "On the input shown, the old version is well defined and the new one faults."},
    {"fixed-fault", "The change removes undefined behaviour",
     "On the input shown, the old version faults and the new one does not. --allow fixed-fault lets this pass."},
    {"unknown", "Behaviour may have changed", "No difference was found, and no proof. The message says what to try."},
    {"bounded", "Proved only within a bound",
     "Larger inputs are not covered. A bound of your own, or --allow bounded, lets this pass, unless the run has "
     "--require all-inputs."},
    {"removed", "A public function is gone", "Its callers no longer build. --allow removed lets this pass."},
    {"changed", "A public declaration changed its meaning",
     "Callers compile it themselves. --allow changed lets this pass."},
    {"unchecked", "Changed code was not judged", "It was not compiled. --allow unchecked lets this pass."},
});

std::string uri_of(const std::string& path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-' || c == '~';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json location_of(const std::string& file, std::uint32_t line) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(file)}, {"uriBaseId", "%SRCROOT%"}}},
            {"region", {{"startLine", std::max(line, 1U)}}}}}};
}

// In a message, {0} is a placeholder and [text](target) a link.
Json message_of(const std::string& text) {
  const std::string doubled = replacing(text, {{'{', "{{"}, {'}', "}}"}});
  const bool looks_linked = text.find("](") != std::string::npos;
  return {{"text", looks_linked ? replacing(doubled, {{'[', "\\["}, {']', "\\]"}, {'\\', "\\\\"}}) : doubled}};
}

std::string headline_of(const Result& result) {
  return shown(fmt::format("{} {}{}", name_of(result.verdict), subject_of(result), marks_of(result)));
}

class Writer {
 public:
  explicit Writer(const Report& report) : report_(report) {}

  Json alerts() && {
    for (const EditGroup& finding : findings_of(report_)) {
      if (!finding.is_proved()) add(finding);
    }
    for (const ReportNote& remark : remarks_of(report_)) {
      if (remark.kind.empty()) continue;
      add(remark.kind, weight_of_remark(remark.kind, report_),
          shown(fmt::format("{} {}  {}", remark.word, remark.subject, remark.aside)), remark.file, remark.line,
          remark.kind == "unchecked" ? "" : remark.subject);
    }
    return std::move(alerts_);
  }

 private:
  void add(const EditGroup& finding) {
    const Result& lead = finding.lead();
    std::string text = fmt::format("{} {}\n{}", name_of(finding.verdict), shown(cause_of(finding)),
                                   fmt::join(lines_of(facts_of(finding, report_)), "\n"));
    if (!reach_of(finding).empty()) text += '\n' + reach_of(finding);
    std::string_view rule = lead.proof.bound ? "bounded" : "unknown";
    if (lead.verdict == VerdictKind::Diverges) rule = lead.difference.kind;
    const Edit* edit = finding.edit;
    Json& alert = add(rule, finding.weight, text, edit != nullptr ? edit->file : lead.function.file,
                      edit != nullptr ? edit->line : lead.function.line, cause_of(finding));

    for (std::size_t i = 0; i < std::min(finding.results.size(), kMostRelated); ++i) {
      const Result& result = *finding.results[i];
      Json related = location_of(result.function.file, result.function.line);
      related["id"] = i + 1;
      related["message"] = message_of(headline_of(result) + ": " + shown(gist_of(result)));
      alert["relatedLocations"].push_back(std::move(related));
    }
    if (lead.is_waived()) {
      const std::string why = lead.accepted ? lead.accepted->reason : "ignored by the pattern " + *lead.ignored;
      alert["suppressions"] = Json::array({{{"kind", "external"}, {"status", "accepted"}, {"justification", why}}});
    }
  }

  // `identity` tells an alert from the others of its file, and outlasts a move to another line.
  Json& add(std::string_view rule, GateEffect weight, const std::string& text, const std::string& file,
            std::uint32_t line, const std::string& identity) {
    const std::string digest = Digest().add(rule).add(file).add(identity).hex().substr(0, 32);
    const char* level = weight == GateEffect::Diverges ? "error" : "warning";
    alerts_.push_back({{"ruleId", rule},
                       {"level", fails(weight, report_) ? level : "note"},
                       {"message", message_of(text)},
                       {"locations", Json::array({location_of(file, line)})},
                       {"partialFingerprints", {{"equivCause/v1", fmt::format("{}:{}", digest, ++uses_[digest])}}}});
    // A consumer tells "not suppressed" from "not known" by this, and all results must agree on which they say.
    alerts_.back()["suppressions"] = Json::array();
    return alerts_.back();
  }

  const Report& report_;
  Json alerts_ = Json::array();
  std::map<std::string, int> uses_;
};

Json invocation_of(const Report& report) {
  Json notifications = Json::array();
  const auto notify = [&](const char* level, const std::string& text) {
    notifications.push_back({{"level", level}, {"message", message_of(shown(text))}});
  };
  for (const std::string& callout : callouts_of(report)) notify("warning", callout);
  if (!report.advisory.empty()) notify("note", "advisory: " + report.advisory);
  for (const std::string& note : report.notes) notify("note", note);
  return {
      {"executionSuccessful", true}, {"exitCode", exit_status(report)}, {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string as_sarif(const Report& report) {
  Json rules = Json::array();
  for (const auto& [id, title, help] : kRules) {
    rules.push_back({{"id", id},
                     {"shortDescription", {{"text", title}}},
                     {"fullDescription", {{"text", help}}},
                     {"help", {{"text", help}}}});
  }
  const Json run{{"tool", {{"driver", {{"name", "equiv"}, {"version", toolchain::equiv_version()}, {"rules", rules}}}}},
                 {"invocations", Json::array({invocation_of(report)})},
                 {"results", Writer(report).alerts()}};
  return written(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", Json::array({run})}});
}

}  // namespace equiv::gate::reports
