#include "gate/reports/wording.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/results/summaries.h"

namespace equiv::gate::reports {
namespace {

using enum VerdictKind;

constexpr std::size_t kLongestGist = 140;
constexpr std::size_t kMostFilesNamed = 4;

std::string with_kind(const std::string& kind, const std::string& name) {
  return is_listed(kind, "function variable file") ? name : kind + ' ' + name;
}

// Such as "a change in macro MAX (limits.h:3), through clamp".
std::string cause_in_words(const Result& result, const Report& report) {
  std::vector<std::string> chain(result.cause.chain.rbegin(), result.cause.chain.rend());
  if (const Edit* edit = report.edit(result.edit)) chain.front() += " (" + place_of(edit->file, edit->line) + ')';
  return "a change in " + with_kind(result.cause.kind, fmt::format("{}", fmt::join(chain, ", through ")));
}

std::string in_words(const ImpactFigures& share) {
  if (share.method == "exact")
    return fmt::format("{} of {} inputs, exact over {}", share.diverging, share.out_of, share.domain);
  if (share.method == "interval") {
    // Rounded outwards, so that the interval only grows.
    return fmt::format("{:g}% to {:g}% of inputs, a 95% interval from {} of {} samples over {}",
                       std::floor(share.low * 1e5) / 1e3, std::ceil(share.high * 1e5) / 1e3, share.diverging,
                       share.out_of, share.domain);
  }
  return fmt::format("at least {} input{}, a lower bound over {}", share.diverging, share.diverging == "1" ? "" : "s",
                     share.domain);
}

// The outcomes are those of an input's last call, so a cut takes out its middle.
std::string with_its_end(const std::string& input, std::size_t longest) {
  if (input.size() <= longest) return input;
  return input.substr(0, character_start(input, longest / 4)) + " ... " +
         input.substr(character_start(input, input.size() - longest / 2));
}

std::string in_words(const WitnessText& example) {
  constexpr std::size_t kLongestOutcome = 60;
  const auto [before, after] = where_they_differ(example.outcomes, kLongestOutcome);
  const bool is_cut = example.steps.size() > 1 && example.input.size() > kLongestGist;
  return fmt::format("{}{} {}, now {}", shown(is_cut ? "... " + example.steps.back() : example.input, kLongestGist),
                     example.steps.empty() ? ":" : "", before, after);
}

// Such as "3" and "7-9".
std::vector<std::string> as_ranges(const std::set<std::uint32_t>& lines) {
  std::vector<std::string> ranges;
  for (const std::uint32_t line : lines) {
    if (!lines.contains(line - 1)) {
      ranges.push_back(std::to_string(line));
    } else if (!lines.contains(line + 1)) {
      ranges.back() += fmt::format("-{}", line);
    }
  }
  return ranges;
}

std::string scope_of(const Result& result) {
  if (result.proof.bound) return "proved only where " + *result.proof.bound;
  return result.rules.empty() ? "proved for all inputs" : "proved for all inputs, under those rules";
}

class FactSheet {
 public:
  // A result that leads its edit's block speaks for the edit.
  FactSheet(const Result& result, const Report& report, const EditGroup* led = nullptr)
      : result_(result), report_(report), led_(led) {}

  std::vector<LabelledText> facts() && {
    if (led_ != nullptr) describe_edit();
    if (const auto& accepted = result_.accepted) {
      say(fmt::format("accepted{}: {}", accepted->through.empty() ? "" : " through " + accepted->through,
                      accepted->reason));
    }
    if (result_.ignored) say("ignored by the pattern " + *result_.ignored);
    if (!result_.configuration.empty()) add("config", {result_.configuration});
    for (const std::string& rule : result_.rules) add("rule", {rule});
    if (result_.verdict == Diverges) describe(result_.difference);
    if (result_.verdict == Equivalent) describe(result_.proof);
    if (result_.verdict == Unknown) describe(result_.doubt);
    if (result_.verdict != Equivalent) describe_callers();
    if (const auto& [before, after] = result_.summaries; before && after)
      add("explain", explain::side_by_side({explain::lines_of(*before), explain::lines_of(*after)}));
    return std::move(facts_);
  }

 private:
  void add(std::string label, std::vector<std::string> lines) {
    if (!lines.empty()) facts_.push_back({std::move(label), std::move(lines)});
  }
  void say(std::string sentence) { add("", {std::move(sentence)}); }
  void say_cause() {
    if (led_ == nullptr && !result_.cause.chain.empty()) say("affected by " + cause_in_words(result_, report_));
  }

  void describe_edit() {
    if (led_->edit != nullptr && led_->verdict == Unknown) describe(led_->edit->exercise);
    if (result_.cause.chain.empty() || result_.is_file() || led_->is_proved()) return;
    std::vector<std::string> way{subject_of(result_) + "  " + place_of(result_)};
    if (const std::vector<std::string>& chain = result_.cause.chain; chain.size() > 1)
      way.push_back(fmt::format("by way of {}", fmt::join(chain.begin(), chain.end() - 1, ", ")));
    add(result_.function.is_public ? "through" : "in", way);
  }

  void describe(const EditCoverage& exercise) {
    if (led_->is_exercised) {
      const std::string through =
          exercise.entry_points == 0 ? "" : " through " + counted(exercise.entry_points, "entry point");
      return say(
          fmt::format("exercised: {} ran, in {}{}, with no difference",
                      exercise.lines == 1 ? "the edited line" : fmt::format("all {} edited lines", exercise.lines),
                      calls_in_words(exercise.calls), through));
    }
    for (const auto& [file, lines] : exercise.unreached | std::views::take(kMostFilesNamed))
      say(fmt::format("never run: {}:{}", file, listed(as_ranges(lines))));
    if (!exercise.barrier.empty()) say(exercise.barrier);
  }

  void describe(const Result::Difference& difference) {
    const WitnessText& first = difference.witnesses.front();
    add("input", first.steps.empty() ? std::vector{first.input} : first.steps);
    for (const Side side : kSides) add(std::string(name_of(side)), {first.outcomes[side]});
    if (const std::string& region = difference.region; !region.empty())
      add("region", {region == "true" ? "differs on every input" : "differs exactly when " + region});
    add("impact", {in_words(difference.impact)});
    std::vector<std::string> further;
    for (const WitnessText& example : std::span(difference.witnesses).subspan(1)) further.push_back(in_words(example));
    add("also", further);
    if (led_ == nullptr && !result_.cause.chain.empty()) add("cause", {cause_in_words(result_, report_)});
    if (!first.other_suspects.empty()) add("or", {"the difference may lie in " + listed(first.other_suspects)});
    add("replay", {"equiv replay " + shell_line({first.file})});
    add("test", difference.tests);
  }

  void describe(const Result::Proof& proof) {
    if (led_ == nullptr || proof.bound) say(scope_of(result_) + "; " + proof.method);
    if (!proof.serves_callers) add("assumes", proof.assumptions);
    say_cause();
    if (weight_of(result_, report_) == GateEffect::Passes) return;
    say(report_.policy.requires_all_inputs ? "this counts as UNKNOWN, since the run requires a proof for all inputs"
                                           : "equiv chose that bound, so this counts as UNKNOWN; if it is enough, "
                                             "state it with --bound, or use --allow bounded");
  }

  void describe(const Result::Doubt& doubt) {
    if (doubt.input) {
      add("input", {doubt.input->input});
      add("old", {doubt.input->outcomes.before});
      add("new", {doubt.input->outcomes.after});
      add("doubt", {doubt.input->why});
    } else if (led_ == nullptr || led_->edit == nullptr || led_->edit->exercise.calls == 0 ||
               doubt.reason != name_of(Reason::NoProof)) {
      say(doubt.detail);
      if (!doubt.not_proved.empty() && !doubt.detail.ends_with(doubt.not_proved))
        say("not proved: " + doubt.not_proved);
    } else {
      if (!led_->is_exercised) say("no difference in " + calls_in_words(led_->edit->exercise.calls));
      if (!doubt.not_proved.empty()) say("not proved: " + doubt.not_proved);
    }
    say_cause();
    if (result_.is_harmless || result_.is_waived() || weight_of(result_, report_) == GateEffect::Passes) return;
    if (led_ != nullptr && led_->is_exercised) return say("--allow exercised lets it pass");
    say(doubt.next + (result_.stats.is_recalled ? "; an earlier run found this, and --fresh tries again" : ""));
    // Rules about an internal function do not help to reach it.
    if (doubt.remedy.empty() || (!result_.function.is_public && doubt.reason == name_of(Reason::NoProof))) return;
    say("to go further, complete these lines in equiv.toml:");
    const std::vector<std::string_view> lines = split(doubt.remedy, '\n');
    add(" ", {lines.begin(), lines.end()});
  }

  void describe_callers() {
    if (result_.is_harmless) return say("harmless: every way to it passes through a proved function");
    if (result_.verdict != Diverges || result_.function.is_public) return;
    if (result_.public_callers.empty())
      return say("no entry point reaches it, so it counts as UNKNOWN; if it is one, list it in gate.entry-points");
    std::vector<std::string> names;
    for (const std::size_t id : result_.public_callers) {
      if (const Result* caller = report_.find(id)) names.push_back(caller->function.name);
    }
    if (const std::size_t elsewhere = result_.public_callers.size() - names.size(); elsewhere > 0)
      names.insert(names.begin(), fmt::format("{} in other shards", elsewhere));
    add("callers", {listed(names)});
    if (!result_.is_waived())
      say("they may never pass it this input, so by itself it counts as UNKNOWN (doubtful-input)");
  }

  const Result& result_;
  const Report& report_;
  const EditGroup* led_;
  std::vector<LabelledText> facts_;
};

// To accept an edited function is to accept its callers too. A macro or a type cannot be named.
std::set<std::string> names_to_accept(const EditGroup& finding) {
  const Result& lead = finding.lead();
  const std::string& edited = lead.cause.chain.empty() ? lead.function.name : lead.cause.chain.back();
  const bool can_be_named = lead.cause.chain.empty() || lead.cause.kind == "function";
  std::set<std::string> names;
  for (const Result* result : finding.results) {
    if (can_be_named && result->function.name == edited) return {shell_line({edited})};
    if (result->verdict == Diverges && !result->is_waived()) names.insert(shell_line({result->function.name}));
  }
  return names;
}

}  // namespace

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  const std::size_t named = std::min(items.size(), most);
  const std::string rest = named < items.size() ? fmt::format(" and {} more", items.size() - named) : "";
  return fmt::format("{}{}", fmt::join(items.begin(), items.begin() + named, ", "), rest);
}

Both<std::string> where_they_differ(const Both<std::string>& texts, std::size_t longest) {
  const std::size_t alike = std::ranges::mismatch(texts.before, texts.after).in1 - texts.before.begin();
  const std::size_t start = alike < longest ? 0 : character_start(texts.before, alike - longest / 2);
  return for_both([&](Side side) { return (start > 0 ? "..." : "") + shown(texts[side].substr(start), longest); });
}

std::vector<LabelledText> facts_of(const Result& result, const Report& report) {
  return FactSheet(result, report).facts();
}

std::vector<LabelledText> facts_of(const EditGroup& finding, const Report& report) {
  std::vector<LabelledText> facts = FactSheet(finding.lead(), report, &finding).facts();
  const bool is_of_check = report.versions.before.starts_with('/');
  if (is_of_check || finding.weight == GateEffect::Passes || finding.lead().verdict != Diverges) return facts;
  facts.push_back(
      {"accept", {fmt::format("equiv accept {} --reason '...'", fmt::join(names_to_accept(finding), " "))}});
  return facts;
}

std::vector<std::string> lines_of(const std::vector<LabelledText>& facts) {
  std::vector<std::string> all;
  for (const auto& [label, lines] : facts) {
    // A command that was cut short would be of no use.
    const std::size_t longest = is_listed(label, "replay accept") ? 10 * kLongestLine : kLongestLine;
    for (const std::string& line : lines) {
      const std::string text = label == "input" ? with_its_end(line, longest) : line;
      all.push_back(
          fmt::format("{:{}}{}", &line == lines.data() ? label : "", label.empty() ? 0 : 8, shown(text, longest)));
    }
  }
  return all;
}

std::string subject_of(const Result& result) {
  return result.is_file() ? result.function.file : result.function.signature;
}

std::string place_of(const std::string& file, std::uint32_t line) {
  return line > 0 ? fmt::format("{}:{}", file, line) : file;
}

std::string place_of(const Result& result) {
  return result.is_file() ? "" : place_of(result.function.file, result.function.line);
}

std::string marks_of(const Result& result) {
  std::vector<std::string_view> marks;
  if (!result.function.is_public) marks.emplace_back("internal");
  if (result.accepted) marks.emplace_back("accepted");
  if (result.ignored) marks.emplace_back("ignored");
  return marks.empty() ? "" : fmt::format(" ({})", fmt::join(marks, ", "));
}

std::string gist_of(const Result& result) {
  const std::string configuration = result.configuration.empty() ? "" : '[' + result.configuration + "] ";
  const std::string rules = result.rules.empty() ? "" : fmt::format(", under {}", fmt::join(result.rules, " and "));
  if (result.verdict == Diverges) return configuration + in_words(result.difference.witnesses.front());
  if (result.verdict == Unknown) return configuration + shown(result.doubt.detail, kLongestGist);
  return configuration + (result.proof.bound ? scope_of(result) : "proved for all inputs") + rules +
         (result.proof.assumptions.empty() || result.proof.serves_callers ? "" : ", with assumptions");
}

std::string cause_of(const EditGroup& finding) {
  if (finding.edit != nullptr) return with_kind(finding.edit->kind, finding.edit->name);
  const Result& lead = finding.lead();
  if (!lead.cause.chain.empty()) return with_kind(lead.cause.kind, lead.cause.chain.back());
  return lead.is_file() ? lead.function.file : lead.function.name;
}

std::string tally_of(const std::vector<const Result*>& results) {
  std::vector<std::string> parts;
  if (const std::size_t n = count(results, Diverges)) parts.push_back(fmt::format("{} diverge{}", n, n > 1 ? "" : "s"));
  if (const std::size_t n = count(results, Unknown)) parts.push_back(fmt::format("{} unknown", n));
  if (const std::size_t n = count(results, Equivalent)) parts.push_back(fmt::format("{} equivalent", n));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string place_of(const EditGroup& finding) {
  if (finding.edit == nullptr) return place_of(finding.lead());
  const std::set<std::uint32_t>& lines = finding.edit->lines.after;
  if (lines.size() < 2) return place_of(finding.edit->file, finding.edit->line);
  return fmt::format("{}:{}-{}", finding.edit->file, *lines.begin(), *lines.rbegin());
}

std::string marks_of(const EditGroup& finding) {
  const Result& lead = finding.lead();
  return lead.accepted ? " (accepted)" : (lead.ignored ? " (ignored)" : "");
}

std::vector<const Result*> worth_a_row(const EditGroup& finding) {
  constexpr std::size_t kMostRows = 4;
  std::vector<const Result*> rows;
  std::set<std::string_view> said{finding.lead().doubt.detail};
  for (const Result* result : finding.others()) {
    const bool has_obstacle = result->verdict == Unknown && result->is_judged() && !result->is_exercised &&
                              (result->function.is_public || result->doubt.input) &&
                              result->doubt.reason != name_of(Reason::NoProof) &&
                              said.insert(result->doubt.detail).second;
    const bool adds = result->verdict == Diverges || (finding.verdict == Unknown && has_obstacle);
    if (adds && !finding.is_proved() && rows.size() < kMostRows) rows.push_back(result);
  }
  return rows;
}

std::string reach_of(const EditGroup& finding) {
  const auto reaches_it = [&](const Result* result) { return !result->cause.chain.empty(); };
  const bool shows_caller = !finding.is_proved() && reaches_it(&finding.lead());
  const std::size_t others = std::ranges::count_if(finding.results, reaches_it) - (shows_caller ? 1 : 0);
  if (others == 0) return "";
  return fmt::format("and {} {} this edit", counted(others, shows_caller ? "other function" : "function"),
                     others == 1 ? "reaches" : "reach");
}

}  // namespace equiv::gate::reports
