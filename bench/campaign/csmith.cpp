// A Csmith program has no inputs, so some of its constants give way to one. Its arithmetic is guarded and its
// analysis heeds no values, so it stays free of faults whatever they are.
#include <array>
#include <regex>

#include <fmt/format.h>

#include "bench/campaign/specimen.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::campaign {
namespace {

constexpr std::string_view kOptions =
    "--concise --nomain --no-global-variables --no-volatiles --no-unions --no-return-structs --no-jumps "
    "--no-packed-struct --max-funcs 2 --max-block-size 3 --max-block-depth 3 --max-expr-complexity 4 "
    "--max-array-dim 1 --max-array-len-per-dim 4";

struct Edit {
  std::regex pattern;
  const char* replacement;
};

const std::regex kConstant(R"(\b0x[0-9A-F]+L*\b)");

const std::array kEdits{
    Edit{kConstant, "(0|$&)"},
    Edit{std::regex(R"(if \((.*)\)\n)"), "if (!!($1))\n"},
    Edit{std::regex(R"(\((l_\d+) == (l_\d+)\))"), "($2 == $1)"},
    Edit{std::regex(R"(for \((l_\d+) = )"), "for ((void)0, $1 = "},
    Edit{std::regex(R"(return (l_\d+);)"), "{ __auto_type copy = $1; return copy; }"},
    // These may change behaviour.
    Edit{kConstant, "(1^$&)"},
    Edit{std::regex("safe_add_func"), "safe_sub_func"},
    Edit{std::regex(R"( \^ )"), " | "},
    Edit{std::regex(" && "), " || "},
};

std::string program_of(std::uint64_t seed) {
  const auto csmith = toolchain::find_program("csmith");
  if (!csmith) throw SetupError("csmith is not installed");
  const ScratchFolder folder;
  Command command{.arguments = {*csmith, "--seed", std::to_string(seed)}, .directory = folder.path()};
  for (const std::string_view option : split(kOptions, ' ')) command.arguments.emplace_back(option);
  const ProcessResult completion = run(command);
  if (!completion.succeeded()) throw SetupError("csmith " + completion.describe());
  return completion.output.substr(completion.output.find("__undefined;") + std::string_view("__undefined;").size());
}

void apply_somewhere(const Edit& edit, std::string& code, RandomSource& dice) {
  const std::vector<std::smatch> places(std::sregex_iterator(code.begin(), code.end(), edit.pattern), {});
  if (places.empty()) return;
  const std::smatch& place = dice.among(places);
  code.replace(place.position(), place.length(), place.format(edit.replacement));
}

}  // namespace

GeneratedPair csmith_specimen(std::uint64_t seed) {
  RandomSource dice(seed);
  const std::string name = fmt::format("csmith{}", seed);
  std::string code = std::regex_replace(program_of(seed), std::regex(R"(\b(func_\d+|S\d+)\b)"), name + "_$1");
  for (int count = 0; count < 6; ++count) apply_somewhere({kConstant, "g"}, code, dice);
  // Little of such a program bears on its result, so each of its conditions is shown too.
  code = fmt::format("static int {}_show(int64_t x) {{ emit(x); return x != 0; }}\n", name) +
         std::regex_replace(code, std::regex(R"(if \((.*)\)\n)"), "if (" + name + "_show($1))\n");
  code += fmt::format("{} {{ g = a; return {}_func_1(); }}", heading_of(name, Domain::Byte), name);
  GeneratedPair specimen{name, Domain::Byte, {code, code}};
  for (int count = 0; count < 5; ++count) apply_somewhere(dice.among(kEdits), specimen.source.after, dice);
  return specimen;
}

}  // namespace equiv::campaign
