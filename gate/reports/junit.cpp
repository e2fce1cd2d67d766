// The report as JUnit XML: a suite for each edit, and a case for each function that was judged. A case fails only if it
// fails the run.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace {

enum class Mark { Passed, Failure, Error, Skipped };

struct Case {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  double seconds = 0;
  Mark mark = Mark::Passed;
  std::string type;
  std::string message;
  std::vector<std::string> body;
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
};

Mark mark_of(GateEffect weight, const Report& report) {
  if (!fails(weight, report)) return Mark::Skipped;
  return weight == GateEffect::Diverges ? Mark::Failure : Mark::Error;
}

Case case_of(const Result& result, const Report& report) {
  const GateEffect weight = weight_of(result, report);
  const bool is_proved = result.verdict == VerdictKind::Equivalent && weight == GateEffect::Passes;
  return {.name = subject_of(result) + (result.configuration.empty() ? "" : " [" + result.configuration + ']'),
          .file = result.function.file,
          .line = result.function.line,
          .seconds = std::max(result.stats.fuzzing, result.stats.proving).count(),
          .mark = is_proved ? Mark::Passed : mark_of(weight, report),
          .type = std::string(name_of(result.verdict)),
          .message = fmt::format("{}{}: {}", name_of(result.verdict), marks_of(result), gist_of(result)),
          .body = lines_of(facts_of(result, report))};
}

// The run's own suite is never empty, since some servers take a report without tests for a broken one.
Suite suite_of_run(const Report& report) {
  Case summary{.name = "summary", .file = "equiv"};
  Suite suite{"equiv"};
  for (const std::string& callout : callouts_of(report)) summary.body.push_back("ATTENTION " + callout);
  if (!report.advisory.empty()) summary.body.push_back("advisory " + report.advisory);
  for (const auto& [word, subject, aside, kind, file, line] : remarks_of(report)) {
    const std::string name = word + ' ' + subject;
    const std::string sentence = name + (aside.empty() ? "" : "  " + aside);
    if (kind.empty()) {
      summary.body.push_back(sentence);
    } else {
      suite.cases.push_back({name, file, line, 0, mark_of(weight_of_remark(kind, report), report), word, sentence});
    }
  }
  summary.body.push_back(summary_of(report));
  suite.cases.insert(suite.cases.begin(), std::move(summary));
  return suite;
}

// Servers keep one of the cases that share a name. Static functions of two files may, and so may instantiations.
void make_names_unique(std::vector<Suite>& suites) {
  std::map<std::string, std::size_t> uses;
  for (const Suite& suite : suites) {
    for (const Case& one : suite.cases) ++uses[one.name];
  }
  const auto claim = [](std::set<std::string>& taken, std::string& name) {
    const std::string stem = name;
    for (int n = 2; !taken.insert(as_markup(name)).second; ++n) name = fmt::format("{} #{}", stem, n);
  };
  std::set<std::string> suite_names;
  std::set<std::string> case_names;
  for (Suite& suite : suites) {
    claim(suite_names, suite.name);
    for (Case& one : suite.cases) {
      if (uses[one.name] > 1) one.name += " in " + one.file;
      claim(case_names, one.name);
    }
  }
}

std::string counts_of(const std::vector<Case>& cases) {
  const auto marked = [&](Mark mark) { return std::ranges::count(cases, mark, &Case::mark); };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", cases.size(), marked(Mark::Failure),
                     marked(Mark::Error), marked(Mark::Skipped));
}

std::string xml_of(const Case& one) {
  std::string body;
  for (const std::string& line : one.body) body += as_markup(line) + '\n';
  const std::string message = as_markup(shown(one.message));
  std::string inner = fmt::format("<system-out>{}</system-out>", body);
  if (one.mark == Mark::Skipped) {
    inner = fmt::format(R"(<skipped message="{}"/>{})", message, inner);
  } else if (one.mark != Mark::Passed) {
    inner = fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", one.mark == Mark::Failure ? "failure" : "error",
                        one.type, message, body);
  }
  return fmt::format(
      "    <testcase name=\"{0}\" classname=\"{1}\" file=\"{1}\" line=\"{2}\" time=\"{3:.3f}\">\n      {4}\n"
      "    </testcase>\n",
      as_markup(one.name), as_markup(one.file), one.line, one.seconds, inner);
}

}  // namespace

std::string as_junit(const Report& report) {
  std::vector<Suite> suites{suite_of_run(report)};
  for (const EditGroup& finding : findings_of(report)) {
    Suite& suite = suites.emplace_back(Suite{"a change in " + cause_of(finding)});
    for (const Result* result : finding.results) {
      if (result->is_judged() || result == &finding.lead()) suite.cases.push_back(case_of(*result, report));
    }
    suite.cases.front().body = lines_of(facts_of(finding, report));
  }
  make_names_unique(suites);

  std::vector<Case> all;
  std::string xml;
  for (const auto& [name, cases] : suites) {
    all.insert(all.end(), cases.begin(), cases.end());
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", as_markup(name), counts_of(cases));
    for (const Case& one : cases) xml += xml_of(one);
    xml += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"equiv\" {} time=\"{:.3f}\">\n{}</testsuites>\n",
      counts_of(all), report.elapsed.count(), xml);
}

}  // namespace equiv::gate::reports
