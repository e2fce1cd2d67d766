#include "gate/intent/accept.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/intent/last_diff.h"
#include "gate/io/files.h"
#include "gate/reports/wording.h"

namespace equiv::gate::intent {
namespace {

using Findings = std::vector<const DiffEntry*>;

constexpr std::size_t kMostNamed = 12;

template <class Predicate>
Findings findings_where(const LastDiff& diff, Predicate holds) {
  Findings found;
  for (const DiffEntry& finding : diff.findings) {
    if (holds(finding)) found.push_back(&finding);
  }
  return found;
}

std::string names_of(const Findings& findings) {
  std::set<std::string> names;
  for (const DiffEntry* finding : findings) names.insert(finding->entry.function);
  return reports::listed({names.begin(), names.end()}, kMostNamed);
}

// By its qualified name, with or without its parameters, or as the report shows it; failing that, by its last words.
Findings named(const std::string& name, const LastDiff& diff) {
  Findings found = findings_where(diff, [&](const DiffEntry& finding) {
    const Acceptance& entry = finding.entry;
    const std::size_t list = entry.signature.find('(');
    return name == entry.function || name == entry.signature ||
           (list != std::string::npos && name == entry.function + entry.signature.substr(list));
  });
  if (!found.empty()) return found;
  found = findings_where(diff, [&](const DiffEntry& finding) { return finding.entry.function.ends_with("::" + name); });
  if (std::ranges::any_of(found, [&](const DiffEntry* one) { return one->entry.function != found[0]->entry.function; }))
    throw SetupError(fmt::format("{} fits several functions; name one of {}", name, names_of(found)));
  return found;
}

Findings caused_by(const std::string& name, const LastDiff& diff) {
  return findings_where(diff, [&](const DiffEntry& finding) { return finding.diverges() && finding.cause == name; });
}

[[noreturn]] void refuse_unlisted(const std::string& name, const LastDiff& diff) {
  if (const Findings effects = caused_by(name, diff); !effects.empty()) {
    throw SetupError(fmt::format("the last diff has no result for {} itself; {}accept what diverges through it: {}",
                                 name, diff.is_whole ? "" : "run it on the whole change, or ", names_of(effects)));
  }
  const Findings diverging = findings_where(diff, [](const DiffEntry& finding) { return finding.diverges(); });
  throw SetupError(fmt::format("the last diff lists no function {}; {}", name,
                               diverging.empty() ? "nothing diverged" : "what diverged is " + names_of(diverging)));
}

// A helper that could not be run by itself has no witness of its own, but its callers may have shown the difference.
std::vector<Acceptance> entries_for(const std::string& name, const LastDiff& diff) {
  const Findings all = named(name, diff);
  if (all.empty()) refuse_unlisted(name, diff);
  std::vector<Acceptance> entries;
  for (const DiffEntry* finding : all) {
    if (finding->diverges()) entries.push_back(finding->entry);
  }
  if (!entries.empty()) return entries;
  const DiffEntry& first = *all.front();
  if (const Findings effects = caused_by(first.entry.function, diff); all.size() == 1 && !effects.empty()) {
    const Acceptance& caller = effects.front()->entry;
    entries.emplace_back(first.entry).example = fmt::format("through {}, {}", caller.function, caller.example);
    return entries;
  }
  throw SetupError(
      first.verdict.empty()
          ? fmt::format("the last diff left {0} to another shard; run equiv diff --function {0}", name)
          : fmt::format("{} was {} in the last diff, and only a divergence can be accepted", name, first.verdict));
}

// That of the branch into which changes are merged, as far as this clone knows.
AcceptedFile accepted_on_trunk(const git::Repository& repository) try {
  const std::string name = fmt::format("refs/remotes/origin/HEAD:{}", kAcceptedFile);
  const std::optional<git::Object> file = repository.look_up(name);
  if (!file) return {};
  return parse_accepted(repository.ask(&git::Backend::read, std::vector{file->id}, git::Object::Type::Blob).at(0).bytes,
                        name);
} catch (const SetupError&) {
  return {};
}

// Empty if it may yet be needed. That the last diff did not use it proves little: that diff may have been of one
// commit, while the gate will compare the whole branch.
std::string_view why_stale(const Acceptance& entry, const LastDiff& diff, const AcceptedFile& trunk,
                           bool prunes_unused) {
  const auto may_use_it = [&](const DiffEntry& finding) {
    return finding.is_stamped() ? entry.covers(finding.entry.stamps) : finding.entry.function == entry.function;
  };
  if (std::ranges::any_of(diff.findings, may_use_it)) return "";
  if (prunes_unused) return "the last diff did not use it";
  if (trunk.has(entry)) return "its change has been merged";
  if (!diff.is_current) return "";
  if (std::ranges::any_of(diff.removed, [&](const Acceptance& gone) { return gone.is_about(entry); }))
    return "the function is gone";
  const Findings own = findings_where(diff, [&](const DiffEntry& finding) { return finding.entry.is_about(entry); });
  // It may be about work in the checkout that starts from the last diff's new version.
  const auto bears_on = [&](const DiffEntry* now) {
    return std::ranges::any_of(kSides, [&](Side side) { return entry.stamps[side].fits(now->entry.stamps.after); });
  };
  return !own.empty() && std::ranges::none_of(own, bears_on) ? "its code has changed again" : "";
}

AcceptedFile read_accepted(const fs::path& path) {
  if (!fs::exists(fs::symlink_status(path))) return {};
  const std::optional<std::string> text = read_file(path);
  if (!text) throw SetupError("cannot read " + path.string() + " as a regular file");
  return parse_accepted(*text, kAcceptedFile);
}

void add(const Acceptance& entry, AcceptedFile& file, AcceptOutcome& outcome) {
  std::erase_if(file.entries, [&](const Acceptance& earlier) {
    const bool is_replaced = earlier.covers(entry.stamps);
    // One with no text was added just now, for another configuration.
    if (is_replaced && !earlier.text.empty()) outcome.displaced.push_back(earlier);
    return is_replaced;
  });
  file.entries.push_back(entry);
  outcome.added.push_back(entry);
  outcome.account += fmt::format("accepted    {}  {}\n", printable(entry.signature), printable(entry.file));
  if (!entry.example.empty()) outcome.account += fmt::format("    {}\n", printable(entry.example));
}

void prune(AcceptedFile& file, const LastDiff& diff, const AcceptedFile& trunk, bool prunes_unused,
           AcceptOutcome& outcome) {
  std::erase_if(file.entries, [&](const Acceptance& entry) {
    const std::string_view why = why_stale(entry, diff, trunk, prunes_unused);
    if (why.empty()) return false;
    outcome.account += fmt::format("pruned      {}  ({})\n", printable(entry.function), why);
    outcome.displaced.push_back(entry);
    return true;
  });
}

void require_valid(const AcceptRequest& request) {
  if (request.functions.empty() && (!request.prunes_unused || !request.reason.empty()))
    throw SetupError("name the function to accept, as in: equiv accept parse --reason 'tabs now count as spaces'");
  if (!request.functions.empty() && trimmed(request.reason).empty())
    throw SetupError("say with --reason why the change is intended; its reviewer will read that");
  if (!llvm::json::isUTF8(request.reason)) throw SetupError("the reason is not in UTF-8");
}

}  // namespace

AcceptOutcome accept(const AcceptRequest& request, const git::Repository& repository, const Cache& cache) {
  require_valid(request);
  const fs::path& checkout = repository.checkout();
  if (checkout.empty()) throw SetupError(fmt::format("a bare repository has no place for {}", kAcceptedFile));
  const std::optional<LastDiff> diff = recall_last_diff(checkout, cache);
  if (!diff) throw SetupError("the cache holds no diff of this checkout; run equiv diff first");
  if (request.prunes_unused && !diff->is_whole)
    throw SetupError("--prune needs a diff of the whole change, and the last one had --function or --path");

  AcceptOutcome outcome;
  edit_accepted(checkout, [&](AcceptedFile& file) {
    for (const std::string& name : request.functions) {
      for (Acceptance& entry : entries_for(name, *diff)) {
        entry.reason = trimmed(request.reason);
        add(entry, file, outcome);
      }
    }
    prune(file, *diff, accepted_on_trunk(repository), request.prunes_unused, outcome);
    return !outcome.account.empty();
  });
  outcome.account +=
      outcome.account.empty() ? "nothing to prune\n" : fmt::format("\nCommit {} with the change.\n", kAcceptedFile);
  return outcome;
}

void edit_accepted(const fs::path& checkout, const std::function<bool(AcceptedFile&)>& edit) {
  // Two at once would each write the file without the other's entry.
  const FileLock lock(checkout);
  AcceptedFile file = read_accepted(checkout / kAcceptedFile);
  if (edit(file)) replace_file(checkout / kAcceptedFile, text_of(std::move(file)));
}

}  // namespace equiv::gate::intent
