// The report as a comment on a pull request. GitHub refuses one that is too long, so the least weighty findings are
// left out, whole, and counted. Users' text stands in code spans and fences, where nothing is markup or a mention.
#include <algorithm>

#include <fmt/format.h>

#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace {

constexpr std::size_t kLongestComment = 65'536;  // in characters, of which a text never has more than it has bytes
constexpr std::size_t kRoomForOmissions = 400;
// Each part of a finding has its limit, so that any one finding fits.
constexpr std::size_t kLongestPart = 8'000;
constexpr std::size_t kLongestSourceLine = 200;

std::size_t most_backticks(std::string_view text) {
  std::size_t most = 0;
  std::size_t run = 0;
  for (const char c : text) most = std::max(most, run = c == '`' ? run + 1 : 0);
  return most;
}

std::string code(std::string_view text) {
  const std::string line = shown(text);
  const std::string ticks(most_backticks(line) + 1, '`');
  const char* padding = ticks.size() > 1 ? " " : "";
  return line.empty() ? "" : ticks + padding + line + padding + ticks;
}

// For the product's own sentences, which name users' files. A word joiner keeps a host from making a link or a mention.
std::string prose(std::string_view text) {
  std::string out;
  for (const char c : shown(text)) {
    if (std::string_view("\\`*_[]<>&|~$#!").find(c) != std::string_view::npos) out += '\\';
    if ((c == '/' && out.ends_with(':')) || (c == '.' && out.ends_with("www"))) out += "&#8288;";
    out += c;
    if (c == '@' || c == '#') out += "&#8288;";
  }
  return out;
}

// As many of the lines as fit into one part, with the count of the rest in their place. The last are kept as far as
// `longest_end` allows.
std::string fitted(const std::vector<std::string>& lines, std::string_view rest_format, std::size_t longest_end = 0) {
  std::string end;
  std::size_t count = lines.size();
  while (count > 0 && end.size() + lines[count - 1].size() < longest_end) end.insert(0, lines[--count] + '\n');
  std::string out;
  for (std::size_t i = 0; i < count; ++i) {
    if (out.size() + lines[i].size() + end.size() > kLongestPart)
      return out + fmt::format(fmt::runtime(rest_format), count - i) + end;
    out += lines[i] + '\n';
  }
  return out + end;
}

std::string fenced(std::string_view language, const std::vector<std::string>& lines) {
  // A witness ends with the call that differs.
  const std::string body = fitted(lines, "... and {} more lines\n", kLongestPart * 3 / 4);
  const std::string fence(std::max<std::size_t>(3, most_backticks(body) + 1), '`');
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, body);
}

std::string folded(const std::string& summary, const std::string& body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, body);
}

std::string diff_of(const Edit& edit) {
  std::vector<std::string> lines;
  for (const Hunk& hunk : edit.hunks) {
    lines.push_back(fmt::format("@@ {} @@", shown(place_of(edit.file, hunk.start.after))));
    for (const std::string& line : hunk.lines) lines.push_back(shown(without_tabs(line), kLongestSourceLine));
  }
  return folded("the edit", fenced("diff", lines));
}

std::string section_of(const EditGroup& finding, const Report& report) {
  const std::string place = place_of(finding);
  std::string text = fmt::format("### {} {}{}{}\n\n", name_of(finding.verdict), code(cause_of(finding)),
                                 marks_of(finding), place.empty() ? "" : " at " + code(place));
  if (const std::vector<std::string> lines = lines_of(facts_of(finding, report)); !lines.empty())
    text += fenced("text", lines);
  for (const Result* result : worth_a_row(finding)) {
    text += fmt::format("- **{}**{} {} {}\n", name_of(result->verdict), marks_of(*result), code(subject_of(*result)),
                        code(gist_of(*result)));
  }
  if (!text.ends_with("\n\n")) text += '\n';
  if (const std::string reach = reach_of(finding); !reach.empty()) text += reach + "\n\n";
  if (finding.edit != nullptr && !finding.is_proved()) text += diff_of(*finding.edit);
  return text;
}

std::string head_of(const Report& report) {
  std::string text = fmt::format("<!-- equiv -->\n## equiv: {}\n\n", conclusion_of(report));
  std::vector<std::string> callouts;
  for (const std::string& callout : callouts_of(report)) callouts.push_back("> - " + prose(callout));
  if (!callouts.empty()) text += "> [!WARNING]\n" + fitted(callouts, "> - and {} more\n") + '\n';
  text += fmt::format("{} to {}: {}.\n\n", code(short_name(report.versions.before)),
                      code(short_name(report.versions.after)), summary_of(report));
  if (!report.advisory.empty()) text += "**Advisory:** " + prose(report.advisory) + "\n\n";
  return text;
}

std::string paragraph_of(const ReportNote& remark) {
  const std::string subject = remark.aside.empty() ? prose(remark.subject) : code(remark.subject) + ' ';
  return fmt::format("**{}** {}{}\n\n", remark.word, subject, prose(remark.aside));
}

std::string omissions_of(const std::vector<const Result*>& leads, std::size_t remarks) {
  std::vector<std::string> parts;
  if (!leads.empty()) parts.push_back(counted(leads.size(), "finding") + " (" + tally_of(leads) + ')');
  if (remarks > 0) parts.push_back(counted(remarks, "remark"));
  return fmt::format("---\n**Left out to fit a comment:** {}. The HTML and JSON reports have everything.\n",
                     fmt::join(parts, " and "));
}

}  // namespace

std::string as_markdown(const Report& report) {
  const std::vector<EditGroup> findings = findings_of(report);
  const std::vector<ReportNote> remarks = remarks_of(report);
  std::string text = head_of(report);
  bool is_full = false;
  // It takes blocks until one does not fit, and none after that, so that nothing displaces what weighs more.
  const auto take = [&](const std::string& block) {
    is_full |= text.size() + block.size() + kRoomForOmissions > kLongestComment;
    if (!is_full) text += block;
    return !is_full;
  };
  std::vector<const Result*> leads_left_out;
  std::size_t remarks_left_out = 0;
  for (const bool needs_attention : {true, false}) {
    for (const EditGroup& finding : findings) {
      if (finding.is_proved() != needs_attention && !take(section_of(finding, report)))
        leads_left_out.push_back(&finding.lead());
    }
    for (const ReportNote& remark : remarks) {
      if (remark.kind.empty() != needs_attention && !take(paragraph_of(remark))) ++remarks_left_out;
    }
  }
  return is_full ? text + omissions_of(leads_left_out, remarks_left_out) : text;
}

}  // namespace equiv::gate::reports
