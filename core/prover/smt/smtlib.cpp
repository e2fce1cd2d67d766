#include "core/prover/smt/smtlib.h"

#include <algorithm>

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
  if (!term.is_constant()) return fmt::format("t{}", term->id);
  if (term.width() == 1) return term.is_true() ? "true" : "false";
  return fmt::format("(_ bv{} {})", llvm::toString(term->value, 10, /*Signed=*/false), term.width());
}

std::string as_vector(Term term) {
  return term.width() == 1 ? fmt::format("(ite {} #b1 #b0)", name_of(term)) : name_of(term);
}

std::string call(std::string_view function, std::span<const Term> operands, std::string (*spell)(Term)) {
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
  return call(vector_operator(term->op), term->parts(), as_vector);
}

std::string definition_of(Term term) {
  if (term.is(Op::Ite)) return call("ite", term->parts(), name_of);
  if (term.is(Op::Equal)) return call("=", term->parts(), name_of);
  if (term.width() > 1 || term.is(Op::ULess) || term.is(Op::SLess)) return vector_definition(term);
  if (term.is(Op::Not) || term.is(Op::And) || term.is(Op::Or) || term.is(Op::Xor)) {
    return call(vector_operator(term->op).substr(2), term->parts(), name_of);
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

std::string script_for(Term goal) {
  std::string script = "(set-logic QF_BV)\n";
  // One `let` binds all the terms of one depth, since parsers recurse on nesting.
  std::vector<std::string> layers;
  llvm::DenseMap<std::uint32_t, std::size_t> depths;
  for (const Term term : subterms(goal)) {
    if (term.is(Op::Variable)) {
      const std::string sort = term.width() == 1 ? "Bool" : fmt::format("(_ BitVec {})", term.width());
      script += fmt::format("(declare-const {} {})\n", term->name, sort);
    } else if (!term.is_constant()) {
      std::size_t layer = 0;
      for (const Term part : term->parts()) layer = std::max(layer, depths.lookup(part->id));
      depths[term->id] = layer + 1;
      if (layer == layers.size()) layers.emplace_back();
      layers[layer] +=
          fmt::format("{}({} {})", layers[layer].empty() ? "" : "\n       ", name_of(term), definition_of(term));
    }
  }
  script += "(assert\n";
  for (const std::string& layer : layers) script += fmt::format(" (let ({})\n", layer);
  return script + fmt::format("  {}{})\n(check-sat)\n", name_of(goal), std::string(layers.size(), ')'));
}

Response parse_response(std::string_view output) {
  if (llvm::StringRef(output).contains("(error")) return {};
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(output, words, " \t\r\n()");
  if (words.size() == 1 && words.front() == "unsat") return {.answer = Answer::Unsat};
  if (words.empty() || words.front() != "sat") return {};

  Response response{.answer = Answer::Sat};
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
