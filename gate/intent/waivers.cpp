#include "gate/intent/waivers.h"

#include <algorithm>

#include <fmt/format.h>

#include "gate/changes/own_code.h"
#include "gate/reports/wording.h"

namespace equiv::gate::intent {
namespace {

constexpr std::size_t kMostNamed = 8;
constexpr std::size_t kLongestQuotation = 120;  // of an input or an outcome

// What the change does to a file; empty if nothing.
std::string_view change_to(const std::string& file, const Both<const probe::Tree*>& trees) {
  const auto has_it = for_both([&](Side side) { return trees[side]->files().contains(file); });
  if (!has_it.same()) return has_it.after ? "adds" : "deletes";
  return has_it.after && trees.before->text(file) != trees.after->text(file) ? "edits" : "";
}

AcceptedFile accepted_in(const probe::Tree& tree) {
  return tree.files().contains(kAcceptedFile) ? parse_accepted(tree.text(kAcceptedFile), kAcceptedFile)
                                              : AcceptedFile();
}

bool passes_anyway(const Result& result, const Policy& policy) {
  return result.is_proved_for_all_inputs() || (result.proof.is_bound_chosen && !policy.requires_all_inputs);
}

std::string example_of(const WitnessText& witness) {
  const auto brief = [](const std::string& text) {
    return text.size() > kLongestQuotation ? text.substr(0, kLongestQuotation) + "..." : text;
  };
  return fmt::format("{}{}old {}; new {}", brief(witness.input), witness.input.empty() ? "" : ": ",
                     brief(witness.outcomes.before), brief(witness.outcomes.after));
}

// Whether a caller differs from its old version only by way of accepted changes.
//
//   total() → clamp(), edited and accepted       total is accepted through clamp
//   bill()  → clamp(), and tax(), edited         bill is not, even if tax is proved equivalent
//
// This is decided from the code alone, so it does not depend on which other functions a run judges, or with what luck.
class AcceptanceFinder {
 public:
  // All that is passed must outlive it.
  AcceptanceFinder(const Both<const probe::Program*>& programs, const std::vector<Acceptance>& entries)
      : own_code_(programs) {
    for (const Acceptance& entry : entries) entries_.emplace(entry.function, &entry);
  }

  // The entry for the change between these two, or null.
  const Acceptance* entry_for(const NodePair& nodes) {
    const NodePair defined =
        for_both([&](Side side) { return nodes[side]->variant_of != nullptr ? nodes[side]->variant_of : nodes[side]; });
    if (defined.before->definition == nullptr || defined.after->definition == nullptr) return nullptr;
    for (auto [entry, end] = entries_.equal_range(defined.after->definition->function.name); entry != end; ++entry) {
      if (entry->second->covers(stamps_of(defined))) return entry->second;
    }
    return nullptr;
  }

  // The entry for the nearest accepted callee, if there is one and every edit on the way lies within some such.
  const Acceptance* accepted_cause_of(const NodePair& caller) {
    if (entries_.empty()) return nullptr;
    const Acceptance* nearest = nullptr;
    std::vector<NodePair> queue{caller};
    std::set<std::pair<const probe::Node*, const probe::Node*>> seen{{caller.before, caller.after}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const NodePair nodes = queue[next];
      if (const Acceptance* entry = entry_for(nodes)) {
        if (nearest == nullptr) nearest = entry;
        continue;
      }
      if (own_code_.differs(nodes)) return nullptr;
      for (std::size_t i = 0; i < nodes.after->successors.size(); ++i) {
        const NodePair callee{nodes.before->successors[i], nodes.after->successors[i]};
        if (seen.emplace(callee.before, callee.after).second) queue.push_back(callee);
      }
    }
    return nearest;
  }

  Both<AcceptanceDigest> stamps_of(const NodePair& nodes) { return stamper_.stamps_of(nodes); }

 private:
  std::multimap<std::string_view, const Acceptance*> entries_;  // by function
  OwnCode own_code_;
  AcceptanceDigester stamper_;
};

}  // namespace

Waivers::Waivers(const Both<const probe::Tree*>& trees, const fs::path& checkout, std::vector<std::string> ignored,
                 const std::string& settings_from, Report& report)
    : ignored_(std::move(ignored)),
      committed_(accepted_in(*trees.after)),
      entries_(committed_.entries),
      report_(report) {
  if (const std::string_view verb = change_to(kConfigFile, trees); !verb.empty()) {
    report_.callouts.push_back(
        fmt::format("the change {} {}, which decides what is judged and how{}", verb, kConfigFile,
                    settings_from.empty() ? "" : "; this run keeps to the settings of " + settings_from));
  }
  call_out_accepted(trees);
  if (!checkout.empty()) read_checkout(checkout);
}

void Waivers::call_out_accepted(const Both<const probe::Tree*>& trees) {
  const std::string_view verb = change_to(kAcceptedFile, trees);
  if (verb.empty()) return;
  AcceptedFile earlier;
  try {
    earlier = accepted_in(*trees.before);
  } catch (const SetupError&) {
    earlier = {};  // the change may be the one that mends it
  }
  std::vector<std::string> names;
  for (const Acceptance& entry : committed_.entries) {
    if (!earlier.has(entry) && std::ranges::count(names, entry.function) == 0) names.emplace_back(entry.function);
  }
  const std::string effect =
      names.empty() ? "and accepts nothing new" : "to accept " + reports::listed(names, kMostNamed);
  report_.callouts.push_back(fmt::format("the change {} {}, {}", verb, kAcceptedFile, effect));
}

// So that a commit which has been made can be accepted, and seen to be, before the file is committed in its turn.
void Waivers::read_checkout(const fs::path& checkout) try {
  const std::string label = fmt::format("your checkout's {}", kAcceptedFile);
  for (Acceptance& entry : parse_accepted(read_file(checkout / kAcceptedFile).value_or(""), label).entries) {
    if (!committed_.has(entry)) entries_.push_back(std::move(entry));
  }
} catch (const SetupError& error) {
  report_.notes.push_back(fmt::format("{}; that file is not used", error.what()));
}

void Waivers::grant(std::span<const AnalysedPair> origins) {
  if (entries_.empty() && ignored_.empty()) return;
  std::map<const Analysis*, AcceptanceFinder> finders;
  for (std::size_t id = 0; id < origins.size(); ++id) {
    const auto& [analysis, nodes] = origins[id];
    AcceptanceFinder& finder = finders.try_emplace(analysis, analysis->programs(), entries_).first->second;
    Result& result = report_.results[id];
    const Acceptance* own = finder.entry_for(nodes);
    const Acceptance* used = own != nullptr ? own : finder.accepted_cause_of(nodes);
    if (used != nullptr) {
      call_out_if_uncommitted(*used);
      result.accepted = {used->reason, own != nullptr ? "" : used->function};
    } else {
      if (has_entry_about(result.function)) note_stale_entries(result.function, finder.stamps_of(nodes));
      result.ignored = pattern_for(nodes.after->definition->function);
    }
  }
}

void Waivers::settle() {
  for (ChangedDeclaration& declaration : report_.changed) declaration.ignored = pattern_for({.name = declaration.name});
  for (Result& result : report_.results) {
    if (passes_anyway(result, report_.policy))
      std::tie(result.accepted, result.ignored) = std::pair(std::nullopt, std::nullopt);
  }
}

std::optional<std::string> Waivers::pattern_for(const Function& function) const {
  for (const std::string& pattern : ignored_) {
    if (FunctionRule{.name = pattern}.matches(function)) return pattern;
  }
  return std::nullopt;
}

bool Waivers::has_entry_about(const FunctionRef& function) const {
  return std::ranges::count(entries_, function.name, &Acceptance::function) > 0;
}

void Waivers::call_out_if_uncommitted(const Acceptance& used) {
  std::string callout = fmt::format("{} is accepted by the {} in your checkout, but not by the new version's",
                                    used.function, kAcceptedFile);
  if (!committed_.has(used) && std::ranges::count(report_.callouts, callout) == 0)
    report_.callouts.push_back(std::move(callout));
}

void Waivers::note_stale_entries(const FunctionRef& function, const Both<AcceptanceDigest>& stamps) {
  for (const Acceptance& entry : entries_) {
    // An entry that led to the old version has done its work, and nobody expects more of it.
    if (!entry.is_about(entry_about(function)) || entry.stamps.after.fits(stamps.before)) continue;
    report_.notes.push_back(fmt::format(
        "{} was accepted {}, so it is judged afresh", function.name,
        entry.stamps.after.fits(stamps.after) ? "against another old version" : "before its code last changed"));
  }
}

// A stamp costs a walk of all that its function reaches, and most of the listed functions can never need one.
std::vector<DiffEntry> Waivers::findings_of(std::span<const AnalysedPair> origins,
                                            const std::set<std::size_t>& elsewhere) const {
  std::set<std::string_view> acceptable;
  for (const Result& result : report_.results) {
    if (result.verdict != VerdictKind::Diverges) continue;
    acceptable.insert(result.function.name);
    if (!result.cause.chain.empty()) acceptable.insert(result.cause.chain.back());
  }
  std::vector<DiffEntry> findings;
  AcceptanceDigester stamper;
  for (std::size_t id = 0; id < origins.size(); ++id) {
    const Result& result = report_.results[id];
    Acceptance entry = entry_about(result.function);
    if (result.verdict == VerdictKind::Diverges) entry.example = example_of(result.difference.witnesses.front());
    if (acceptable.contains(result.function.name) || has_entry_about(result.function))
      entry.stamps = stamper.stamps_of(origins[id].nodes);
    findings.push_back({.entry = std::move(entry),
                        .verdict = elsewhere.contains(id) ? "" : std::string(name_of(result.verdict)),
                        .cause = result.cause.chain.empty() ? "" : result.cause.chain.back(),
                        .fingerprints = result.fingerprints});
  }
  return findings;
}

}  // namespace equiv::gate::intent
