#include "core/prover/smt/smtlib.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/format.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

namespace equiv::prover {
namespace {

std::string_view vector_operator(Op op) {
  switch (op) {
    case Op::Not: return "bvnot";
    case Op::And: return "bvand";
    case Op::Or: return "bvor";
    case Op::Xor: return "bvxor";
    case Op::Add: return "bvadd";
    case Op::Sub: return "bvsub";
    case Op::Mul: return "bvmul";
    case Op::UDiv: return "bvudiv";
    case Op::URem: return "bvurem";
    case Op::SDiv: return "bvsdiv";
    case Op::SRem: return "bvsrem";
    case Op::Shl: return "bvshl";
    case Op::LShr: return "bvlshr";
    case Op::AShr: return "bvashr";
    case Op::ULess: return "bvult";
    case Op::SLess: return "bvslt";
    case Op::Concat: return "concat";
    default: return {};
  }
}

// A term of one bit has the sort Bool.
std::string name_of(Term term) {
  if (term.is(Op::Variable)) return term->name;
  if (!term.is_constant()) return fmt::format("t{:x}", term->digest);
  if (term.width() == 1) return term.is_true() ? "true" : "false";
  return fmt::format("(_ bv{} {})", llvm::toString(term->value, 10, /*Signed=*/false), term.width());
}

std::string as_vector(Term term) {
  return term.width() == 1 ? fmt::format("(ite {} #b1 #b0)", name_of(term)) : name_of(term);
}

std::string applied(std::string_view function, std::span<const Term> operands, std::string (*spell)(Term)) {
  std::string text = fmt::format("({}", function);
  for (const Term operand : operands) text += ' ' + spell(operand);
  return text + ')';
}

std::string vector_definition(Term term) {
  if (term.is(Op::Extract)) {
    return fmt::format("((_ extract {} {}) {})", term->low_bit + term.width() - 1, term->low_bit, name_of(term[0]));
  }
  if (term.is(Op::SignExtend)) {
    return fmt::format("((_ sign_extend {}) {})", term.width() - term[0].width(), as_vector(term[0]));
  }
  return applied(vector_operator(term->op), term->parts(), as_vector);
}

std::string sort_of(Term term) { return term.width() == 1 ? "Bool" : fmt::format("(_ BitVec {})", term.width()); }

// The functions of one script. Their own names may be anything, so they are numbered.
class Functions {
 public:
  std::string name_for(Term call) {
    std::vector<std::string> sorts;
    for (const Term operand : call->parts()) sorts.push_back(sort_of(operand));
    const std::string signature = fmt::format("({}) {}", fmt::join(sorts, " "), sort_of(call));
    const auto [entry, is_new] = names_.try_emplace({call->symbol->name, signature});
    if (is_new) {
      entry->second = fmt::format("f{}_{}", names_.size(), call->symbol->name.substr(0, kLongestHint));
      std::ranges::replace_if(entry->second, [](char letter) { return !llvm::isAlnum(letter); }, '_');
      declarations += fmt::format("(declare-fun {} {})\n", entry->second, signature);
    }
    return entry->second;
  }

  std::string declarations;

 private:
  static constexpr std::size_t kLongestHint = 32;

  std::map<std::pair<std::string, std::string>, std::string> names_;
};

std::string meaning_of(Term call) {
  const auto operand = [&](std::size_t position) { return call[position].exists() ? as_vector(call[position]) : ""; };
  return fmt::format(fmt::runtime(call->symbol->formula), as_vector(call), operand(0), operand(1), operand(2));
}

std::string definition_of(Term term, Functions& functions) {
  if (term.is(Op::Call)) return applied(functions.name_for(term), term->parts(), name_of);

  if (term.is(Op::Ite)) return applied("ite", term->parts(), name_of);
  if (term.is(Op::Equal)) return applied("=", term->parts(), name_of);
  if (term.width() > 1 || term.is(Op::ULess) || term.is(Op::SLess)) return vector_definition(term);
  if (term.is(Op::Not) || term.is(Op::And) || term.is(Op::Or) || term.is(Op::Xor)) {
    return applied(vector_operator(term->op).substr(2), term->parts(), name_of);
  }
  return fmt::format("(= {} #b1)", vector_definition(term));
}

std::optional<llvm::APInt> parse_value(llvm::StringRef word) {
  if (word == "true" || word == "false") return llvm::APInt(1, word == "true" ? 1 : 0);
  const unsigned radix = word.consume_front("#x") ? 16 : word.consume_front("#b") ? 2 : 0;
  llvm::APInt value;
  if (radix == 0 || word.getAsInteger(radix, value)) return std::nullopt;
  return value;
}

}  // namespace

bool has_meanings(Term goal) {
  return std::ranges::any_of(subterms(goal),
                             [](Term term) { return term.is(Op::Call) && !term->symbol->formula.empty(); });
}

std::string script_for(Term goal, CallDefinitions meanings) {
  std::string constants;
  Functions functions;
  std::string about_calls;
  bool uses_floats = false;
  // One `let` binds all the terms of one depth, since parsers recurse on nesting.
  std::vector<std::string> layers;
  std::unordered_set<std::uint64_t> names;
  llvm::DenseMap<std::uint32_t, std::size_t> depths;
  for (const Term term : subterms(goal)) {
    if (term.is(Op::Call)) {
      // A model need only be read for its constants.
      constants += fmt::format("(declare-const {} {})\n", name_of_value(term), sort_of(term));
      about_calls += fmt::format("\n       (= {} {})", name_of_value(term), name_of(term));
      if (term->symbol->commutes) {
        const std::string swapped = applied(functions.name_for(term), std::array{term[1], term[0]}, name_of);
        about_calls += fmt::format("\n       (= {} {})", name_of(term), swapped);
      }
      if (meanings == CallDefinitions::Shown && !term->symbol->formula.empty()) {
        about_calls += "\n       " + meaning_of(term);
        uses_floats = true;
      }
    }
    if (term.is(Op::Variable)) {
      constants += fmt::format("(declare-const {} {})\n", term->name, sort_of(term));
    } else if (!term.is_constant()) {
      if (!names.insert(term->digest).second) throw std::logic_error("two terms have one name");
      std::size_t layer = 0;
      for (const Term part : term->parts()) layer = std::max(layer, depths.lookup(part->id));
      depths[term->id] = layer + 1;
      if (layer == layers.size()) layers.emplace_back();
      layers[layer] += fmt::format("{}({} {})", layers[layer].empty() ? "" : "\n       ", name_of(term),
                                   definition_of(term, functions));
    }
  }
  const char* logic = uses_floats ? "ALL" : about_calls.empty() ? "QF_BV" : "QF_UFBV";
  std::string script = fmt::format("(set-logic {})\n{}{}(assert\n", logic, constants, functions.declarations);
  for (const std::string& layer : layers) script += fmt::format(" (let ({})\n", layer);
  const std::string whole = about_calls.empty() ? name_of(goal) : fmt::format("(and {}{})", name_of(goal), about_calls);
  return script + fmt::format("  {}{})\n(check-sat)\n", whole, std::string(layers.size(), ')'));
}

std::string_view logic_of(std::string_view script) {
  return llvm::StringRef(script).split(' ').second.split(')').first;
}

SolverResponse parse_response(std::string_view output) {
  if (llvm::StringRef(output).contains("(error")) return {};
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(output, words, " \t\r\n()");
  if (words.size() == 1 && words.front() == "unsat") return {.answer = Answer::Unsat};
  if (words.empty() || words.front() != "sat") return {};

  SolverResponse response{.answer = Answer::Sat};
  llvm::StringRef variable;
  for (std::size_t next = 1; next < words.size(); ++next) {
    if (words[next - 1] == "define-fun") {
      variable = words[next];
    } else if (const auto value = parse_value(words[next])) {
      response.model.assign(variable.str(), *value);
    }
  }
  return response;
}

}  // namespace equiv::prover
