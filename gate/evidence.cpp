#include "gate/evidence.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/json.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/json.h"
#include "harness/libraries.h"

namespace equiv::gate {
namespace {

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

Json heading(std::string_view format, int number, const Case& judged, const std::optional<Contract>& contract,
             const Both<std::string>& versions, const Settings& settings) {
  return {{"format", format},
          {"schema", number},
          {"function", judged.subjects.after.function.name},
          {"tools", {{"equiv", toolchain::equiv_version()}, {"clang", toolchain::clang_version()}}},
          {"old", version_of(judged.subjects.before, versions.before)},
          {"new", version_of(judged.subjects.after, versions.after)},
          {"link_flags", settings.link_flags},
          {"contract", contract ? Json(nlohmann::json(*contract)) : Json()}};
}

Json libraries_of(const Subject& subject, const Settings& settings) {
  Json files = Json::array();
  for (const harness::Library& library : harness::libraries_for(subject, settings.link_flags))
    files.push_back(library.file.string());
  return files;
}

void write_witness(const Witness& witness, Json json, const fs::path& file) {
  const Witness::Account& account = witness.account();
  json["kind"] = name_of(witness.kind());
  json["input"] = account.input;
  if (!account.steps.empty()) json["steps"] = account.steps;
  json["outcomes"] = {{"old", account.outcomes.before}, {"new", account.outcomes.after}};
  json["value"] = nlohmann::json(witness.input());
  replace_file(file, written(json));
}

class CertificateWriter {
 public:
  explicit CertificateWriter(fs::path folder) : folder_(std::move(folder)) {}

  void write(const ProofRecord& record, const Both<Subject>& subjects, Json manifest) {
    manifest["scope"] = record.bound ? "bounded" : "all-inputs";
    manifest["bound"] = or_null(record.bound);
    manifest["assumptions"] = record.assumptions;
    manifest["ledger"] = ledger_of(record);
    for (const auto& [name, version] : solvers_) manifest["tools"][name] = version;
    for (const Side side : kSides) copy_sources(subjects[side], folder_ / "sources" / name_of(side));
    write_file(folder_ / "manifest.json", written(manifest));
  }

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
    return ledger;
  }

  Json add_query(const Query& query) {
    Json entry = add_file(fmt::format("{:02}-{}.smt2", ++queries_, query.name), query.script);
    entry.update({{"question", query.question},
                  {"answer", query.answer == Answer::Sat ? "sat" : "unsat"},
                  {"solver", query.solver}});
    const std::vector<std::string_view> words = split(query.solver, ' ');
    if (words.size() > 1) solvers_.emplace(words[0], words[1]);
    return entry;
  }

  Json add_file(const std::string& name, const std::string& text) const {
    write_file(folder_ / name, text);
    return {{"file", name}, {"sha256", digest_of(text)}};
  }

  // A file outside the tree is known by its digest alone.
  static void copy_sources(const Subject& subject, const fs::path& folder) {
    for (const auto& unit : subject.units) {
      for (const auto& [path, digest] : unit->sources) {
        if (!path.starts_with("../")) write_file(folder / path, read_file(unit->root / path).value_or(""));
      }
    }
  }

  fs::path folder_;
  int queries_ = 0;
  std::map<std::string, std::string> solvers_;
};

void write_certificate(const Certificate& certificate, const Case& judged, Json manifest, const fs::path& folder) {
  const ScratchFolder beside(folder.parent_path());
  CertificateWriter(beside.path() / "draft").write(certificate.record(), judged.subjects, std::move(manifest));
  // Another run may be putting the same certificate in place, and either copy will do.
  std::error_code raced;
  fs::rename(folder, beside.path() / "earlier", raced);
  fs::rename(beside.path() / "draft", folder, raced);
  if (raced && !fs::exists(folder)) throw SetupError("cannot write " + folder.string() + ": " + raced.message());
}

}  // namespace

fs::path write_evidence(const Case& judged, const Verdict& verdict, const Both<std::string>& versions,
                        const Settings& settings) {
  if (verdict.obstacle() != nullptr) return {};
  const std::vector<std::string> rules = rules_behind(judged, verdict);
  fs::path path = settings.out / folder_name(judged.subjects, rules);
  if (const Witness* witness = verdict.witness()) {
    const Contract contract = harness::narrowed_to(witness->input(), judged.contract.value());
    Json json = heading("equiv witness", kWitnessFormat, judged, contract, versions, settings);
    for (const Side side : kSides) {
      const Subject whole = harness::blueprint_of(judged.subjects, judged.companions, contract, side).whole;
      json[name_of(side)] = version_of(whole, versions[side]);
      json[name_of(side)]["libraries"] = libraries_of(whole, settings);
    }
    json["rules"] = rules;
    write_witness(*witness, std::move(json), path /= "witness.json");
  } else {
    Json json = heading("equiv certificate", kCertificateFormat, judged, judged.plain_contract(), versions, settings);
    json["rules"] = rules;
    write_certificate(*verdict.certificate(), judged, std::move(json), path /= "certificate");
  }
  return path;
}

}  // namespace equiv::gate
