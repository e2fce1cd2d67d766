#include "probe/program/ir_shapes.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "core/ir/canonical.h"
#include "core/model/text.h"
#include "probe/program/ir_unit.h"
#include "probe/unit/ir_checks.h"

namespace equiv::probe {
namespace {

using llvm::Attribute;

constexpr std::string_view kTakenWords =
    "auto break case char const continue default do double else enum extern float for goto if inline int long main "
    "register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while "
    "equiv_*";

// Writes shapes as C types that are laid out, and so passed, as they are.
class Speller {
 public:
  explicit Speller(const ShapeTable& shapes) : shapes_(shapes) {}

  const std::string& definitions() const { return definitions_; }

  // Empty if C has no such type.
  std::string spell(ShapeId id) {
    const Shape& shape = shapes_[id];
    if (shape.is_opaque()) return "";
    if (shape.is<layout::Void>()) return "void";
    if (shape.is<layout::Bool>()) return "_Bool";
    if (shape.is<layout::Float>()) return shape.size == sizeof(float) ? "float" : "double";
    if (shape.is_number()) return fmt::format("__{}INT{}_TYPE__", shape.is_signed() ? "" : "U", shape.size * 8);
    if (shape.is<layout::Pointer>()) return shape.is_iterator() ? "" : "void *";
    if (const auto* array = shape.get_if<layout::Array>()) {
      const std::string element = spell(array->element);
      return element.empty() ? "" : fmt::format("__typeof__({}[{}])", element, array->count);
    }
    if (!records_.contains(id)) records_.emplace(id, define(id));
    return records_.at(id);
  }

 private:
  std::uint64_t alignment_of(const Shape& shape) const {
    if (shape.is<layout::Array>()) return alignment_of(shapes_[shape.element()]);
    std::uint64_t alignment = shape.is<layout::Record>() ? 1 : shape.size;
    for (const layout::Field& field : shape.fields())
      alignment = std::max(alignment, alignment_of(shapes_[field.shape]));
    return alignment;
  }

  std::string define(ShapeId id) {
    const Shape& record = shapes_[id];
    std::string fields;
    std::uint64_t end = 0;
    for (const layout::Field& field : record.fields()) {
      const std::string type = spell(field.shape);
      if (type.empty() || field.bit_width != 0) return "";
      const std::uint64_t offset = llvm::alignTo(end, alignment_of(shapes_[field.shape]));
      if (field.bit_offset != offset * 8) return "";
      end = offset + shapes_[field.shape].size;
      fields += fmt::format(" {} field{};", type, &field - record.fields().data());
    }
    if (end == 0 || llvm::alignTo(end, alignment_of(record)) != record.size) return "";
    definitions_ += fmt::format("struct equiv_record{} {{{} }};\n", id, fields);
    return fmt::format("struct equiv_record{}", id);
  }

  const ShapeTable& shapes_;
  std::map<ShapeId, std::string> records_;
  std::string definitions_;
};

// The first type in it that only a driver in the source's own language could make or read.
const Shape* needing_glue(const ShapeTable& shapes, ShapeId id, std::set<ShapeId>& seen) {
  const Shape& shape = shapes[id];
  if (!seen.insert(id).second) return nullptr;
  if (shape.is_standard() || shape.is_iterator() || (shape.is<layout::Object>() && shape.size > 0)) return &shape;
  if (shape.is<layout::Pointer, layout::Array>()) return needing_glue(shapes, shape.element(), seen);
  for (const layout::Field& field : shape.fields()) {
    if (const Shape* inner = needing_glue(shapes, field.shape, seen)) return inner;
  }
  return nullptr;
}

const Shape* first_unlendable(const Function& function, const ShapeTable& shapes) {
  std::vector<ShapeId> ids{function.result};
  for (const Parameter& parameter : function.parameters) ids.push_back(parameter.shape);
  std::set<ShapeId> seen;
  for (const ShapeId id : ids) {
    if (const Shape* shape = needing_glue(shapes, id, seen)) return shape;
    if (function.kind != Function::Kind::Variable && Speller(shapes).spell(id).empty()) return &shapes[id];
  }
  return nullptr;
}

// All that a caller has to get right. How a narrow integer is widened is given only where `other` states it too, or
// where the function counts on it.
std::string lowered_type(const llvm::Function& function, const llvm::Function& other, bool counts_on_widening) {
  const auto describe = [&](const llvm::Type& type, unsigned index) {
    const llvm::AttributeSet own = function.getAttributes().getAttributes(index);
    const llvm::AttributeSet others = other.getAttributes().getAttributes(index);
    const bool states_widening = others.hasAttribute(Attribute::ZExt) || others.hasAttribute(Attribute::SExt) ||
                                 (counts_on_widening && index != llvm::AttributeList::ReturnIndex);
    std::string text = ir::call_type(type);
    for (const auto kind : {Attribute::ZExt, Attribute::SExt, Attribute::StructRet, Attribute::InReg, Attribute::Nest,
                            Attribute::SwiftSelf, Attribute::SwiftError, Attribute::SwiftAsync}) {
      if (own.hasAttribute(kind) && (states_widening || (kind != Attribute::ZExt && kind != Attribute::SExt)))
        text += ' ' + Attribute::getNameFromAttrKind(kind).str();
    }
    if (llvm::Type* copied = own.getByValType())
      text += fmt::format(" byval({})", function.getDataLayout().getTypeAllocSize(copied).getFixedValue());
    for (const auto kind : {Attribute::Range, Attribute::NoFPClass}) {
      if (own.hasAttribute(kind) && index != llvm::AttributeList::ReturnIndex)
        text += ' ' + own.getAttribute(kind).getAsString();
    }
    return text;
  };
  std::vector<std::string> parameters;
  for (const llvm::Argument& argument : function.args())
    parameters.push_back(describe(*argument.getType(), llvm::AttributeList::FirstArgIndex + argument.getArgNo()));
  if (function.isVarArg()) parameters.emplace_back("...");
  const llvm::CallingConv::ID convention = function.getCallingConv();
  return fmt::format("{}{} ({})", convention == llvm::CallingConv::C ? "" : fmt::format("cc{} ", convention),
                     describe(*function.getReturnType(), llvm::AttributeList::ReturnIndex),
                     fmt::join(parameters, ", "));
}

// The driver relies on a widened result, and the prover tells a pointer from a piece of a struct by noundef.
void adopt_attributes(const llvm::Function& lender, llvm::Function& borrower) {
  for (const auto kind : {Attribute::ZExt, Attribute::SExt}) {
    if (lender.hasRetAttribute(kind)) borrower.addRetAttr(kind);
  }
  for (llvm::Argument& argument : borrower.args()) {
    argument.removeAttr(Attribute::NoUndef);
    if (lender.hasParamAttribute(argument.getArgNo(), Attribute::NoUndef)) argument.addAttr(Attribute::NoUndef);
  }
}

class Borrower {
 public:
  Borrower(const UnitIndex& ir, const Program& lender)
      : program_(lender), source_(*lender.units().front()), index_(ir), own_(read(ir)), lenders_(read(source_)) {
    index_.shapes = source_.shapes;
    index_.private_records = source_.private_records;
    // To a driver in C, a reference is the pointer that it is passed as.
    for (Shape& shape : index_.shapes) {
      if (shape.is_reference()) shape.as<layout::Pointer>().syntax = layout::Pointer::Syntax::Pointer;
    }
  }

  UnitIndex borrow(const std::vector<BorrowedSignature>& loans) && {
    std::map<std::string, const Node*> lenders;
    for (const auto& [borrower, lender] : loans) lenders[borrower->symbol->name] = lender;
    const ShapeId undescribed = index_.shapes.size();
    index_.shapes.push_back({.name = "what only IR describes"});
    for (Definition& definition : index_.definitions) {
      Function& function = definition.function;
      const Node* lender = lenders[function.symbol];
      const std::string objection = lender != nullptr ? objection_to(*lender, function) : "it has no partner";
      if (objection.empty()) {
        borrow_from(*lender, definition);
        continue;
      }
      index_.refusals[{function.symbol}] = objection;
      function.parameters.clear();
      function.result = undescribed;
      function.is_guarded = true;  // so that no sequence calls it
    }
    borrow_imports();
    declare_for_driver(index_);
    index_.unit.bitcode.clear();
    llvm::raw_string_ostream out(index_.unit.bitcode);
    llvm::WriteBitcodeToFile(*own_, out);
    return std::move(index_);
  }

 private:
  std::unique_ptr<llvm::Module> read(const UnitIndex& index) {
    return llvm::cantFail(llvm::parseBitcodeFile({index.unit.bitcode, index.unit.path}, context_));
  }

  static llvm::GlobalObject* object_in(llvm::Module& module, const std::string& symbol) {
    llvm::GlobalValue* global = module.getNamedValue(symbol);
    return global != nullptr ? const_cast<llvm::GlobalObject*>(global->getAliaseeObject()) : nullptr;
  }

  // Empty if there is none.
  std::string objection_to(const Node& lender, const Function& own) {
    const Function& partner = lender.definition->function;
    if (own.kind == Function::Kind::Initialiser && partner.kind == own.kind) return "";
    const llvm::GlobalObject* mine = object_in(*own_, own.symbol);
    const llvm::GlobalObject* theirs = object_in(*lenders_, partner.symbol);
    if (partner.kind != own.kind || mine == nullptr || theirs == nullptr || mine->getValueID() != theirs->getValueID())
      return fmt::format("IR stands only for a free function or a variable, and its partner is {}", partner.signature);
    if (const std::string mismatch = mismatch_of(*mine, *theirs); !mismatch.empty()) return mismatch;
    if (is_ir(source_.unit.path)) return "";
    if (partner.is_variadic) return "a function in IR cannot be called with a variable number of arguments";
    const Shape* odd = first_unlendable(partner, source_.shapes);
    return odd == nullptr ? ""
                          : fmt::format("a function in IR can be given only plain C data, which {} is not", odd->name);
  }

  std::string mismatch_of(const llvm::GlobalObject& mine, const llvm::GlobalObject& theirs) const {
    const auto describe = [&](const llvm::GlobalObject& one, const llvm::GlobalObject& other) -> std::string {
      if (const auto* function = llvm::dyn_cast<llvm::Function>(&one))
        return lowered_type(*function, llvm::cast<llvm::Function>(other), /*counts_on_widening=*/&one == &mine);
      return fmt::format("{} bytes{}", own_->getDataLayout().getTypeAllocSize(one.getValueType()).getFixedValue(),
                         one.isThreadLocal() ? " for each thread" : "");
    };
    const std::string own = describe(mine, theirs);
    const std::string partners = describe(theirs, mine);
    if (own != partners)
      return fmt::format("its lowered type is {} in {}, but {} in {}", partners, source_.unit.path, own,
                         index_.unit.path);
    const auto* function = llvm::dyn_cast<llvm::Function>(&mine);
    return function != nullptr && function->getCallingConv() != llvm::CallingConv::C
               ? "it is not called in the way that C calls"
               : "";
  }

  void borrow_from(const Node& lender, Definition& definition) {
    // What the lender's callees do with its pointers is part of what its callers have to pass.
    Subject subject = program_.subject_of(lender);
    Function& function = definition.function;
    function.parameters = std::move(subject.function.parameters);
    function.result = subject.function.result;
    definition.field_uses = std::move(subject.field_uses);
    definition.sets_errno = subject.sets_errno;
    if (function.kind != Function::Kind::Free) return;
    auto& code = *llvm::cast<llvm::Function>(object_in(*own_, function.symbol));
    adopt_attributes(*llvm::cast<llvm::Function>(object_in(*lenders_, subject.function.symbol)), code);
    definition.sets_errno |= own_->getFunction("__errno_location") != nullptr;
  }

  // A function that neither version defines can then have a stub in both.
  void borrow_imports() {
    if (source_.unit.language != Language::C) return;
    for (const Function& import : source_.bodiless) {
      const llvm::Function* mine = own_->getFunction(import.symbol);
      const llvm::Function* theirs = lenders_->getFunction(import.symbol);
      if (mine == nullptr || theirs == nullptr || !mine->isDeclaration() || !mismatch_of(*mine, *theirs).empty())
        continue;
      index_.bodiless.push_back(import);
      index_.declared_by_project.insert(import.symbol);
    }
  }

  const Program& program_;
  const UnitIndex& source_;
  UnitIndex index_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> own_;
  std::unique_ptr<llvm::Module> lenders_;
};

}  // namespace

UnitIndex with_borrowed_shapes(const UnitIndex& ir, const Program& lender,
                               const std::vector<BorrowedSignature>& loans) {
  return Borrower(ir, lender).borrow(loans);
}

std::optional<Obstacle> obstacle_to_loan(const Node& node) {
  const auto refusal = node.index->refusals.find({node.symbol->name});
  if (!is_ir(node.index->unit.path) || refusal == node.index->refusals.end()) return std::nullopt;
  return Obstacle{Reason::UnsupportedType, refusal->second};
}

void declare_for_driver(UnitIndex& ir) {
  static const llvm::Regex kIdentifier("^[A-Za-z][A-Za-z0-9_]*$");
  Speller speller(ir.shapes);
  std::string declarations;
  std::set<std::string> taken;
  for (Definition& definition : ir.definitions) {
    Function& function = definition.function;
    if (function.kind != Function::Kind::Free) continue;
    // A witness shows its calls by this name.
    function.callee = function.name.substr(function.name.rfind(':') + 1);
    if (!kIdentifier.match(function.callee) || is_listed(function.callee, kTakenWords) ||
        !taken.insert(function.callee).second)
      function.callee = fmt::format("equiv_function{}", &definition - ir.definitions.data());
    std::vector<std::string> types;
    for (Parameter& parameter : function.parameters)
      types.push_back(parameter.spelling = speller.spell(parameter.shape));
    if (types.empty()) types.emplace_back("void");
    const std::string result = speller.spell(function.result);
    if (result.empty() || std::ranges::count(types, "") > 0) continue;
    declarations += fmt::format("{} {}({}) __asm__({});\n", result, function.callee, fmt::join(types, ", "),
                                c_literal(function.symbol));
  }
  ir.unit.appendix = poison_handlers() + speller.definitions() + declarations;
}

}  // namespace equiv::probe
