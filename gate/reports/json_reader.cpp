// Reads a JSON report back. A key that release 0.1.0 did not write must be optional; what the formats rely on is
// checked.
#include <algorithm>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/files.h"
#include "gate/io/json.h"
#include "gate/reports/escapes.h"
#include "gate/reports/formats.h"
#include "gate/settings/shard.h"

namespace equiv::gate::reports {
namespace {

using Texts = std::vector<std::string>;

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

bool has(const Json& json, const char* key) { return json.contains(key) && !json.at(key).is_null(); }

template <class T = std::string>
T get(const Json& json, const char* key) {
  require(has(json, key), fmt::format("'{}' is missing", key));
  if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>) {
    require(json.at(key).is_number_unsigned() && json.at(key) <= std::numeric_limits<T>::max(),
            fmt::format("'{}' is not a count", key));
  }
  try {
    return json.at(key).get<T>();
  } catch (const Json::type_error&) {
    throw std::invalid_argument(fmt::format("'{}' has the wrong type", key));
  }
}

template <class T = std::string>
std::optional<T> maybe(const Json& json, const char* key) {
  return has(json, key) ? std::optional(get<T>(json, key)) : std::nullopt;
}

template <class T = std::string>
T or_empty(const Json& json, const char* key) {
  return maybe<T>(json, key).value_or(T());
}

const Json& part(const Json& json, const char* key) {
  static const Json kNothing = Json::object();
  require(!has(json, key) || json.at(key).is_object(), fmt::format("'{}' is not an object", key));
  return has(json, key) ? json.at(key) : kNothing;
}

template <class Read>
auto list(const Json& json, const char* key, Read read) {
  std::vector<decltype(read(json))> items;
  if (!has(json, key)) return items;
  require(json.at(key).is_array(), fmt::format("'{}' is not a list", key));
  for (const Json& item : json.at(key)) items.push_back(read(item));
  return items;
}

Both<std::string> pair_in(const Json& json) { return {or_empty(json, "old"), or_empty(json, "new")}; }

Named named_in(const Json& json) {
  return {or_empty(json, "function"), or_empty(json, "signature"), get(json, "file"), get<std::uint32_t>(json, "line"),
          get<bool>(json, "public")};
}

Hunk hunk_in(const Json& json) {
  Hunk hunk{{get<std::uint32_t>(json, "old_line"), get<std::uint32_t>(json, "new_line")}, get<Texts>(json, "lines")};
  require(std::ranges::all_of(hunk.lines, [](const std::string& line) { return line.find_first_of(" -+") == 0; }),
          "a line of a hunk has no sign");
  return hunk;
}

Edit edit_in(const Json& json) {
  return {get(json, "kind"), get(json, "name"), get(json, "file"), get<std::uint32_t>(json, "line"),
          list(json, "hunks", hunk_in)};
}

Example example_in(const Json& json) {
  return {get(json, "input"), or_empty<Texts>(json, "steps"), pair_in(json), get(json, "file"),
          or_empty<Texts>(json, "other_suspects")};
}

Entry::Difference difference_in(const Json& json) {
  const Json& impact = part(json, "impact");
  Entry::Difference difference{.kind = get(json, "kind"),
                               .witnesses = list(json, "witnesses", example_in),
                               .impact = {get(impact, "method"), get(impact, "domain"), get(impact, "diverging"),
                                          or_empty(impact, has(impact, "total") ? "total" : "samples"),
                                          or_empty<double>(impact, "low"), or_empty<double>(impact, "high")},
                               .region = or_empty(json, "region"),
                               .tests = or_empty<Texts>(json, "tests")};
  require(!difference.witnesses.empty(), "a result DIVERGES without a witness");
  require(is_listed(difference.kind, "result new-fault fixed-fault"), "'" + difference.kind + "' is no kind");
  return difference;
}

class Reader {
 public:
  Document read(const Json& json) && {
    document_.versions = {get(json, "old"), get(json, "new")};
    document_.edits = list(json, "edits", edit_in);
    document_.entries = list(json, "results", [&](const Json& result) { return entry_in(result); });
    std::ranges::sort(document_.entries, {}, &Entry::id);
    require(std::ranges::adjacent_find(document_.entries, {}, &Entry::id) == document_.entries.end(),
            "two results have one 'id'");
    read_lists(json);
    document_.build_systems = pair_in(part(json, "build"));
    document_.dropped_flags = or_empty<std::set<std::string>>(part(json, "build"), "dropped_flags");
    document_.advisory = or_empty(json, "advisory");
    document_.allowed = get<std::set<std::string>>(part(json, "policy"), "allow");
    document_.requires_all_inputs = or_empty(part(json, "policy"), "require") == "all-inputs";
    document_.seconds = or_empty<double>(json, "seconds");
    if (has(json, "shard")) read_shard(part(json, "shard"));
    return std::move(document_);
  }

 private:
  EditId edit_of(const Json& json) const {
    const EditId id = maybe<std::size_t>(json, "edit");
    require(!id || *id < document_.edits.size(), "an 'edit' is not among the 'edits'");
    return id;
  }

  void read_lists(const Json& json) {
    document_.added = list(json, "added", named_in);
    document_.removed = list(json, "removed", [&](const Json& one) { return Removal{named_in(one), edit_of(one)}; });
    document_.renamed = list(json, "renamed", [](const Json& pair) {
      return Both<Named>{named_in(part(pair, "old")), named_in(part(pair, "new"))};
    });
    document_.changed = list(json, "changed", [](const Json& one) {
      return ChangedDeclaration{get(one, "name"), get(one, "kind"),
                                get(one, "file"), get<std::uint32_t>(one, "line"),
                                pair_in(one),     maybe(one, "ignored")};
    });
    document_.unchecked = list(json, "unchecked", [&](const Json& gap) {
      return Gap{get(gap, "file"), or_empty<std::uint32_t>(gap, "line"), get(gap, "reason"), edit_of(gap)};
    });
    document_.skipped = or_empty<Texts>(json, "skipped");
    document_.notes = or_empty<Texts>(json, "notes");
    document_.callouts = or_empty<Texts>(json, "callouts");
  }

  void read_shard(const Json& json) {
    const Shard shard{get<unsigned>(json, "index"), get<unsigned>(json, "count")};
    require(is_valid(shard), fmt::format("there is no shard {}/{}", shard.index, shard.count));
    document_.part = {shard, get(json, "run"), get<std::size_t>(json, "results")};
  }

  Entry entry_in(const Json& json) {
    const Json& stats = part(json, "stats");
    Entry entry{
        .id = get<std::size_t>(json, "id"),
        .function = named_in(json),
        .configuration = or_empty(json, "configuration"),
        .summaries = {or_empty<Texts>(part(json, "summaries"), "old"), or_empty<Texts>(part(json, "summaries"), "new")},
        .rules = or_empty<Texts>(json, "rules"),
        .cause_kind = or_empty(json, "cause_kind"),
        .cause_chain = or_empty<Texts>(part(json, "cause"), "chain"),
        .edit = edit_of(json),
        .fingerprints = pair_in(part(json, "fingerprints")),
        .ignored = maybe(json, "ignored"),
        .public_callers = or_empty<std::vector<std::size_t>>(json, "public_callers"),
        .has_runnable_caller = or_empty<bool>(json, "has_runnable_caller"),
        .is_harmless = or_empty<bool>(json, "harmless"),
        .executions = or_empty<std::uint64_t>(stats, "executions"),
        .fuzz_seconds = or_empty<double>(stats, "hunt_seconds"),
        .prove_seconds = or_empty<double>(stats, "prove_seconds"),
        .witness_seconds = maybe<double>(stats, "witness_seconds"),
        .is_recalled = or_empty<bool>(stats, "recalled")};
    if (has(json, "accepted"))
      entry.accepted = {get(part(json, "accepted"), "reason"), or_empty(part(json, "accepted"), "through")};

    const std::string verdict = get(json, "verdict");
    if (verdict == "DIVERGES") {
      entry.verdict = Entry::Verdict::Diverges;
      entry.difference = difference_in(json);
    } else if (verdict == "EQUIVALENT") {
      entry.verdict = Entry::Verdict::Equivalent;
      entry.proof = {maybe(json, "bound"), or_empty(json, "method"), or_empty<Texts>(json, "assumptions"),
                     get(json, "certificate"), or_empty<bool>(json, "bound_chosen")};
      require(get(json, "scope") == (entry.proof.bound ? "bounded" : "all-inputs"),
              "a 'scope' does not fit its 'bound'");
    } else {
      require(verdict == "UNKNOWN", "'" + verdict + "' is no verdict");
      entry.doubt = {get(json, "reason"), get(json, "detail"), or_empty(json, "next"), or_empty(json, "remedy"),
                     or_empty<decltype(entry.doubt.unreached)>(json, "unreached")};
      if (const auto doubt = json.find("doubt"); doubt != json.end())
        entry.doubt.input = {get(*doubt, "input"), {get(*doubt, "old"), get(*doubt, "new")}, get(*doubt, "why")};
    }
    return entry;
  }

  Document document_;
};

}  // namespace

Document read_document(const std::string& file) {
  const std::optional<std::string> bytes = read_file(file);
  if (!bytes) throw SetupError("cannot read " + file + " as a regular file");
  if (bytes->empty()) throw SetupError(file + " is empty; the run that was to write it did not finish");
  try {
    // An ordered object copies its values as it grows, by recursion; and no report is as deep as this.
    constexpr int kDeepest = 32;
    const Json json = Json::parse(*bytes, [](int depth, Json::parse_event_t, Json&) {
      require(depth < kDeepest, "it is nested too deeply");
      return true;
    });
    if (const auto schema = get<unsigned>(json, "schema"); schema != kReportSchema)
      throw SetupError(fmt::format("{} has schema {}, and this equiv reads schema {}", file, schema, kReportSchema));
    require(has(json, "results"), "'results' is missing");
    return Reader().read(json);
  } catch (const Json::exception& error) {
    throw SetupError(fmt::format("{} is not JSON: {}", file, shown(error.what())));
  } catch (const std::invalid_argument& error) {
    throw SetupError(fmt::format("{} is not a report of diff or check: {}", file, error.what()));
  }
}

}  // namespace equiv::gate::reports
