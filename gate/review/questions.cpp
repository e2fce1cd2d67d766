#include "gate/review/questions.h"

#include <numeric>

#include <fmt/format.h>

#include "core/system/digest.h"
#include "gate/cluster/outputs.h"
#include "gate/edits/edited_file.h"
#include "gate/io/escapes.h"
#include "gate/reports/formats.h"
#include "gate/reports/html.h"

namespace equiv::gate::review {
namespace {

using Kind = cluster::PairRelation::Kind;

std::string markup_of(const cluster::Group& group, const cluster::Group::Pair& pair) {
  const cluster::Group::File& first = group.files[pair.files.before];
  const cluster::Group::File& second = group.files[pair.files.after];
  const std::vector<git::DiffRow> rows = git::diff_lines({first.text, second.text});
  std::vector<std::size_t> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  std::string evidence = fmt::format("<p>They agreed on {} inputs, which is no proof.</p><p>{}</p>",
                                     pair.relation.agreed_on, as_markup(pair.relation.detail));
  if (!pair.relation.pairing.empty())
    evidence += fmt::format(R"(<dl><dt>pairing</dt><dd class="code">{}</dd></dl>)", as_markup(pair.relation.pairing));
  return fmt::format(
      R"(<section class="finding"><h2><span class="badge UNKNOWN">UNKNOWN</span> <code>{}</code> against <code>{}</code> )"
      R"(<span class="aside">{}</span></h2><div class="panes">{}<div class="evidence">{}</div></div></section>)",
      as_markup(first.name), as_markup(second.name), as_markup(group.name == "." ? "" : group.name),
      reports::html::diff_of(
          {.file = fmt::format("- {}   + {}", first.name, second.name), .hunks = hunks_around(rows, all)}),
      evidence);
}

void add_group(const std::shared_ptr<const cluster::Group>& group, ReviewItems& agenda) {
  for (const cluster::Group::Pair& pair : group->pairs) {
    const Both<std::size_t> things{agenda.things + pair.files.before, agenda.things + pair.files.after};
    // One pairing's verdict says nothing of another's.
    if (pair.relation.kind == Kind::Equal && pair.relation.pairing.empty()) agenda.equal.push_back(things);
    if (pair.relation.kind == Kind::Inequal) agenda.inequal.push_back(things);
    if (pair.relation.kind != Kind::Unknown) continue;
    Digest id;
    id.add(group->name);
    for (const Side side : kSides) id.add(group->files[pair.files[side]].name).add(group->files[pair.files[side]].text);
    agenda.questions.push_back({id.hex(), group->name,
                                for_both([&](Side side) { return group->files[pair.files[side]].name; }), things,
                                [group, &pair] { return markup_of(*group, pair); }});
  }
  agenda.things += group->files.size();
}

void add_report(const std::shared_ptr<const Report>& report, ReviewItems& agenda) {
  for (const Result* result : report->in_reading_order()) {
    if (result->verdict == VerdictKind::Equivalent || result->is_waived() || result->is_harmless ||
        !result->is_judged())
      continue;
    const FunctionRef& function = result->function;
    Digest id;
    id.add(function.file).add(function.signature).add(result->configuration);
    for (const Side side : kSides) id.add(result->is_file() ? report->versions[side] : result->fingerprints[side]);
    const auto markup = [report, result] {
      return reports::html::finding(
          {.results = {result}, .edit = report->edit(result->edit), .verdict = result->verdict}, *report);
    };
    agenda.questions.push_back({id.hex(),
                                function.file,
                                {function.signature, function.signature},
                                {agenda.things, agenda.things + 1},
                                markup});
    if (result->verdict == VerdictKind::Diverges) agenda.questions.back().divergence = *result;
    agenda.things += 2;
  }
}

}  // namespace

ReviewItems read_agenda(const std::string& report) {
  ReviewItems agenda;
  if (auto groups = cluster::read_groups(read_file(report).value_or(""), report)) {
    for (cluster::Group& group : *groups) add_group(std::make_shared<const cluster::Group>(std::move(group)), agenda);
  } else {
    add_report(std::make_shared<const Report>(reports::read_report(report)), agenda);
  }
  return agenda;
}

}  // namespace equiv::gate::review
