// What callers rely on in an enum, and which enumerator only counts the others, so that it may move as they grow.
#include "core/model/enums.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/api/descriptions.h"

namespace equiv::probe::api {
namespace {

bool may_be_count(const clang::EnumConstantDecl& enumerator, const clang::EnumDecl& enumeration) {
  if (enumerator.getInitExpr() != nullptr ||
      llvm::isa_and_nonnull<clang::EnumConstantDecl>(enumerator.getNextDeclInContext()))
    return false;
  // Without a value of its own it follows the one before it, so positions do for values, in a template too.
  std::vector<layout::Enumerator> all;
  for (const clang::EnumConstantDecl* one : enumeration.enumerators())
    all.push_back({one->getNameAsString(), all.size()});
  return only_counts(all.back(), all);
}

}  // namespace

void describe_enum(const clang::EnumDecl& enumeration, const Printer& printer, Declaration& described) {
  const clang::QualType type = enumeration.getIntegerType();
  described.meaning =
      fmt::format("enum{} : {}", enumeration.isScoped() ? " class" : "", type.isNull() ? "" : printer.type(type));
  described.note(enumeration.isFixed(), "fixed-type");
}

void describe_enumerator(const clang::EnumConstantDecl& enumerator, const Printer& printer, Declaration& described) {
  const auto& enumeration = *llvm::cast<clang::EnumDecl>(enumerator.getDeclContext());
  described.may_be_count = may_be_count(enumerator, enumeration);
  if (!enumeration.isDependentType()) {
    described.meaning = llvm::toString(enumerator.getInitVal(), 10);
    return;
  }
  // In a template, it is known only by how far it lies behind the last one that is given a value.
  unsigned distance = 0;
  std::string start = "0";
  for (const clang::EnumConstantDecl* earlier : enumeration.enumerators()) {
    if (earlier->getInitExpr() != nullptr)
      std::tie(start, distance) = std::pair(printer.code(*earlier->getInitExpr()), 0U);
    if (earlier == &enumerator) break;
    ++distance;
  }
  described.meaning = distance == 0 ? start : fmt::format("{} + {}", start, distance);
}

}  // namespace equiv::probe::api
