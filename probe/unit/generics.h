// The types that describe templates and their instantiations. All hold text, so that what is learnt from one unit can
// be asked of another: of the other version, or of the library on behalf of a test.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace equiv::probe {

// What stands in each pair of angle brackets, outermost first: {"int, 4", "long"} for Ring<int, 4>::map<long>.
using TemplateArguments = std::vector<std::string>;

// Rivals for one place among a template's instantiations, likeliest first.
using Alternatives = std::vector<TemplateArguments>;

// A public function that has no code until it is given template arguments, its own or its class's.
struct UninstantiatedTemplate {
  std::string pattern;  // the symbol of its text
  std::string name;     // of the innermost template, which for most members is their class
  std::string path;     // how callers name that template
  std::string file;
  std::vector<Alternatives> guesses;
};

struct Instantiation {
  std::string pattern;
  TemplateArguments arguments;

  auto operator<=>(const Instantiation&) const = default;
};

// Why a unit has code for a function.
enum class EmissionReason : std::uint8_t {
  Library,
  Request,      // equiv asked for that instantiation
  Consequence,  // only what equiv asked for needs it
};

// Text that some arguments compile and others do not: a template's body, an arm of an `if constexpr`, a specialisation.
struct Branch {
  std::string pattern;
  std::string digest;
  bool is_compiled = false;
  bool is_of_all_arguments = false;  // it stands for what the body asks of arguments that are not tried
};

}  // namespace equiv::probe
