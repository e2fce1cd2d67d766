#include "probe/api/uses.h"

#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"

namespace equiv::probe::api {
namespace {

using clang::QualType;
using Texts = std::vector<std::string>;

constexpr std::uint32_t kFirstLine = 1'000'000;

// Callers write `using std::swap; swap(a, b)`, and get the standard one unless the type brings its own.
constexpr std::string_view kFoundByArgument = "swap iter_swap begin end size empty data abs min max to_string";

// With int for each argument of a template.
std::string instance_of(QualType type, const Printer& printer) {
  const QualType named = type.getNonReferenceType();
  const auto* injected = named->getAs<clang::InjectedClassNameType>();
  std::string text = printer.type(type);
  if (injected != nullptr) {
    text =
        fmt::format("{}{}{}", named.isConstQualified() ? "const " : "",
                    printer.type(injected->getInjectedSpecializationType()), type->isLValueReferenceType() ? "&" : "");
  }
  const llvm::Regex parameter("type-parameter-[0-9]+-[0-9]+");
  while (parameter.match(text)) text = parameter.sub("int", text);
  return text;
}

std::string value_of(const std::string& type) { return "declval<" + type + ">()"; }

// Such as `template <class T> W(T&&)`, which is a better match for a W than the copy constructor is.
bool takes_anything(const clang::FunctionDecl& function) {
  const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
  return generic != nullptr && function.getNumParams() == 1 && generic->getTemplateParameters()->size() == 1 &&
         !generic->hasAssociatedConstraints() && function.getParamDecl(0)->getType()->isRValueReferenceType() &&
         function.getParamDecl(0)->getType().getNonReferenceType()->isTemplateTypeParmType();
}

Texts uses_of_constructor(const clang::FunctionDecl& constructor, const std::string& owner, const Printer& printer) {
  if (takes_anything(constructor)) return {fmt::format("{}({})", owner, value_of(owner + '&'))};
  if (constructor.getNumParams() == 0 || constructor.getMinRequiredArguments() > 1) return {};
  const std::string list =
      instance_of(constructor.getParamDecl(0)->getType().getNonReferenceType().getUnqualifiedType(), printer);
  llvm::StringRef element = list;
  if (!element.starts_with("std::") || !element.split('<').first.ends_with("::initializer_list")) return {};
  element = element.split('<').second.drop_back();
  // Braces prefer it to any other constructor. A constant fits a parameter of any arithmetic type.
  Texts uses;
  for (const std::string& item : {value_of(element.str()), "static_cast<" + element.str() + ">(1)"}) {
    for (std::size_t count = 1; count <= 4; ++count)
      uses.push_back(owner + '{' + llvm::join(Texts(count, item), ", ") + '}');
  }
  return uses;
}

Texts uses_of_operator(clang::OverloadedOperatorKind kind, const Texts& operands) {
  if (operands.empty()) return {};
  const std::string symbol = clang::getOperatorSpelling(kind);
  const std::string rest = llvm::join(llvm::drop_begin(operands), ", ");
  if (kind == clang::OO_Call || kind == clang::OO_Subscript) return {operands[0] + symbol[0] + rest + symbol[1]};
  if (operands.size() == 1) return {symbol + operands[0]};
  if (kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus) return {operands[0] + symbol};
  return {fmt::format("{} {} {}", operands[0], symbol, rest)};
}

Texts arguments_of(const clang::FunctionDecl& function, const Printer& printer) {
  Texts arguments;
  for (const clang::ParmVarDecl* parameter : function.parameters())
    arguments.push_back(value_of(instance_of(parameter->getType(), printer)));
  return arguments;
}

Texts uses_of_method(const clang::CXXMethodDecl& method, const Printer& printer) {
  const std::string owner = instance_of(printer.ast().getTypeDeclType(method.getParent()), printer);
  if (isa<clang::CXXConstructorDecl>(method)) return uses_of_constructor(method, owner, printer);
  const std::string object = value_of((method.isConst() ? "const " : "") + owner + '&');
  if (isa<clang::CXXConversionDecl>(method))
    return {fmt::format("static_cast<{}>({})", instance_of(method.getReturnType(), printer), object)};
  if (method.getDeclName().getCXXOverloadedOperator() == clang::OO_None) return {};
  // Those that allocate are static. What takes the place of the compiler's assignment shows in the class's facets.
  if (method.isStatic() && method.getOverloadedOperator() != clang::OO_Call) return {"delete " + value_of(owner + '*')};
  if (method.isCopyAssignmentOperator() || method.isMoveAssignmentOperator()) return {};
  Texts operands = takes_anything(method) ? Texts{object} : arguments_of(method, printer);
  operands.insert(operands.begin(), object);
  return uses_of_operator(method.getOverloadedOperator(), operands);
}

}  // namespace

std::vector<std::string> uses_of(const clang::FunctionDecl& function, const Printer& printer) {
  if (!printer.ast().getLangOpts().CPlusPlus) return {};
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr) return method->size_overridden_methods() > 0 ? Texts() : uses_of_method(*method, printer);
  if (function.isReplaceableGlobalAllocationFunction()) return {"new char"};
  if (function.isOverloadedOperator())
    return uses_of_operator(function.getOverloadedOperator(), arguments_of(function, printer));
  const auto call = [&](const std::string& name) {
    return Texts{fmt::format("{}({})", name, llvm::join(arguments_of(function, printer), ", "))};
  };
  if (const auto* guide = dyn_cast<clang::CXXDeductionGuideDecl>(&function))
    return call(printer.entity(*guide->getDeducedTemplate()));
  const auto brings_functions = [](const clang::ParmVarDecl* parameter) {
    const QualType type = parameter->getType().getNonReferenceType();
    return !type->isBuiltinType() && !type->isPointerType();
  };
  const std::string name = function.getNameAsString();
  return is_listed(name, kFoundByArgument) && llvm::any_of(function.parameters(), brings_functions) ? call(name)
                                                                                                    : Texts();
}

std::string trials_of_uses(const DeferredQueries& questions) {
  if (questions.uses.empty()) return "";
  std::string text = "#ifdef __cplusplus\n";
  // The old header need not have included what its callers do.
  for (const auto& [word, header] :
       {std::pair("basic_ostream", "ostream"), std::pair("basic_istream", "istream"),
        std::pair("basic_string", "string"), std::pair("to_string", "string"), std::pair("hash", "functional"),
        std::pair("abs", "cmath"), std::pair("swap", "utility"), std::pair("min", "algorithm"),
        std::pair("max", "algorithm")}) {
    if (llvm::any_of(questions.uses, [&](const std::string& use) { return mentions(use, word); }))
      text += fmt::format("#include <{}>\n", header);
  }
  text += fmt::format(
      "namespace std {{}}\nnamespace equiv_uses {{\nusing namespace std;\ntemplate <class T> T declval();\n#line {}\n",
      kFirstLine);
  for (const auto& [number, use] : llvm::enumerate(questions.uses))
    text += fmt::format("void equiv_use_{}() {{ (void)({}); }}\n", number, use);
  return text + "}\n#endif\n";
}

Api read_uses(const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines) {
  Api answers;
  std::uint32_t line = kFirstLine;
  for (const std::string& use : questions.uses) {
    answers.push_back({.kind = Kind::Use, .exposure = Exposure::Private, .name = use});
    if (!faulty_lines.contains(line++)) answers.back().meaning = "compiles";
  }
  return answers;
}

}  // namespace equiv::probe::api
