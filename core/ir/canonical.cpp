#include "core/ir/canonical.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/raw_ostream.h>

namespace equiv::ir {
namespace {

using llvm::dyn_cast;
using llvm::isa;

void write_type(llvm::raw_ostream& out, const llvm::Type& type) {
  const auto write_parts = [&](std::string_view open, std::string_view close) {
    out << open;
    llvm::interleaveComma(type.subtypes(), out, [&](const llvm::Type* part) { write_type(out, *part); });
    out << close;
  };
  if (const auto* record = dyn_cast<llvm::StructType>(&type)) {
    write_parts(record->isPacked() ? "packed{" : "{", "}");
  } else if (const auto* function = dyn_cast<llvm::FunctionType>(&type)) {
    write_parts("fn(", function->isVarArg() ? ", ...)" : ")");
  } else if (type.isArrayTy()) {
    out << type.getArrayNumElements();
    write_parts("[", "]");
  } else {
    type.print(out);
  }
}

class Writer {
 public:
  explicit Writer(CanonicalForm& form) : form_(form), out_(form.text) {}

  void write_definition(const llvm::GlobalValue& global) {
    if (const auto* function = dyn_cast<llvm::Function>(&global)) {
      write_function(*function);
    } else if (const auto* variable = dyn_cast<llvm::GlobalVariable>(&global)) {
      out_ << (variable->isConstant() ? "constant" : "variable") << (variable->isThreadLocal() ? " per-thread " : " ");
      out_ << variable->getSection() << " align " << variable->getAlign().valueOrOne().value();
      write(variable->getValueType());
      if (variable->hasInitializer()) write(variable->getInitializer());
    } else {
      out_ << (isa<llvm::GlobalAlias>(global) ? "alias" : "ifunc");
      write(global.getOperand(0));
    }
    out_ << '\n';
  }

 private:
  void write_function(const llvm::Function& function) {
    for (const llvm::Argument& argument : function.args()) number(argument);
    for (const llvm::BasicBlock& block : function) {
      number(block);
      for (const llvm::Instruction& instruction : block) number(instruction);
    }
    out_ << "function cc" << function.getCallingConv();
    write(function.getFunctionType());
    write(function.getAttributes());
    if (function.hasPersonalityFn()) write(function.getPersonalityFn());
    for (const llvm::BasicBlock& block : function) {
      out_ << "\n%" << locals_[&block] << ':';
      for (const llvm::Instruction& instruction : block) write_instruction(instruction);
    }
  }

  void number(const llvm::Value& local) { locals_.try_emplace(&local, locals_.size()); }

  void write_instruction(const llvm::Instruction& instruction) {
    out_ << "\n  %" << locals_[&instruction] << " = " << instruction.getOpcodeName();
    write(instruction.getType());
    if (write_as_offset(instruction)) return;
    write_operator_state(instruction);
    write_memory_state(instruction);
    write_other_state(instruction);
    const auto* call = dyn_cast<llvm::CallBase>(&instruction);
    for (const llvm::Use& operand : instruction.operands()) write(operand, call != nullptr && call->isCallee(&operand));
    // These promises about a loaded value make the opposite undefined.
    if (const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range)) {
      for (const llvm::MDOperand& end : range->operands()) write(llvm::mdconst::extract<llvm::Constant>(end));
    }
    if (instruction.hasMetadata(llvm::LLVMContext::MD_nonnull)) out_ << " nonnull";
  }

  // The address of a field depends on its offset alone, not on what else its struct has gained or lost.
  bool write_as_offset(const llvm::Instruction& instruction) {
    const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction);
    llvm::APInt offset(64, 0);
    if (address == nullptr || !address->accumulateConstantOffset(address->getDataLayout(), offset)) return false;
    write(address->getPointerOperand());
    out_ << " + " << offset << " flags" << address->getRawSubclassOptionalData();
    return true;
  }

  // What instructions and constant expressions share: nsw, exact, inbounds, fast-math and the like.
  void write_operator_state(const llvm::User& user) {
    if (const unsigned flags = user.getRawSubclassOptionalData()) out_ << " flags" << flags;
    if (const auto* address = dyn_cast<llvm::GEPOperator>(&user)) write(address->getSourceElementType());
  }

  void write_memory_state(const llvm::Instruction& instruction) {
    const auto write_access = [&](const auto& access, llvm::AtomicOrdering ordering) {
      out_ << " align " << access.getAlign().value() << (access.isVolatile() ? " volatile" : "");
      if (instruction.isAtomic()) out_ << ' ' << toIRString(ordering) << +access.getSyncScopeID();
    };
    if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) {
      write(slot->getAllocatedType());
      out_ << " align " << slot->getAlign().value();
    } else if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
      write_access(*load, load->getOrdering());
    } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
      write_access(*store, store->getOrdering());
    } else if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      write_access(*update, update->getOrdering());
      out_ << ' ' << llvm::AtomicRMWInst::getOperationName(update->getOperation());
    } else if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      write_access(*exchange, exchange->getSuccessOrdering());
      out_ << ' ' << toIRString(exchange->getFailureOrdering()) << (exchange->isWeak() ? " weak" : "");
    } else if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction)) {
      out_ << ' ' << toIRString(fence->getOrdering()) << +fence->getSyncScopeID();
    }
  }

  void write_other_state(const llvm::Instruction& instruction) {
    if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction)) {
      out_ << ' ' << llvm::CmpInst::getPredicateName(comparison->getPredicate());
    } else if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
      for (const llvm::BasicBlock* source : phi->blocks()) write(source);
    } else if (const auto* extraction = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
      for (const unsigned index : extraction->indices()) out_ << ' ' << index;
    } else if (const auto* insertion = dyn_cast<llvm::InsertValueInst>(&instruction)) {
      for (const unsigned index : insertion->indices()) out_ << ' ' << index;
    } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      for (const int lane : shuffle->getShuffleMask()) out_ << ' ' << lane;
    } else if (const auto* pad = dyn_cast<llvm::LandingPadInst>(&instruction)) {
      out_ << (pad->isCleanup() ? " cleanup" : "");
    } else if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
      write_call_state(*call);
    }
  }

  void write_call_state(const llvm::CallBase& call) {
    out_ << " cc" << call.getCallingConv() << (call.isMustTailCall() ? " musttail" : "");
    write(call.getFunctionType());
    write(call.getAttributes());
    for (const llvm::CallBase::BundleOpInfo& bundle : call.bundle_op_infos()) out_ << ' ' << bundle.Tag->getKey();
  }

  void write(const llvm::AttributeList& attributes) {
    for (const unsigned index : attributes.indexes()) {
      for (const llvm::Attribute& attribute : attributes.getAttributes(index)) {
        if (attribute.hasAttribute(llvm::Attribute::InlineHint)) continue;
        out_ << " #" << static_cast<int>(index) << ':';
        if (attribute.isTypeAttribute()) {
          out_ << llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
          write(attribute.getValueAsType());
        } else {
          out_ << attribute.getAsString();
        }
      }
    }
  }

  void write(const llvm::Type* type) { write_type(out_ << ' ', *type); }

  void write(const llvm::Value* value, bool is_callee = false) {
    if (const auto local = locals_.find(value); local != locals_.end()) {
      out_ << " %" << local->second;
    } else if (const auto* global = dyn_cast<llvm::GlobalValue>(value)) {
      write_reference(*global, is_callee);
    } else if (const auto* constant = dyn_cast<llvm::Constant>(value)) {
      write_constant(*constant);
    } else {
      form_.has_assembly |= isa<llvm::InlineAsm>(value);
      value->printAsOperand(out_ << ' ', /*PrintType=*/false);
    }
  }

  void write_reference(const llvm::GlobalValue& global, bool is_callee) {
    if (global.getName().starts_with("llvm.")) {
      out_ << ' ' << global.getName();
      return;
    }
    const auto [entry, is_new] = references_.try_emplace(&global, references_.size());
    if (is_new) form_.references.push_back({.target = &global});
    form_.references[entry->second].is_only_called &= is_callee;
    out_ << " @" << entry->second;
  }

  void write_constant(const llvm::Constant& constant) {
    write(constant.getType());
    if (const auto* data = dyn_cast<llvm::ConstantDataSequential>(&constant)) {
      out_ << " x" << llvm::toHex(data->getRawDataValues());
    } else if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant)) {
      out_ << ' ' << integer->getValue();
    } else if (const auto* label = dyn_cast<llvm::BlockAddress>(&constant)) {
      write(label->getFunction());
      out_ << " label " << std::distance(label->getFunction()->begin(), label->getBasicBlock()->getIterator());
    } else if (constant.getNumOperands() == 0) {
      constant.printAsOperand(out_ << ' ', /*PrintType=*/false);
    } else {
      if (const auto* expression = dyn_cast<llvm::ConstantExpr>(&constant)) out_ << ' ' << expression->getOpcodeName();
      write_operator_state(constant);
      out_ << " (";
      for (const llvm::Use& operand : constant.operands()) write(operand);
      out_ << " )";
    }
  }

  CanonicalForm& form_;
  llvm::raw_string_ostream out_;
  llvm::DenseMap<const llvm::Value*, unsigned> locals_;
  llvm::DenseMap<const llvm::GlobalValue*, unsigned> references_;
};

}  // namespace

CanonicalForm canonical_form(const llvm::GlobalValue& definition) {
  CanonicalForm form;
  Writer(form).write_definition(definition);
  return form;
}

std::string call_type(const llvm::Type& function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  write_type(out, function);
  return text;
}

}  // namespace equiv::ir
