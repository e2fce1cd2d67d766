#include "gate/reports/html.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/reports/formats.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::reports {
namespace html {
namespace {

constexpr std::size_t kLongestMark = 24;  // in a longer word, only the one character is marked
constexpr std::size_t kMostDiffRows = 400;

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80; }

std::string badge(std::string_view word) { return fmt::format(R"(<span class="badge {0}">{0}</span>)", word); }

std::string title_of(const Result& result) {
  return fmt::format(R"({} <code>{}</code> <span class="aside">{}{}</span>)", badge(name_of(result.verdict)),
                     as_markup(subject_of(result)), as_markup(place_of(result)), marks_of(result));
}

// Both texts, each with a <mark> around the word at which they first differ.
Both<std::string> with_first_difference(const Both<std::string>& texts) {
  if (texts.same()) return {as_markup(texts.before), as_markup(texts.after)};
  const std::size_t at = std::ranges::mismatch(texts.before, texts.after).in1 - texts.before.begin();
  const auto has_word_at = [&](const std::string& text) { return at < text.size() && is_in_word(text[at]); };
  std::size_t word = at;
  while ((has_word_at(texts.before) || has_word_at(texts.after)) && word > 0 && is_in_word(texts.before[word - 1]))
    --word;
  return for_both([&](Side side) {
    const std::string_view text = texts[side];
    std::size_t first = word;
    std::size_t end = std::find_if_not(text.begin() + word, text.end(), is_in_word) - text.begin();
    if (end == first || end - first > kLongestMark) {
      first = character_start(text, at);
      end = std::min(at + 1, text.size());
      while (character_start(text, end) < end) ++end;
    }
    return fmt::format("{}<mark>{}</mark>{}", as_markup(text.substr(0, first)),
                       as_markup(text.substr(first, end - first)), as_markup(text.substr(end)));
  });
}

// Where a run of lines is replaced by as many, each is compared with its partner.
std::vector<std::string> marked_lines(const Hunk& hunk) {
  const auto text = [&](std::size_t at) { return without_tabs(hunk.lines[at].substr(1)); };
  const auto end_of_run = [&](std::size_t at, char sign) {
    while (at < hunk.lines.size() && hunk.lines[at].starts_with(sign)) ++at;
    return at;
  };
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < hunk.lines.size(); ++at) lines.push_back(as_markup(text(at)));
  for (std::size_t first = 0; first < lines.size();) {
    const std::size_t middle = end_of_run(first, '-');
    const std::size_t end = end_of_run(middle, '+');
    for (std::size_t i = 0; first + i < middle && middle - first == end - middle; ++i) {
      const auto [before, after] = with_first_difference({text(first + i), text(middle + i)});
      lines[first + i] = before;
      lines[middle + i] = after;
    }
    first = std::max(end, first + 1);
  }
  return lines;
}

std::string lines_as_markup(const std::vector<std::string>& lines) {
  std::vector<std::string> escaped;
  for (const std::string& line : lines) escaped.push_back(as_markup(line));
  return fmt::format("{}", fmt::join(escaped, "\n"));
}

std::string outcomes_of(const WitnessText& example) {
  const auto [before, after] = with_first_difference(example.outcomes);
  return fmt::format(
      R"(<div class="outcomes"><div class="input"><h4>input</h4><pre>{}</pre></div>)"
      R"(<div class="old"><h4>old</h4><pre>{}</pre></div><div class="new"><h4>new</h4><pre>{}</pre></div></div>)",
      lines_as_markup(example.steps.empty() ? std::vector{example.input} : example.steps), before, after);
}

std::string evidence_of(const Result& result, const std::vector<LabelledText>& facts) {
  std::string text = result.verdict == VerdictKind::Diverges ? outcomes_of(result.difference.witnesses.front()) : "";
  for (const auto& [label, lines] : facts) {
    if (is_listed(label, "input old new")) continue;
    const bool is_code = label == " " || is_listed(label, "also replay accept test rule explain");
    text += label.empty() ? fmt::format("<p>{}</p>\n", lines_as_markup(lines))
                          : fmt::format("<dl><dt>{}</dt><dd{}>{}</dd></dl>\n", label, is_code ? " class=\"code\"" : "",
                                        lines_as_markup(lines));
  }
  return "<div class=\"evidence\">" + text + "</div>\n";
}

std::string others_of(const EditGroup& found, const Report& report) {
  constexpr std::size_t kMostUnfolded = 8;
  std::string rows;
  std::size_t count = 0;
  for (const Result* result : found.others()) {
    if (!result->is_judged()) continue;
    ++count;
    rows +=
        fmt::format("<details class=\"other\"><summary>{} <span class=\"gist\">{}</span></summary>{}</details>\n",
                    title_of(*result), as_markup(gist_of(*result)), evidence_of(*result, facts_of(*result, report)));
  }
  if (rows.empty()) return "";
  return fmt::format("<details class=\"others\"{}><summary>{} judged too</summary>\n{}</details>\n",
                     count <= kMostUnfolded && !found.is_proved() ? " open" : "", counted(count, "function"), rows);
}

std::string header(const Report& report) {
  std::string text = fmt::format("<header><h1>{}</h1>\n", conclusion_of(report));
  for (const std::string& callout : callouts_of(report))
    text += fmt::format("<p class=\"callout\">{}</p>\n", as_markup(callout));
  text += fmt::format("<p><code>{}</code> to <code>{}</code>: {} <span class=\"aside\">({:.1f} s)</span></p>\n",
                      as_markup(short_name(report.versions.before)), as_markup(short_name(report.versions.after)),
                      summary_of(report), report.elapsed.count());
  if (!report.advisory.empty()) text += fmt::format("<p>{} {}</p>\n", badge("advisory"), as_markup(report.advisory));
  return text + "</header>\n";
}

std::string remarks(const Report& report) {
  std::string items;
  for (const ReportNote& remark : remarks_of(report)) {
    items += fmt::format("<li>{} {} <span class=\"aside\">{}</span></li>\n", badge(remark.word),
                         as_markup(remark.subject), as_markup(remark.aside));
  }
  return items.empty() ? "" : "<ul class=\"remarks\">\n" + items + "</ul>\n";
}

}  // namespace

std::string diff_of(const Edit& edit) {
  std::string rows;
  std::size_t count = 0;
  for (const Hunk& hunk : edit.hunks) {
    if (count > 0 && count < kMostDiffRows) rows += R"(<tr class="gap"><td colspan="3">&#8943;</td></tr>)";
    const std::vector<std::string> lines = marked_lines(hunk);
    Both<std::uint32_t> number = hunk.start;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (++count > kMostDiffRows) continue;
      const char sign = hunk.lines[at].front();
      const char* kind = sign == '-' ? "old" : (sign == '+' ? "new" : "same");
      const std::string before = sign == '+' ? "" : std::to_string(number.before++);
      const std::string after = sign == '-' ? "" : std::to_string(number.after++);
      rows += fmt::format("<tr class=\"{}\"><th>{}</th><th>{}</th><td>{}</td></tr>\n", kind, before, after, lines[at]);
    }
  }
  if (count > kMostDiffRows)
    rows += fmt::format(R"(<tr class="gap"><td colspan="3">and {} more lines</td></tr>)", count - kMostDiffRows);
  return fmt::format("<figure class=\"diff\"><figcaption>{}</figcaption><table>\n{}</table></figure>\n",
                     as_markup(place_of(edit.file, edit.line)), rows);
}

std::string finding(const EditGroup& found, const Report& report) {
  const Result& lead = found.lead();
  const std::string title =
      fmt::format(R"({} <code>{}</code> <span class="aside">{}{} {}</span>)", badge(name_of(found.verdict)),
                  as_markup(cause_of(found)), as_markup(place_of(found)), marks_of(found), reach_of(found));
  return fmt::format(
      "<section class=\"finding\" id=\"result-{}\"><h2>{}</h2>\n<div class=\"panes\">{}{}</div>{}</section>\n", lead.id,
      title, found.edit != nullptr ? diff_of(*found.edit) : "", evidence_of(lead, facts_of(found, report)),
      others_of(found, report));
}

}  // namespace html

std::string as_html(const Report& report) {
  std::string open;
  std::string proved;
  for (const EditGroup& found : findings_of(report))
    (found.is_proved() ? proved : open) += html::finding(found, report);
  return html::page("equiv: " + summary_of(report), fmt::format("{}<main>\n{}{}{}</main>\n", html::header(report), open,
                                                                html::remarks(report), proved));
}

}  // namespace equiv::gate::reports
