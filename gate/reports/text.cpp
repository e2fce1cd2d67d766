// The report for a terminal: what changed, on which input, and what to do next.
#include <algorithm>
#include <utility>

#include <fmt/color.h>
#include <fmt/format.h>

#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace {

using Colour = std::optional<fmt::terminal_color>;

// Of a finding's other results. If there are more, half as many get a row, and the rest are only named.
constexpr std::size_t kMostRows = 12;
constexpr std::size_t kWidthOfNames = 100;

Colour colour_of(VerdictKind verdict) {
  using enum fmt::terminal_color;
  return verdict == VerdictKind::Diverges ? red : (verdict == VerdictKind::Equivalent ? green : yellow);
}

// What results must have in common to be named in one breath.
std::string standing_of(const Result& result) {
  const std::string marks = marks_of(result).empty() ? "" : " (" + marks_of(result) + ')';
  if (result.verdict == VerdictKind::Equivalent) return gist_of(result) + marks;
  return (result.verdict == VerdictKind::Diverges ? result.difference.kind : result.doubt.reason) + marks;
}

class Writer {
 public:
  Writer(const Report& report, bool in_colour) : report_(report), in_colour_(in_colour) {}

  std::string write() && {
    for (const std::string& callout : report_.callouts) headline("ATTENTION", fmt::terminal_color::magenta, callout);
    end_paragraph();
    for (const EditGroup& finding : findings_of(report_)) write_finding(finding);
    for (const Remark& remark : remarks_of(report_))
      headline(remark.word, remark.lapse.empty() ? Colour() : fmt::terminal_color::yellow, remark.subject,
               remark.aside);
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

  void headline(const Result& result) {
    const std::string marks = marks_of(result);
    headline(name_of(result.verdict), colour_of(result.verdict), subject_of(result),
             place_of(result) + (marks.empty() ? "" : "  (" + marks + ')'));
  }

  void write_finding(const EditGroup& finding) {
    headline(finding.lead());
    for (const std::string& line : lines_of(facts_of(finding, report_))) text_ += "    " + line + '\n';
    const auto others = finding.others();
    if (!others.empty()) text_ += "    " + reach_of(finding) + '\n';
    const std::size_t rows = others.size() <= kMostRows ? others.size() : kMostRows / 2;
    for (const Result* result : others.first(rows)) {
      text_ += "      ";
      headline(*result);
      text_ += std::string(18, ' ') + shown(gist_of(*result)) + '\n';
    }
    write_names(others.subspan(rows));
    end_paragraph();
  }

  void write_names(std::span<const Result* const> results) {
    std::vector<std::vector<const Result*>> alike;
    for (const Result* result : results) {
      const auto found = std::ranges::find(alike, standing_of(*result), [](auto& all) { return standing_of(*all[0]); });
      (found == alike.end() ? alike.emplace_back() : *found).push_back(result);
    }
    for (const std::vector<const Result*>& all : alike) {
      text_ += "      ";
      headline(name_of(all[0]->verdict), colour_of(all[0]->verdict),
               fmt::format("{} more: {}", all.size(), standing_of(*all[0])));
      std::string line;
      for (const Result* const& result : all) {
        const bool is_last = &result == &all.back();
        line += ' ' + shown(result->function.name) + (is_last ? "" : ",");
        if (is_last || line.size() > kWidthOfNames) text_ += std::string(17, ' ') + std::exchange(line, "") + '\n';
      }
    }
  }

  const Report& report_;
  bool in_colour_;
  std::string text_;
};

}  // namespace

std::string as_text(const Report& report, bool in_colour) { return Writer(report, in_colour).write(); }

}  // namespace equiv::gate::reports
