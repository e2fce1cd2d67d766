#include "gate/reports/wording.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/io/shell.h"
#include "gate/results/summaries.h"

namespace equiv::gate::reports {
namespace {

using enum Entry::Verdict;

constexpr std::size_t kMostListed = 6;
constexpr std::size_t kLongestGist = 140;

std::string with_kind(const std::string& kind, const std::string& name) {
  return is_listed(kind, "function variable file") ? name : kind + ' ' + name;
}

// Such as "a change in macro MAX (limits.h:3), through clamp".
std::string cause_in_words(const Entry& entry, const Document& document) {
  std::vector<std::string> chain(entry.cause_chain.rbegin(), entry.cause_chain.rend());
  if (const Edit* edit = document.edit(entry.edit)) chain.front() += " (" + place_of(edit->file, edit->line) + ')';
  return "a change in " + with_kind(entry.cause_kind, fmt::format("{}", fmt::join(chain, ", through ")));
}

std::string in_words(const Share& share) {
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

std::string in_words(const Example& example) {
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

std::string scope_of(const Entry& entry) {
  if (entry.proof.bound) return "proved only where " + *entry.proof.bound;
  return entry.rules.empty() ? "proved for all inputs" : "proved for all inputs, under those rules";
}

class FactSheet {
 public:
  FactSheet(const Entry& entry, const Document& document) : entry_(entry), document_(document) {}

  std::vector<Fact> facts() && {
    if (const auto& accepted = entry_.accepted) {
      say(fmt::format("accepted{}: {}", accepted->through.empty() ? "" : " through " + accepted->through,
                      accepted->reason));
    }
    if (entry_.ignored) say("ignored by the pattern " + *entry_.ignored);
    if (!entry_.configuration.empty()) add("config", {entry_.configuration});
    for (const std::string& rule : entry_.rules) add("rule", {rule});
    if (entry_.verdict == Diverges) describe(entry_.difference);
    if (entry_.verdict == Equivalent) describe(entry_.proof);
    if (entry_.verdict == Unknown) describe(entry_.doubt);
    if (entry_.verdict != Equivalent) describe_callers();
    return std::move(facts_);
  }

 private:
  void add(std::string label, std::vector<std::string> lines) {
    if (!lines.empty()) facts_.push_back({std::move(label), std::move(lines)});
  }
  void say(std::string sentence) { add("", {std::move(sentence)}); }
  void say_cause() {
    if (!entry_.cause_chain.empty()) say("affected by " + cause_in_words(entry_, document_));
  }

  void describe(const Entry::Difference& difference) {
    const Example& first = difference.witnesses.front();
    add("input", first.steps.empty() ? std::vector{first.input} : first.steps);
    for (const Side side : kSides) add(std::string(name_of(side)), {first.outcomes[side]});
    if (const std::string& region = difference.region; !region.empty())
      add("region", {region == "true" ? "differs on every input" : "differs exactly when " + region});
    add("impact", {in_words(difference.impact)});
    std::vector<std::string> further;
    for (const Example& example : std::span(difference.witnesses).subspan(1)) further.push_back(in_words(example));
    add("also", further);
    if (!entry_.cause_chain.empty()) add("cause", {cause_in_words(entry_, document_)});
    if (!first.other_suspects.empty()) add("or", {"the difference may lie in " + listed(first.other_suspects)});
    add("replay", {"equiv replay " + shell_line({first.file})});
    add("test", difference.tests);
  }

  void describe(const Entry::Proof& proof) {
    say(scope_of(entry_) + "; " + proof.method);
    for (const std::string& assumption : proof.assumptions) add("assumes", {assumption});
    say_cause();
    if (weight_of(entry_, document_) == Weight::Passes) return;
    say(document_.requires_all_inputs ? "this counts as UNKNOWN, since the run requires a proof for all inputs"
                                      : "equiv chose that bound, so this counts as UNKNOWN; if it is enough, "
                                        "state it with --bound, or use --allow bounded");
  }

  void describe(const Entry::Doubt& doubt) {
    if (doubt.input) {
      add("input", {doubt.input->input});
      add("old", {doubt.input->outcomes.before});
      add("new", {doubt.input->outcomes.after});
      add("doubt", {doubt.input->why});
    } else {
      say(doubt.detail);
    }
    for (const auto& [file, lines] : doubt.unreached)
      say(fmt::format("the fuzzer never reached the edit at {}:{}", file, listed(as_ranges(lines))));
    say_cause();
    if (entry_.is_harmless || entry_.is_waived()) return;
    say(doubt.next + (entry_.is_recalled ? "; an earlier run found this, and --fresh tries again" : ""));
    if (doubt.remedy.empty()) return;
    say("to go further, complete these lines in equiv.toml:");
    const std::vector<std::string_view> lines = split(doubt.remedy, '\n');
    add(" ", {lines.begin(), lines.end()});
  }

  void describe_callers() {
    if (entry_.is_harmless) return say("harmless: every public function that reaches it is proved");
    if (entry_.verdict != Diverges || entry_.function.is_public) return;
    if (entry_.public_callers.empty())
      return say("no entry point reaches it, so it counts as UNKNOWN; if it is one, list it in gate.entry-points");
    std::vector<std::string> names;
    for (const std::size_t id : entry_.public_callers) {
      if (const Entry* caller = document_.find(id)) names.push_back(caller->function.name);
    }
    if (const std::size_t elsewhere = entry_.public_callers.size() - names.size(); elsewhere > 0)
      names.insert(names.begin(), fmt::format("{} in other shards", elsewhere));
    add("callers", {listed(names)});
    if (!entry_.is_waived())
      say("they may never pass it this input, so by itself it counts as UNKNOWN (doubtful-input)");
  }

  const Entry& entry_;
  const Document& document_;
  std::vector<Fact> facts_;
};

// To accept an edited function is to accept its callers too. A macro or a type cannot be named.
std::set<std::string> names_to_accept(const EditGroup& finding) {
  const Entry& lead = finding.lead();
  const std::string& edited = lead.cause_chain.empty() ? lead.function.name : lead.cause_chain.back();
  const bool can_be_named = lead.cause_chain.empty() || lead.cause_kind == "function";
  std::set<std::string> names;
  for (const Entry* entry : finding.entries) {
    if (can_be_named && entry->function.name == edited) return {shell_line({edited})};
    if (entry->verdict == Diverges && !entry->is_waived()) names.insert(shell_line({entry->function.name}));
  }
  return names;
}

}  // namespace

std::string listed(const std::vector<std::string>& items) {
  const std::size_t named = std::min(items.size(), kMostListed);
  const std::string rest = named < items.size() ? fmt::format(" and {} more", items.size() - named) : "";
  return fmt::format("{}{}", fmt::join(items.begin(), items.begin() + named, ", "), rest);
}

Both<std::string> where_they_differ(const Both<std::string>& texts, std::size_t longest) {
  const std::size_t alike = std::ranges::mismatch(texts.before, texts.after).in1 - texts.before.begin();
  const std::size_t start = alike < longest ? 0 : character_start(texts.before, alike - longest / 2);
  return for_both([&](Side side) { return (start > 0 ? "..." : "") + shown(texts[side].substr(start), longest); });
}

std::vector<Fact> facts_of(const Entry& entry, const Document& document) {
  std::vector<Fact> facts = FactSheet(entry, document).facts();
  if (!entry.summaries.after.empty()) facts.push_back({"explain", explain::side_by_side(entry.summaries)});
  return facts;
}

std::vector<Fact> facts_of(const EditGroup& finding, const Document& document) {
  std::vector<Fact> facts = facts_of(finding.lead(), document);
  const bool is_of_check = document.versions.before.starts_with('/');
  if (is_of_check || finding.weight == Weight::Passes || finding.lead().verdict != Diverges) return facts;
  facts.push_back(
      {"accept", {fmt::format("equiv accept {} --reason '...'", fmt::join(names_to_accept(finding), " "))}});
  return facts;
}

std::vector<std::string> lines_of(const std::vector<Fact>& facts) {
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

std::string subject_of(const Entry& entry) { return entry.is_file() ? entry.function.file : entry.function.signature; }

std::string place_of(const std::string& file, std::uint32_t line) {
  return line > 0 ? fmt::format("{}:{}", file, line) : file;
}

std::string place_of(const Entry& entry) {
  return entry.is_file() ? "" : place_of(entry.function.file, entry.function.line);
}

std::string marks_of(const Entry& entry) {
  std::vector<std::string_view> marks;
  if (!entry.function.is_public) marks.emplace_back("internal");
  if (entry.accepted) marks.emplace_back("accepted");
  if (entry.ignored) marks.emplace_back("ignored");
  return fmt::format("{}", fmt::join(marks, ", "));
}

std::string gist_of(const Entry& entry) {
  const std::string configuration = entry.configuration.empty() ? "" : '[' + entry.configuration + "] ";
  const std::string rules = entry.rules.empty() ? "" : fmt::format(", under {}", fmt::join(entry.rules, " and "));
  if (entry.verdict == Diverges) return configuration + in_words(entry.difference.witnesses.front());
  if (entry.verdict == Unknown) return configuration + shown(entry.doubt.detail, kLongestGist);
  return configuration + (entry.proof.bound ? scope_of(entry) : "proved for all inputs") + rules +
         (entry.proof.assumptions.empty() ? "" : ", with assumptions");
}

std::string cause_of(const EditGroup& finding) {
  if (finding.edit != nullptr) return with_kind(finding.edit->kind, finding.edit->name);
  const Entry& lead = finding.lead();
  if (!lead.cause_chain.empty()) return with_kind(lead.cause_kind, lead.cause_chain.back());
  return lead.is_file() ? lead.function.file : lead.function.name;
}

std::string tally_of(const std::vector<const Entry*>& entries) {
  std::vector<std::string> parts;
  if (const std::size_t n = count(entries, Diverges)) parts.push_back(fmt::format("{} diverge{}", n, n > 1 ? "" : "s"));
  if (const std::size_t n = count(entries, Unknown)) parts.push_back(fmt::format("{} unknown", n));
  if (const std::size_t n = count(entries, Equivalent)) parts.push_back(fmt::format("{} equivalent", n));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string reach_of(const EditGroup& finding) {
  const std::vector<const Entry*> others(finding.others().begin(), finding.others().end());
  return fmt::format("the same change reaches {} more function{}: {}", others.size(), others.size() > 1 ? "s" : "",
                     tally_of(others));
}

}  // namespace equiv::gate::reports
