#include "gate/evidence/writer.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/json.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/evidence/witness_file.h"
#include "harness/modules/libraries.h"

namespace equiv::gate {
namespace {

// A smaller file is as quick to write as to link, and takes one block of the disk.
constexpr std::size_t kSmallestShared = 4096;

// Readable, safe as a path whatever the function is called, and different for each pair of versions.
std::string folder_name(const Both<Subject>& subjects, const std::vector<std::string>& rules) {
  Digest digest;
  for (const std::string& rule : rules) digest.add(rule);
  for (const Side side : kSides) {
    digest.add(subjects[side].function.symbol);
    for (const auto& unit : subjects[side].units) digest.add(unit->path).add(unit->bitcode);
  }
  std::string name = subjects.after.function.name.substr(0, 80);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return name + '-' + digest.hex().substr(0, 10);
}

Json version_of(const Subject& subject, const std::string& version) {
  Json units = Json::array();
  for (const auto& unit : subject.units) {
    units.push_back(
        {{"path", unit->path}, {"flags", unit->flags}, {"link_flags", unit->link_flags}, {"sources", unit->sources}});
    if (!unit->appendix.empty()) units.back()["appendix"] = unit->appendix;
  }
  const Function& function = subject.function;
  return {{"version", version},
          {"function", function.name},
          {"signature", function.signature},
          {"symbol", function.symbol},
          {"file", function.file},
          {"line", function.line},
          {"units", units}};
}

Json heading(std::string_view format, int number, const FunctionPair& judged, const std::optional<Contract>& contract,
             const Both<std::string>& versions) {
  return {{"format", format},
          {"schema", number},
          {"function", judged.subjects.after.function.name},
          {"tools", {{"equiv", toolchain::equiv_version()}, {"clang", toolchain::clang_version()}}},
          {"old", version_of(judged.subjects.before, versions.before)},
          {"new", version_of(judged.subjects.after, versions.after)},
          {"contract", contract ? Json(nlohmann::json(*contract)) : Json()}};
}

Json libraries_of(const Subject& subject, const Flags& link_flags) {
  Json files = Json::array();
  for (const harness::Library& library : harness::libraries_for(subject, link_flags))
    files.push_back(library.file.string());
  return files;
}

// A proof as the keys of a manifest, and the files that they name. It must not outlive the certificate.
class Transcript {
 public:
  Transcript(const FunctionPair& judged, const Certificate& certificate, const Both<std::string>& versions)
      : manifest(heading("equiv certificate", kCertificateFormat, judged, judged.plain_contract(), versions)) {
    const ProofRecord& record = certificate.record();
    manifest["rules"] = rules_behind(judged, Verdict::equivalent(certificate));
    manifest["scope"] = record.bound ? "bounded" : "all-inputs";
    manifest["bound"] = or_null(record.bound);
    manifest["assumptions"] = record.assumptions;
    manifest["ledger"] = ledger_of(record);
  }

  Json manifest;
  std::map<std::string, std::string_view> files;

 private:
  Json ledger_of(const ProofRecord& record) {
    Json ledger{{"method", record.method},
                {"guesses", Json::array()},
                {"reachability", Json::array()},
                {"refutations", Json::array()},
                {"normal_forms", nullptr}};
    for (const auto& [statement, query] : record.guesses)
      ledger["guesses"].push_back({{"statement", statement}, {"discharged_by", add_query(query.value())}});
    for (const Query& query : record.reachability) ledger["reachability"].push_back(add_query(query));
    for (const Query& query : record.refutations) ledger["refutations"].push_back(add_query(query));
    if (const auto& forms = record.normal_forms) {
      for (const Side side : kSides)
        ledger["normal_forms"][name_of(side)] = add_file(fmt::format("{}.normal-form", name_of(side)), (*forms)[side]);
    }
    for (const auto& [name, pair] : record.pairs) ledger["pairs"][name] = entry_for(pair, ledger);
    return ledger;
  }

  static Json entry_for(const Obligation& pair, const Json& ledger) {
    Json entry{{"root", pair.is_root},
               {"old", pair.code.before},
               {"new", pair.code.after},
               {"lemma", nullptr},
               {"needs", pair.needs}};
    if (const auto& lemma = pair.lemma) {
      entry["lemma"] = {{"loops", ledger["refutations"][lemma->loops_match]["file"]},
                        {"effects", ledger["refutations"][lemma->effects_match]["file"]},
                        {"reachable", ledger["reachability"][lemma->is_reachable]["file"]}};
    }
    return entry;
  }

  Json add_query(const Query& query) {
    Json entry = add_file(fmt::format("{:02}-{}.smt2", files.size() + 1, query.name), query.script);
    entry.update({{"question", query.question},
                  {"answer", query.answer == Answer::Sat ? "sat" : "unsat"},
                  {"solver", query.solver}});
    const std::vector<std::string_view> words = split(query.solver, ' ');
    if (words.size() > 1) manifest["tools"][words[0]] = words[1];
    return entry;
  }

  Json add_file(const std::string& name, const std::string& text) {
    files.emplace(name, text);
    return {{"file", name}, {"sha256", digest_of(text)}};
  }
};

}  // namespace

Json claims_of(const FunctionPair& judged, const Certificate& certificate) {
  return Transcript(judged, certificate, {}).manifest;
}

std::vector<std::string> EvidenceWriter::write(const FunctionPair& judged, const AnalysedPair& origin,
                                               const Finding& finding) {
  const fs::path folder = out_ / folder_name(judged.subjects, rules_behind(judged, finding.verdict));
  std::vector<std::string> files;
  if (const Certificate* certificate = finding.verdict.certificate())
    write_certificate(judged, origin, *certificate, files.emplace_back(folder / "certificate"));
  for (const Witness& witness : finding.witnesses()) {
    const std::string name = files.empty() ? "witness.json" : fmt::format("witness-{}.json", files.size() + 1);
    write_witness(judged, origin, witness, files.emplace_back(folder / name));
  }
  return files;
}

void EvidenceWriter::write_witness(const FunctionPair& judged, const AnalysedPair& origin, const Witness& witness,
                                   const fs::path& file) {
  const Contract contract = harness::narrowed_to(witness.input(), judged.contract.value());
  Json json = heading("equiv witness", kWitnessFormat, judged, contract, versions_);
  for (const Side side : kSides) {
    const Subject whole = harness::link_plan_of(judged.subjects, judged.api_functions, contract, side).whole;
    json[name_of(side)] = version_of(whole, versions_[side]);
    json[name_of(side)]["libraries"] = libraries_of(whole, options_.engines.link_flags);
  }
  const Witness::Account& account = witness.account();
  json["link_flags"] = options_.engines.link_flags;
  json["rules"] = rules_in(contract);
  json["kind"] = name_of(witness.kind());
  json["input"] = account.input;
  if (!account.steps.empty()) json["steps"] = account.steps;
  json["outcomes"] = {{"old", account.outcomes.before}, {"new", account.outcomes.after}};
  json["value"] = nlohmann::json(witness.input());
  add_sources(judged, origin, json);
  replace_file(file, written(json));
}

void EvidenceWriter::add_sources(const FunctionPair& judged, const AnalysedPair& origin, Json& witness) {
  Json texts = Json::object();
  const KeepFile keep = [&](const std::string&, const std::string& sha256, const std::string& bytes) {
    texts[sha256] = packed_.get(sha256, [&] { return packed(bytes); });
  };
  Json derivation{{"configuration", origin.analysis->configuration()},
                  {"compile_flags", compile_flags_},
                  {"config", record_config(origin, keep)}};
  for (const Side side : kSides) {
    derivation[name_of(side)] = record_version(units_around(judged, origin, side, /*with_api_functions=*/true),
                                               origin.analysis->programs()[side]->tree(), keep);
  }
  witness["derivation"] = std::move(derivation);
  witness["texts"] = std::move(texts);
}

void EvidenceWriter::write_certificate(const FunctionPair& judged, const AnalysedPair& origin,
                                       const Certificate& certificate, const fs::path& folder) {
  const ScratchFolder beside(folder.parent_path());
  const fs::path draft = beside.path() / "draft";
  Transcript transcript(judged, certificate, versions_);
  for (const auto& [name, text] : transcript.files) write_file(draft / name, text);
  Json& manifest = transcript.manifest;
  manifest["link_flags"] = options_.engines.link_flags;
  manifest["derivation"] = record_derivation(judged, origin, certificate.record(), options_,
                                             [&](const std::string& name, const auto& sha256, const auto& bytes) {
                                               write_shared(draft / name, sha256, bytes);
                                             });
  manifest["seal"] = seal_of(nlohmann::json::parse(written(manifest)));
  write_file(draft / kManifestFile, written(manifest));

  // Another run may be putting the same certificate in place, and either copy will do.
  std::error_code raced;
  fs::rename(folder, beside.path() / "earlier", raced);
  fs::rename(draft, folder, raced);
  if (raced && !fs::exists(folder)) throw SetupError("cannot write " + folder.string() + ": " + raced.message());
}

// With hard links, each certificate is whole by itself and the run still stores a file once.
void EvidenceWriter::write_shared(const fs::path& file, const std::string& sha256, const std::string& bytes) {
  if (bytes.size() < kSmallestShared) return write_file(file, bytes);
  std::call_once(has_store_, [&] { store_.emplace(out_); });
  const fs::path& original = stored_.get(sha256, [&] {
    write_file(store_->path() / sha256, bytes);
    return store_->path() / sha256;
  });
  std::error_code cannot_link;
  fs::create_directories(file.parent_path(), cannot_link);
  fs::create_hard_link(original, file, cannot_link);
  if (cannot_link && cannot_link != std::errc::file_exists) write_file(file, bytes);
}

}  // namespace equiv::gate
