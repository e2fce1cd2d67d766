// The report for people: what changed, on which input, and what to do next.
#include <algorithm>

#include <fmt/color.h>
#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/policy.h"
#include "gate/report.h"
#include "probe/file_kinds.h"

namespace equiv::gate {
namespace {

constexpr std::size_t kLongestLine = 400;  // the witness file has it whole
constexpr std::size_t kMostListed = 6;

std::string listed(const std::vector<std::string>& items) {
  const std::size_t shown = std::min(items.size(), kMostListed);
  const std::string rest = shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "";
  return fmt::format("{}{}", fmt::join(items.begin(), items.begin() + shown, ", "), rest);
}

std::string_view explanation_of(const Unchecked& gap) {
  if (gap.reason == "other-language") return "only C and C++ are compared";
  if (gap.reason == "outside-build") return "the build does not compile it; to judge it, include it in equiv.toml";
  return gap.reason == "submodule" ? "the submodule has changed"
         : probe::kind_of(gap.file) == probe::FileKind::Build
             ? "the build changed in a way that no judged configuration shows"
             : "code changed in an #if branch that is not compiled";
}

// Such as "a change in macro MAX, through clamp".
std::string in_words(const Cause& cause) {
  const bool is_plain = cause.kind == "function" || cause.kind == "variable";
  return fmt::format("a change in {}{}", is_plain ? "" : cause.kind + ' ',
                     fmt::join(cause.chain.rbegin(), cause.chain.rend(), ", through "));
}

class Writer {
 public:
  Writer(const Report& report, bool in_colour) : report_(report), in_colour_(in_colour) {}

  std::string write() && {
    for (const Result* result : in_reading_order(report_)) write_result(*result);
    const std::size_t before_lists = text_.size();
    write_comings_and_goings();
    for (const Unchecked& gap : report_.unchecked) {
      headline("UNCHECKED", fmt::terminal_color::yellow,
               gap.line > 0 ? fmt::format("{}:{}", gap.file, gap.line) : gap.file, explanation_of(gap));
    }
    if (!report_.skipped.empty())
      headline("skipped", std::nullopt, listed(report_.skipped), "(tests, examples or vendored code)");
    write_build();
    for (const std::string& note : report_.notes) headline("note", std::nullopt, note, "");
    if (text_.size() > before_lists) text_ += '\n';
    write_summary();
    return std::move(text_);
  }

 private:
  static std::string place_of(const Function& function) { return fmt::format("{}:{}", function.file, function.line); }

  void headline(std::string_view word, std::optional<fmt::terminal_color> colour, std::string_view subject,
                std::string_view place) {
    const fmt::text_style style = in_colour_ && colour ? fmt::emphasis::bold | fg(*colour) : fmt::text_style();
    text_ += fmt::format(style, "{}", word) + std::string(12 - word.size(), ' ') + printable(subject) +
             (place.empty() ? "" : "  ") + printable(place) + '\n';
  }

  void line(std::string_view text) {
    text_ += "    " + printable(text.substr(0, kLongestLine)) + (text.size() > kLongestLine ? "...\n" : "\n");
  }
  void line(std::string_view label, std::string_view text) { line(fmt::format("{:8}{}", label, text)); }

  void write_comings_and_goings() {
    const auto is_renamed = [&](const Function& function, Side side) {
      return std::ranges::any_of(report_.renamed,
                                 [&](const Both<Function>& pair) { return pair[side].symbol == function.symbol; });
    };
    for (const Function& function : report_.removed) {
      if (!is_renamed(function, Side::Old))
        headline("REMOVED", fmt::terminal_color::yellow, function.signature, place_of(function));
    }
    for (const auto& [was, is] : report_.renamed)
      headline("RENAMED", fmt::terminal_color::yellow, was.name + " to " + is.signature, place_of(is));
    for (const Function& function : report_.added) {
      if (!is_renamed(function, Side::New)) headline("added", std::nullopt, function.signature, place_of(function));
    }
  }

  void write_build() {
    const auto& [before, after] = report_.build_systems;
    if (report_.results.empty() || (before == after && (after.empty() || after == "layout"))) return;
    const std::string dropped = fmt::format(", without GCC's own {}", fmt::join(report_.dropped_flags, " "));
    headline("flags", std::nullopt,
             fmt::format("from {}{}{}", before, before == after ? "" : " and then " + after,
                         report_.dropped_flags.empty() ? "" : dropped),
             "");
  }

  void write_result(const Result& result) {
    using enum fmt::terminal_color;
    const Verdict& verdict = result.verdict;
    const auto colour = verdict.witness() != nullptr ? red : (verdict.certificate() != nullptr ? green : yellow);
    headline(verdict.name(), colour, result.function ? result.function->signature : result.file,
             result.function ? place_of(*result.function) + (result.is_public() ? "" : "  (internal)") : "");
    if (!result.configuration.empty()) line("config", result.configuration);
    for (const std::string& rule : result.rules) line("rule", rule);
    if (const Witness* witness = verdict.witness()) {
      const std::vector<std::string>& steps = witness->account().steps;
      if (steps.empty()) line("input", witness->account().input);
      for (const std::string& step : steps) line(&step == steps.data() ? "input" : "", step);
      for (const Side side : kSides) line(name_of(side), witness->account().outcomes[side]);
      if (!result.cause.chain.empty()) line("cause", in_words(result.cause));
      if (!result.other_suspects.empty()) line("or", "the difference may lie in " + listed(result.other_suspects));
      line("witness", result.evidence.string());
    } else if (const Certificate* certificate = verdict.certificate()) {
      const ProofRecord& record = certificate->record();
      const std::string all = result.rules.empty() ? "for all inputs" : "for all inputs, under those rules";
      line(fmt::format("proved {}; {}", record.bound ? "only where " + *record.bound : all, record.method));
      for (const std::string& assumption : record.assumptions) line("assumes", assumption);
      if (!result.cause.chain.empty()) line("affected by " + in_words(result.cause));
    } else {
      line(verdict.obstacle()->detail);
      if (!result.cause.chain.empty()) line("affected by " + in_words(result.cause));
      if (!is_harmless(result, report_)) write_advice(*verdict.obstacle());
    }
    if (verdict.certificate() == nullptr) write_standing(result);
    text_ += '\n';
  }

  void write_advice(const Obstacle& obstacle) {
    line(advice_for(obstacle.reason));
    if (obstacle.remedy.empty()) return;
    line("to go further, complete these lines in equiv.toml:");
    for (const std::string_view text : split(obstacle.remedy, '\n')) line("", text);
  }

  void write_standing(const Result& result) {
    if (is_harmless(result, report_)) {
      line("harmless: every public function that reaches it is proved");
    } else if (result.verdict.witness() != nullptr && !result.public_callers.empty()) {
      std::vector<std::string> names;
      for (const std::size_t caller : result.public_callers) names.push_back(report_.results[caller].function->name);
      line("callers", listed(names));
    }
  }

  void write_summary() {
    std::string summary = "no function is affected";
    if (!report_.results.empty())
      summary = fmt::format("{} diverges, {} equivalent, {} unknown", report_.count("DIVERGES"),
                            report_.count("EQUIVALENT"), report_.count("UNKNOWN"));
    if (!report_.removed.empty()) summary += fmt::format(", {} removed", report_.removed.size());
    if (!report_.unchecked.empty()) summary += fmt::format(", {} unchecked", report_.unchecked.size());
    text_ += fmt::format(fmt::runtime(report_.results.empty() ? "{} ({:.1f} s)\n" : "{} in {:.1f} s\n"), summary,
                         report_.elapsed.count());
  }

  const Report& report_;
  bool in_colour_;
  std::string text_;
};

}  // namespace

std::string as_text(const Report& report, bool in_colour) { return Writer(report, in_colour).write(); }

}  // namespace equiv::gate
