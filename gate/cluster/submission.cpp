#include "gate/cluster/submission.h"

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "probe/tree/lexer.h"

namespace equiv::gate::cluster {
namespace {

// The harness does not record what start-up code reads or prints, and does not run exit handlers.
constexpr std::string_view kInputAndOutputSymbols =
    "_ZSt3cin _ZSt4cout _exit abort exit getchar printf putchar puts read scanf __isoc99_scanf stdin stdout write";

// Without comments and indentation. Lines and spaces count, since a directive or an operator may turn on them.
std::string digest_of_tokens(const std::string& text, Language language) {
  Digest digest;
  digest.add(language == Language::C ? "c" : "c++");
  const char* end = text.data();
  std::uint32_t line = 0;
  for (const Token& token : tokens_of(text)) {
    if (token.kind == Token::Kind::Comment) continue;
    digest.add(token.line != line ? "\n" : (token.text.data() != end ? " " : "")).add(token.text);
    end = token.text.data() + token.text.size();
    line = token.line;
  }
  return digest.hex();
}

void require_all_in_main(const probe::Program& program, const probe::Node& wrapper) {
  bool acts = program.subject_of(wrapper).system_symbols.contains("atexit");
  for (const probe::Node* entry : program.entries()) {
    if (entry->definition->function.kind != Function::Kind::Initialiser) continue;
    acts |= std::ranges::any_of(program.subject_of(*entry).system_symbols,
                                [](const std::string& symbol) { return is_listed(symbol, kInputAndOutputSymbols); });
  }
  if (acts) throw ObstacleError(Reason::UnsupportedFunction, "it may read, print or exit before main or after it");
}

}  // namespace

ParsedSource::ParsedSource(const fs::path& file, const std::optional<std::string>& text, probe::Indexer& indexer)
    : tree_(place_for(file, text)), program_(tree_, indexer) {}

fs::path ParsedSource::place_for(const fs::path& file, const std::optional<std::string>& text) {
  if (!text) return file;
  fs::path copy = scratch_.emplace().path() / file.filename();
  write_file(copy, *text);
  return copy;
}

const probe::Node& ParsedSource::function(const std::string& name) const {
  for (const auto& unit : program_.units()) {
    if (!unit->error.empty()) throw ObstacleError(Reason::ParseFailed, "it does not compile: " + unit->error);
  }
  std::vector<const probe::Node*> found;
  std::ranges::copy_if(program_.entries(), std::back_inserter(found), [&](const probe::Node* entry) {
    const std::string& own = entry->definition->function.name;
    return own == name || own.ends_with("::" + name);
  });
  if (found.size() == 1) return *found.front();
  throw ObstacleError(Reason::UnsupportedFunction,
                      fmt::format("it defines {} function {}", found.empty() ? "no" : "more than one", name));
}

Submission::Submission(const fs::path& file, const ClusterOptions& request, probe::Indexer& indexer) : file(file) {
  try {
    const std::optional<std::string> contents = read_file(file);
    if (!contents) throw ObstacleError(Reason::ParseFailed, "it cannot be read");
    text = *contents;
    tokens = digest_of_tokens(text, probe::language_of(file).value_or(Language::C));
    const bool is_program = request.function.empty();
    if (is_program && !mentions(text, "main"))
      throw ObstacleError(Reason::UnsupportedFunction, "it has no main; name a function with --function");
    auto own = std::make_unique<ParsedSource>(
        file, is_program ? std::optional(request.format.wrap(text)) : std::nullopt, indexer);
    const probe::Node& found = own->function(is_program ? kProgramFunction : request.function);
    if (is_program) require_all_in_main(own->program(), found);
    entry = &found;
    parsed = std::move(own);
  } catch (const ObstacleError& blocked) {
    problem = blocked.what();
  }
}

Both<Subject> subjects_of(const Both<const Submission*>& pair, const ClusterOptions& request) {
  Both<Subject> subjects = probe::subjects_of({&pair.before->parsed->program(), &pair.after->parsed->program()},
                                              {pair.before->entry, pair.after->entry});
  for (const Side side : kSides) {
    if (request.function.empty()) close_program(subjects[side]);
  }
  return subjects;
}

}  // namespace equiv::gate::cluster
