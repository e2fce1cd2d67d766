#include "gate/cluster/programs.h"

#include <charconv>

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/contract.h"
#include "core/model/text.h"
#include "gate/settings/config.h"
#include "probe/tree/lexer.h"

namespace equiv::gate::cluster {
namespace {

constexpr std::int64_t kLongestString = 4096;
constexpr std::size_t kMostFields = 100;

// The input is pushed back on the real stdin, which std::cin reads too as long as the two are kept in step.
constexpr const char* kWrapper = R"(
{undefinitions}#include <stdio.h>
#include <stdlib.h>
#ifdef _GLIBCXX_IOSTREAM
bool std::ios_base::sync_with_stdio(bool) {{ return true; }}
#endif
static __attribute__((unused)) char *equiv_word(char *end, const char *word, long least, long most, char follower) {{
  for (long count = 0; count < least || (count < most && *word); ++count) {{
    const unsigned char letter = *word ? *word++ : 'a';
    *end++ = letter >= 'a' && letter <= 'z' ? letter : 'a' + letter % 26;
  }}
  *end++ = follower;
  return end;
}}
void {function}({parameters}) {{
  {filling}
  while (getc(stdin) != EOF) {{}}
  clearerr(stdin);
  while (end != text) ungetc((unsigned char)*--end, stdin);
#ifdef _GLIBCXX_IOSTREAM
  std::cin.clear();
  std::cout.flags(std::ios_base::dec | std::ios_base::skipws);
  std::cout.precision(6);
  std::cout.fill(' ');
#endif
  char name[] = "program", *arguments[] = {{name, 0}};
  exit({call} & 255);
}}
)";

bool parse(llvm::StringRef digits, std::int64_t& number) {
  return std::from_chars(digits.begin(), digits.end(), number).ec == std::errc();
}

}  // namespace

InputFormat::InputFormat(std::string_view text, const std::string& label) {
  const llvm::Regex pattern("^(int|string) *\\( *(-?[0-9]+) *, *(-?[0-9]+) *\\)");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (std::size_t number = 1; std::string_view line : split(text, '\n')) {
    const auto refuse = [&](const std::string& why) { throw SetupError(fmt::format("{}:{}: {}", label, number, why)); };
    while (!(line = trimmed(line)).empty()) {
      llvm::SmallVector<llvm::StringRef> match;
      Field& field = fields_.emplace_back();
      if (!pattern.match(line, &match))
        refuse(fmt::format("expected int(LEAST,MOST) or string(SHORTEST,LONGEST), not {}", line.substr(0, 40)));
      field.is_string = match[1] == "string";
      if (!parse(match[2], field.least) || !parse(match[3], field.most)) refuse("a number does not fit in 64 bits");
      if (field.least > field.most) refuse(match[0].str() + " has its ends the wrong way round");
      if (field.is_string && (field.least < 0 || field.most > kLongestString))
        refuse(fmt::format("a string has from 0 to {} letters", kLongestString));
      if (fields_.size() > kMostFields) refuse(fmt::format("there are more than {} fields", kMostFields));
      line.remove_prefix(match[0].size());
    }
    if (!fields_.empty()) fields_.back().follower = '\n';
    ++number;
  }
  if (fields_.empty()) throw SetupError(label + " describes no input");
}

std::string InputFormat::wrap(const std::string& source) const {
  const std::vector<Token> tokens = tokens_of(source);
  std::string undefinitions;
  bool takes_arguments = false;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    // `#define int long long` is not meant for what follows.
    if (tokens[i].text == "#" && tokens[i + 1].text == "define" && !tokens[i + 2].text.starts_with('_'))
      undefinitions += fmt::format("#undef {}\n", tokens[i + 2].text);
    if (tokens[i].text == "main" && tokens[i + 1].text == "(")
      takes_arguments = !is_listed(tokens[i + 2].text, ") void");
  }
  std::vector<std::string> parameters;
  std::string filling;
  std::size_t room = 1;
  for (const Field& field : fields_) {
    const std::string name = fmt::format("field{}", parameters.size());
    parameters.push_back((field.is_string ? "const char *" : "long long ") + name);
    room += field.is_string ? field.most + 1 : 21;
    filling += field.is_string ? fmt::format("end = equiv_word(end, {}, {}, {}, {:d});", name, field.least, field.most,
                                             field.follower)
                               : fmt::format(R"(end += snprintf(end, 22, "%lld%c", {}, {:d});)", name, field.follower);
  }
  return source +
         fmt::format(
             fmt::runtime(kWrapper), fmt::arg("undefinitions", undefinitions), fmt::arg("function", kProgramFunction),
             fmt::arg("parameters",
                      fields_.empty() ? "const char *text" : fmt::format("{}", fmt::join(parameters, ", "))),
             fmt::arg("filling", fields_.empty() ? "const char *end = text + __builtin_strlen(text);"
                                                 : fmt::format("char text[{}], *end = text; {}", room, filling)),
             fmt::arg("call", takes_arguments ? "((int (*)(int, char **))main)(1, arguments)" : "main()"));
}

Rules InputFormat::rules() const {
  std::string text = fmt::format("[[function]]\nname = \"{}\"\nignore = [\"stderr\"]\n", kProgramFunction);
  if (fields_.empty()) text += "sizes.text = \"string\"\n";
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    text += fields_[i].is_string ? fmt::format("sizes.field{} = \"string\"\n", i)
                                 : fmt::format("ranges.field{} = [{}, {}]\n", i, fields_[i].least, fields_[i].most);
  }
  return parse_config(text, "the input's format").rules;
}

std::string InputFormat::text_of(const Value& input) const {
  const std::vector<Value>& values = input.items[kArguments].items;
  std::string text = fields_.empty() ? values.front().bytes : "";
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    std::string word =
        fields_[i].is_string ? values[i].bytes : std::to_string(static_cast<std::int64_t>(values[i].bits));
    if (fields_[i].is_string) {
      word.resize(std::clamp<std::int64_t>(std::ssize(word), fields_[i].least, fields_[i].most), 'a');
      for (char& letter : word)
        letter =
            letter >= 'a' && letter <= 'z' ? letter : static_cast<char>('a' + static_cast<unsigned char>(letter) % 26);
    }
    text += word + fields_[i].follower;
  }
  return text;
}

void close_program(Subject& subject) {
  subject.public_globals.clear();
  subject.has_private_state = subject.sets_errno = false;
  // The contract makes no input of stdin for code that reads it in both ways.
  subject.system_symbols.insert("_ZSt3cin");
}

}  // namespace equiv::gate::cluster
