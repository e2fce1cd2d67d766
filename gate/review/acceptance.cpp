#include "gate/review/acceptance.h"

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/intent/accept.h"
#include "gate/intent/last_diff.h"

namespace equiv::gate::review {
namespace {

using intent::Acceptance;
using intent::AcceptedFile;
using intent::kAcceptedFile;

// `equiv accept` signs off the last diff, which must therefore be of the code that the page shows.
void require_last_diff_of(const Result& entry, const fs::path& checkout, const Cache& cache) {
  std::vector<intent::OpenDivergence> findings =
      intent::recall_last_diff(checkout, cache).value_or(intent::LastDiff()).findings;
  std::erase_if(findings, [&](const intent::OpenDivergence& finding) {
    return finding.entry.signature != entry.function.signature;
  });
  if (findings.empty() || std::ranges::any_of(findings, [&](const intent::OpenDivergence& finding) {
        return finding.fingerprints != entry.fingerprints;
      }))
    throw SetupError("this checkout's last diff is not of the code that the report shows; run equiv diff again");
}

}  // namespace

void accept(const Result& entry, Decision& decision) {
  if (decision.reason.empty()) throw SetupError("say why the change is intended");
  const auto repository = git::Repository::here();
  const Cache cache(Cache::default_root());
  require_last_diff_of(entry, repository.checkout(), cache);
  const intent::AcceptOutcome outcome =
      intent::accept({.functions = {entry.function.signature}, .reason = decision.reason}, repository, cache);
  decision.added = intent::text_of({.entries = outcome.added});
  decision.displaced = intent::text_of({.entries = outcome.displaced});
}

void take_back(const Result& entry, const Decision& decision) {
  const AcceptedFile added = intent::parse_accepted(decision.added, "the decision");
  const AcceptedFile displaced = intent::parse_accepted(decision.displaced, "the decision");
  const auto is_about_it = [&](const Acceptance& one) {
    return one.is_about({entry.function.name, entry.function.signature, entry.function.file});
  };
  // A decision of release 0.1.0 has only its reason to tell its entry by.
  const auto is_its_own = [&](const Acceptance& one) {
    return decision.added.empty() ? is_about_it(one) && one.reason == decision.reason : added.has(one);
  };
  intent::edit_accepted(git::Repository::here().checkout(), [&](AcceptedFile& file) {
    if (std::erase_if(file.entries, is_its_own) == 0 && std::ranges::any_of(file.entries, is_about_it)) {
      throw SetupError(fmt::format("{} is now accepted by another entry in {}; take that out, and undo again",
                                   entry.function.name, kAcceptedFile));
    }
    for (const Acceptance& earlier : displaced.entries) {
      if (!file.has(earlier)) file.entries.push_back(earlier);
    }
    return true;
  });
}

}  // namespace equiv::gate::review
