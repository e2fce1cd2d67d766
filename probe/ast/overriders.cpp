#include "probe/ast/overriders.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/VTableBuilder.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/ast/signatures.h"
#include "probe/unit/dispatch.h"

namespace equiv::probe {
namespace {

using Method = clang::CXXMethodDecl;

std::string slot_of(const Method& method, clang::MangleContext& mangler) {
  clang::ASTContext& ast = method.getASTContext();
  std::string type;
  llvm::raw_string_ostream out(type);
  if (method.getParent()->isExternallyVisible())
    mangler.mangleCanonicalTypeName(ast.getRecordType(method.getParent()), out);
  auto& tables = *llvm::cast<clang::ItaniumVTableContext>(ast.getVTableContext());
  return slot_name(type, static_cast<std::int64_t>(tables.getMethodVTableIndex(&method) * sizeof(void*)));
}

}  // namespace

std::vector<std::pair<const Method*, const Method*>> overriders_in(const clang::CXXRecordDecl& record) {
  clang::CXXFinalOverriderMap all;
  record.getFinalOverriders(all);
  std::vector<std::pair<const Method*, const Method*>> pairs;
  for (const auto& [called, by_subobject] : all) {
    if (llvm::isa<clang::CXXDestructorDecl>(called) || called->isConsteval()) continue;
    for (const auto& [subobject, overriders] : by_subobject) pairs.emplace_back(called, overriders.front().Method);
  }
  return pairs;
}

Symbol table_of_virtual_functions(const Context& context, const clang::CXXRecordDecl& record) {
  const std::unique_ptr<clang::MangleContext> mangler(context.ast.createMangleContext());
  Symbol table{.name = "_ZTV of " + context.ast.getRecordType(&record).getAsString()};
  for (const auto& [called, overrider] : overriders_in(record)) {
    if (overrider->isDefined() && context.is_in_project(*overrider))
      table.slots[context.symbol_of(*overrider)].insert(slot_of(*called, *mangler));
  }
  for (const auto& [name, slots] : table.slots) table.references.push_back({name, /*is_only_called=*/false});
  return table;
}

std::string text_of_virtual_functions(const clang::CXXRecordDecl& record) {
  const bool has_constructor = llvm::any_of(record.ctors(), std::mem_fn(&Method::isUserProvided));
  std::set<std::string> lines;
  for (const auto& [called, overrider] : overriders_in(record)) {
    const std::string name = called->getQualifiedNameAsString();
    if (!has_constructor && called != overrider && called->size_overridden_methods() == 0)
      lines.insert(name + '/' + std::to_string(called->getNumParams()) + " by " +
                   overrider->getQualifiedNameAsString());
    for (const clang::ParmVarDecl* parameter : called->parameters()) {
      if (called->getParent() == &record && called->isPureVirtual() && parameter->hasDefaultArg())
        lines.insert(name + " with " + default_of(*parameter));
    }
  }
  return llvm::join(lines, "\n");
}

}  // namespace equiv::probe
