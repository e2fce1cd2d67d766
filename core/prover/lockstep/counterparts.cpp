#include "core/prover/lockstep/counterparts.h"

#include <fmt/format.h>
#include <llvm/ADT/UniqueVector.h>

#include "core/system/digest.h"

namespace equiv::prover::lockstep {
namespace {

std::string convention_of(const llvm::Function& function) {
  return lockstep::convention_of(*function.getFunctionType(), function.getAttributes(), function.getCallingConv(),
                                 function.getDataLayout());
}

std::string label_of(const llvm::GlobalVariable& variable) {
  return variable.isConstant() && variable.hasGlobalUnnamedAddr() ? "constant" : variable.getName().str();
}

}  // namespace

std::string convention_of(const llvm::FunctionType& type, const llvm::AttributeList& attributes,
                          llvm::CallingConv::ID convention, const llvm::DataLayout& layout) {
  std::string text = fmt::format("{} cc{}", ir::call_type(type), convention);
  for (const unsigned index : attributes.indexes()) {
    for (const llvm::Attribute& attribute : attributes.getAttributes(index)) {
      if (attribute.hasAttribute(llvm::Attribute::ByVal) || attribute.hasAttribute(llvm::Attribute::StructRet)) {
        text += fmt::format(" {}:{}:{}", index, llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum()).str(),
                            layout.getTypeAllocSize(attribute.getValueAsType()).getFixedValue());
      } else if (attribute.hasAttribute(llvm::Attribute::SExt) || attribute.hasAttribute(llvm::Attribute::ZExt)) {
        text += fmt::format(" {}:{}", index, attribute.getAsString());
      }
    }
  }
  return text;
}

Side Counterparts::side_of(const llvm::GlobalValue& global) const {
  return global.getParent() == programs_.before.module.get() ? Side::Old : Side::New;
}

std::optional<Both<llvm::Function*>> Counterparts::pair_of(const llvm::GlobalValue& global) const {
  const bool is_root = &global == programs_[side_of(global)].root;
  const Both<llvm::Function*> pair = for_both([&](Side side) -> llvm::Function* {
    const LinkedModule& program = programs_[side];
    llvm::GlobalValue* named = is_root ? program.root : program.module->getNamedValue(global.getName());
    if (named == nullptr || named->isDeclaration() || is_root != (named == program.root)) return nullptr;
    return llvm::dyn_cast<llvm::Function>(named);
  });
  if (pair.before == nullptr || pair.after == nullptr || marked_as_differing_.contains(pair.before))
    return std::nullopt;
  return convention_of(*pair.before) == convention_of(*pair.after) ? std::optional(pair) : std::nullopt;
}

void Counterparts::mark_as_differing(const Both<llvm::Function*>& pair) {
  marked_as_differing_.insert(pair.before);
  identities_.clear();
}

std::string Counterparts::identity(const llvm::GlobalValue& global) {
  const auto [entry, is_new] = identities_.try_emplace(&global);
  if (is_new) entry->second = identify(global);
  return entry->second;
}

std::string Counterparts::identify(const llvm::GlobalValue& global) {
  std::string name = global.getName().str();
  if (global.isDeclaration()) return global.hasExternalWeakLinkage() ? name + " (weak)" : name;
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable == nullptr) {
    const auto pair = pair_of(global);
    return pair ? pair->before->getName().str() : fmt::format("{} ({})", name, name_of(side_of(global)));
  }
  return fmt::format("{} {}", label_of(*variable), digest_with_tables(*variable));
}

// Tables may lead to one another in a circle, so they are numbered in the order in which they are met.
std::string Counterparts::digest_with_tables(const llvm::GlobalVariable& first) {
  Digest digest;
  llvm::UniqueVector<const llvm::GlobalVariable*> tables;
  for (unsigned next = tables.insert(&first); next <= tables.size(); ++next) {
    const ir::CanonicalForm& form = form_of(*tables[next]);
    digest.add(label_of(*tables[next])).add(form.text);
    for (const ir::Reference& reference : form.references) {
      const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(reference.target);
      const bool is_table = table != nullptr && !table->isDeclaration();
      digest.add(is_table ? std::to_string(tables.insert(table)) : identity(*reference.target));
    }
  }
  return digest.hex();
}

std::string Counterparts::digest(const ir::CanonicalForm& form) {
  Digest digest;
  digest.add(form.text);
  for (const ir::Reference& reference : form.references) digest.add(identity(*reference.target));
  return digest.hex();
}

const ir::CanonicalForm& Counterparts::form_of(const llvm::GlobalValue& global) {
  const auto [entry, is_new] = forms_.try_emplace(&global);
  if (is_new) entry->second = ir::canonical_form(global);
  return entry->second;
}

}  // namespace equiv::prover::lockstep
