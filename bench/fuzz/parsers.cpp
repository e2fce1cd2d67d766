// A libFuzzer target for every parser of ours. The first byte picks one. A parser may refuse its input with the
// exception that it documents; anything else that it throws, and any crash or hang, is a fault.
#include <array>
#include <cstdlib>

#include "core/model/expression.h"
#include "core/model/text.h"
#include "core/prover/lockstep/user_invariants.h"
#include "core/prover/smt/smtlib.h"
#include "gate/cluster/programs.h"
#include "gate/evidence/certificate_folder.h"
#include "gate/evidence/witness_file.h"
#include "gate/intent/accepted.h"
#include "gate/reports/formats.h"
#include "gate/review/decisions.h"
#include "gate/review/questions.h"
#include "gate/settings/config.h"
#include "gate/settings/shard.h"
#include "harness/modules/elf.h"
#include "harness/protocol/job.h"
#include "probe/build/compiler_call.h"
#include "probe/build/database.h"
#include "probe/tree/file_scan.h"
#include "probe/tree/lexer.h"
#include "probe/tree/snippets.h"
#include "probe/unit/template_id.h"

namespace equiv {
namespace {

fs::path in_file(const std::string& name, const std::string& text) {
  static const ScratchFolder kFolder;
  write_file(kFolder.path() / name, text);
  return kFolder.path() / name;
}

void lex(const std::string& text) {
  for (const Token& token : tokens_of(text)) {
    if (token.kind == Token::Kind::String || token.kind == Token::Kind::Character) literal_value(token.text);
  }
  printable(text);
}

void file_scan(const std::string& text) {
  probe::FileScan(text).words(probe::FileScan::kAnyRole);
  probe::inclusions_in(text);
  probe::implementation_macros_in(text);
}

void read_expression(const std::string& text) {
  if (!flaw_in_expression(text).empty()) return;
  with_variables(text, {{"n", "a + b"}});
  names_called_by(text);
  for (const std::string& declaration : declarations_in(text)) declared_name(declaration);
}

void read_relation(const std::string& text) try {
  prover::TermPool pool;
  prover::lockstep::relation_in(text, [&](const std::string& name) { return pool.named(name, 8U << name.size() % 4); });
} catch (const ObstacleError&) {
  return;
}

void read_shell(const std::string& text) {
  const auto itself = [&](const fs::path&) { return std::optional(text.substr(0, 64)); };
  for (const probe::ShellCommand& command :
       probe::shell_commands(text, "/", [](const std::string& script, const fs::path&) { return script; }))
    probe::parse_call(command, itself);
}

void read_database(const std::string& text) try {
  probe::parse_database(text, "/");
} catch (const probe::MalformedDatabase&) {
  return;
}

void decode_value(const std::string& text) {
  Value value;
  Value again;
  if (!decode(text, value)) return;
  std::string encoded;
  encode(value, encoded);
  if (!decode(encoded, again) || again != value) std::abort();
}

void read_answers(const std::string& text) {
  harness::parse_trace(text);
  harness::parse_findings(text);
  harness::parse_seed_corpus(text);
}

void read_report(const std::string& text) {
  const gate::Report document = gate::reports::read_report(in_file("report.json", text));
  gate::reports::as_text(document, false);
  gate::reports::as_markdown(document);
  gate::reports::as_sarif(document);
  gate::reports::as_junit(document);
  gate::reports::as_html(document);
}

void read_certificate(const std::string& text) try {
  const gate::StoredCertificate certificate(in_file("manifest.json", text).parent_path());
} catch (const gate::InvalidCertificate&) {
  return;
}

using Parser = void (*)(const std::string&);

constexpr std::array<Parser, 20> kParsers{
    lex,
    file_scan,
    read_expression,
    read_relation,
    read_shell,
    read_database,
    decode_value,
    read_answers,
    read_report,
    read_certificate,
    [](const std::string& text) { const gate::StoredWitness witness(in_file("witness.json", text)); },
    [](const std::string& text) { gate::cluster::InputFormat(text, "format").rules(); },
    [](const std::string& text) { gate::review::read_agenda(in_file("report.json", text)); },
    [](const std::string& text) { gate::review::load_decisions(in_file("decisions.json", text)); },
    [](const std::string& text) { gate::parse_config(text, "equiv.toml"); },
    [](const std::string& text) { gate::intent::parse_accepted(text, "equiv-accepted.toml"); },
    [](const std::string& text) { gate::parse_shard(text); },
    [](const std::string& text) { probe::parse_template_id(text); },
    [](const std::string& text) { prover::parse_response(text); },
    [](const std::string& text) { harness::elf::without_initialisers(text); },
};

}  // namespace
}  // namespace equiv

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  if (size > 0) equiv::kParsers[data[0] % equiv::kParsers.size()](std::string(data + 1, data + size));
  return 0;
} catch (const equiv::SetupError&) {
  return 0;
}
