// The report for a terminal: what changed, on which input, and what to do next.
#include <algorithm>
#include <map>

#include <fmt/color.h>
#include <fmt/format.h>

#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace {

using Colour = std::optional<fmt::terminal_color>;

Colour colour_of(VerdictKind verdict) {
  using enum fmt::terminal_color;
  return verdict == VerdictKind::Diverges ? red : (verdict == VerdictKind::Equivalent ? green : yellow);
}

class Writer {
 public:
  Writer(const Report& report, bool in_colour) : report_(report), in_colour_(in_colour) {}

  std::string write() && {
    for (const std::string& callout : callouts_of(report_))
      headline("ATTENTION", fmt::terminal_color::magenta, callout);
    end_paragraph();
    for (const EditGroup& finding : findings_of(report_)) write_finding(finding);
    end_paragraph();
    write_remarks();
    if (!report_.advisory.empty()) headline("advisory", std::nullopt, report_.advisory);
    end_paragraph();
    return text_ + fmt::format(fmt::runtime(report_.results.empty() ? "{} ({:.1f} s)\n" : "{} in {:.1f} s\n"),
                               summary_of(report_), report_.elapsed.count());
  }

 private:
  void end_paragraph() {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
  }

  void headline(std::string_view word, Colour colour, std::string_view subject, std::string_view aside = "") {
    const fmt::text_style style = in_colour_ && colour ? fmt::emphasis::bold | fg(*colour) : fmt::text_style();
    text_ += fmt::format(style, "{}", word) + std::string(12 - word.size(), ' ') + shown(subject, subject.size()) +
             (aside.empty() ? "" : "  ") + shown(aside, aside.size()) + '\n';
  }

  // An edit to a helper can leave a hundred files unchecked, all for one reason.
  void write_remarks() {
    constexpr std::size_t kMostAlike = 8;
    const std::vector<ReportNote> remarks = remarks_of(report_);
    std::map<std::string_view, std::size_t> written;
    for (const ReportNote& remark : remarks) {
      const Colour colour = remark.kind.empty() ? Colour() : fmt::terminal_color::yellow;
      const std::size_t alike = std::ranges::count(remarks, remark.aside, &ReportNote::aside);
      const std::size_t number = remark.kind == "unchecked" && alike > kMostAlike ? ++written[remark.aside] : 0;
      if (number < kMostAlike) headline(remark.word, colour, remark.subject, remark.aside);
      if (number == kMostAlike)
        headline(remark.word, colour, fmt::format("{} more files", alike - number + 1), "the JSON report lists them");
    }
  }

  static std::string with_marks(const std::string& place, const std::string& marks) {
    return marks.empty() ? place : place + ' ' + marks;
  }

  void write_finding(const EditGroup& finding) {
    const std::size_t callers =
        std::ranges::count_if(finding.results, [](const Result* one) { return !one->cause.chain.empty(); });
    const std::string folded = finding.is_proved() && callers > 0 ? ", and its " + counted(callers, "caller") : "";
    const std::vector<std::string> lines = lines_of(facts_of(finding, report_));
    if (!lines.empty()) end_paragraph();
    headline(name_of(finding.verdict), colour_of(finding.verdict), cause_of(finding),
             with_marks(place_of(finding) + folded, marks_of(finding)));
    for (const std::string& line : lines) text_ += "    " + line + '\n';
    if (!finding.is_proved() && !reach_of(finding).empty()) text_ += "    " + reach_of(finding) + '\n';
    for (const Result* result : worth_a_row(finding)) {
      text_ += "      ";
      headline(name_of(result->verdict), colour_of(result->verdict), subject_of(*result),
               with_marks(place_of(*result), marks_of(*result)));
      text_ += std::string(18, ' ') + shown(gist_of(*result)) + '\n';
    }
    if (!lines.empty()) end_paragraph();
  }

  const Report& report_;
  bool in_colour_;
  std::string text_;
};

}  // namespace

std::string as_text(const Report& report, bool in_colour) { return Writer(report, in_colour).write(); }

}  // namespace equiv::gate::reports
