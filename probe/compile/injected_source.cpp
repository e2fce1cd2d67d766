#include "probe/compile/injected_source.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/model/expression.h"
#include "core/model/text.h"
#include "probe/tree/lexer.h"
#include "probe/tree/snippets.h"

namespace equiv::probe {
namespace {

// Each unit that is tried costs a parse.
constexpr std::size_t kMostHostsTried = 4;

// The line that heads a type's functions.
constexpr std::string_view kHeading = "// To make and observe ";

const Shape* shape_in(const UnitIndex& index, const TypeRule& type) {
  const auto found = std::ranges::find_if(index.shapes, [&](const Shape& shape) { return type.matches(shape); });
  return found != index.shapes.end() ? &*found : nullptr;
}

std::string type_of(const std::string& expression, Language language) {
  // Outside a function a compound literal has to be constant, but it starts with its type.
  if (expression.starts_with('(') && expression.ends_with('}'))
    return "__typeof__" + expression.substr(0, expression.find('{'));
  // The comma turns an array into a pointer.
  return language == Language::C ? fmt::format("__typeof__((void)0, {})", expression)
                                 : fmt::format("__decltype({})", expression);
}

// Neither C nor old C++ deduces a result's type, so it is that of the expression over variables that stand in for the
// parameters.
std::string function_for(const StatedCall& call, const Shape& shape, Language language) {
  std::vector<std::string> parameters = call.parameters;
  const bool has_self = !call.makes || uses_variable(call.expression, kSelf);
  if (has_self) {
    const bool is_c = language == Language::C;
    parameters.insert(parameters.begin(), shape.alias().empty()
                                              ? fmt::format("{} {}{}", shape.spelling, is_c ? '*' : '&', kSelf)
                                              : fmt::format("{} {}", shape.alias(), kSelf));
  }
  std::string source;
  std::map<std::string, std::string> stand_ins;
  for (std::string declaration : parameters) {
    const std::string name = declared_name(declaration);
    const std::string& stand_in = stand_ins[name] = call.function + '_' + name;
    const std::vector<Token> tokens = tokens_of(declaration);
    const auto last = std::ranges::find(tokens.rbegin(), tokens.rend(), name, &Token::text);
    source +=
        fmt::format("extern {};\n", declaration.replace(last->text.data() - declaration.data(), name.size(), stand_in));
  }
  // The driver provides the memory, so it has to know how much.
  const std::string check =
      call.makes && has_self ? (language == Language::C ? "(void)sizeof *self; " : "(void)sizeof self; ") : "";
  return source + fmt::format("static {} {}({}) {{ {}return ({}); }}\n",
                              type_of(with_variables(call.expression, stand_ins), language), call.function,
                              parameters.empty() ? "void" : fmt::to_string(fmt::join(parameters, ", ")), check,
                              call.expression);
}

class Appender {
 public:
  Appender(LoadedVersion& version, const TypeRule& type, Indexer& indexer)
      : version_(version), tree_(version.commands->tree()), type_(type), indexer_(indexer) {}

  // Those that know the type, the likeliest to know the expressions' other names first.
  UnitIndexes hosts() const {
    std::multimap<std::pair<std::size_t, bool>, std::shared_ptr<const UnitIndex>, std::greater<>> ranked;
    for (const auto& index : version_.units) {
      const Shape* shape = index->error.empty() ? shape_in(*index, type_) : nullptr;
      if (shape != nullptr && tree_.owner_of(index->unit.path) == Owner::Library)
        ranked.emplace(std::pair(count_known_words(index->unit), shape->size > 0), index);
    }
    UnitIndexes hosts;
    for (const auto& [rank, index] : ranked) {
      if (hosts.size() < kMostHostsTried) hosts.push_back(index);
    }
    return hosts;
  }

  bool append_to_any(const UnitIndexes& hosts) {
    return std::ranges::any_of(hosts, [&](const auto& host) {
      const auto longer = with(*host, type_.calls);
      if (longer->error.empty()) std::ranges::replace(version_.units, host, longer);
      return longer->error.empty();
    });
  }

  std::string objection_of(const UnitIndex& host) const {
    for (const StatedCall& call : type_.calls) {
      std::string error = with(host, {&call, 1})->error;
      if (error.empty()) continue;
      // Its line would be past the end of the file.
      if (error.starts_with(host.unit.path + ':')) error.erase(0, error.find(": ") + 2);
      return fmt::format("{} = {}, of the type {}, does not compile at the end of {}: {}",
                         call.makes ? "make" : "observe", toml_string(call.expression), type_.name, host.unit.path,
                         error);
    }
    return fmt::format("the rules for the type {} do not compile together", type_.name);
  }

 private:
  std::size_t count_known_words(const Unit& unit) const {
    std::size_t count = 0;
    for (const StatedCall& call : type_.calls) {
      count += std::ranges::count_if(tokens_of(call.expression), [&](const Token& token) {
        return token.kind == Token::Kind::Word && token.text != kSelf &&
               std::ranges::any_of(unit.sources,
                                   [&](const auto& file) { return mentions(tree_.text(file.first), token.text); });
      });
    }
    return count;
  }

  std::shared_ptr<const UnitIndex> with(const UnitIndex& host, std::span<const StatedCall> calls) const {
    const Shape& shape = *shape_in(host, type_);
    std::string source = fmt::format("\n\n{}{}\n", kHeading, shape.alias().empty() ? shape.name : shape.alias());
    // Old C would take an unknown function for one that returns an int.
    source += "#pragma clang diagnostic push\n#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\n";
    for (const StatedCall& call : calls) source += function_for(call, shape, host.unit.language);
    return indexer_.append_to(tree_, host, source + "#pragma clang diagnostic pop\n");
  }

  LoadedVersion& version_;
  const Tree& tree_;
  const TypeRule& type_;
  Indexer& indexer_;
};

}  // namespace

std::set<std::string> stated_types_in(const Unit& unit) {
  std::set<std::string> names;
  for (const std::string_view line : split(unit.appendix, '\n')) {
    if (line.starts_with(kHeading)) names.emplace(line.substr(kHeading.size()));
  }
  return names;
}

bool append_stated_calls(std::vector<LoadedVersion>& versions, const std::vector<TypeRule>& types, Indexer& indexer,
                         std::vector<std::string>& notes) {
  bool has_grown = false;
  for (const TypeRule& type : types) {
    for (std::size_t i = versions.size(); i-- > 0;) {
      Appender appender(versions[i], type, indexer);
      const UnitIndexes hosts = appender.hosts();
      if (hosts.empty()) continue;
      if (appender.append_to_any(hosts)) {
        has_grown = true;
        continue;
      }
      const std::string objection = appender.objection_of(*hosts.front());
      if (i + 1 == versions.size()) throw SetupError("equiv.toml: " + objection);
      notes.push_back("in the old version, " + objection);
    }
  }
  return has_grown;
}

}  // namespace equiv::probe
