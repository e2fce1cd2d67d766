// The terms that a FunctionSummary starts from: arguments, globals and locals.
#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

#include "core/model/text.h"
#include "core/prover/lockstep/constants.h"
#include "core/prover/summary/function_summary.h"

namespace equiv::prover::summary {
namespace {

using Style = SymbolNotation::Style;

std::optional<llvm::APInt> value_in(llvm::StringRef text, const ValueSort& sort, unsigned width) {
  if (sort.kind == ValueSort::Kind::Float) {
    llvm::APFloat real(width == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble());
    const bool is_bad =
        llvm::errorToBool(real.convertFromString(text, llvm::RoundingMode::NearestTiesToEven).takeError());
    return is_bad || width > 64 ? std::nullopt : std::optional(real.bitcastToAPInt());
  }
  if (sort.kind == ValueSort::Kind::Pointer)
    return is_listed(text, "0 NULL nullptr") ? std::optional(llvm::APInt(width, 0)) : std::nullopt;
  if (text == "true" || text == "false") return llvm::APInt(width, text == "true" ? 1 : 0);
  if (text.size() == 3 && text[0] == '\'' && text[2] == '\'' && width >= 8) return llvm::APInt(width, text[1]);
  const bool is_negative = text.consume_front("-");
  llvm::APInt number;
  if (text.getAsInteger(/*Radix=*/0, number)) return std::nullopt;
  number = number.zext(std::max(number.getBitWidth(), width) + 1);
  if (is_negative) number.negate();
  const bool fits = sort.is_signed.value_or(true) ? number.isSignedIntN(width)
                                                  : number.isIntN(sort.kind == ValueSort::Kind::Bool ? 1 : width);
  return fits ? std::optional(number.trunc(width)) : std::nullopt;
}

// Clang keeps what a local array starts with in a constant.
std::string initialiser_of(const llvm::GlobalVariable& constant) {
  constexpr unsigned kMostShown = 32;
  const auto* array = llvm::dyn_cast<llvm::ConstantDataArray>(constant.getInitializer());
  if (array == nullptr || !array->getElementType()->isIntegerTy() || array->getNumElements() > kMostShown)
    return "initial_" + constant.getName().rsplit('.').second.str();
  std::vector<std::int64_t> elements;
  for (unsigned i = 0; i < array->getNumElements(); ++i) elements.push_back(array->getElementAsAPInt(i).getSExtValue());
  return fmt::format("({}[]){{{}}}", type_name({}, 8 * array->getElementByteSize()), fmt::join(elements, ", "));
}

std::string stem_of(llvm::StringRef name, const char* otherwise) {
  const llvm::StringRef stem = name.split('.').first;
  return stem.empty() ? otherwise : stem.str();
}

}  // namespace

void FunctionSummary::name_globals(lockstep::Counterparts& counterparts) {
  const llvm::Module& module = *function_.getParent();
  lockstep::Constants constants(pool_, counterparts, module.getDataLayout());
  for (const llvm::Function& function : module)
    vocabulary_.add(constants.address_of(function),
                    {.text = source_name(function), .sort = {ValueSort::Kind::Pointer}});
  for (const llvm::GlobalVariable& global : module.globals()) {
    SymbolNotation meaning{.style = Style::Address, .text = source_name(global), .is_constant = global.isConstant()};
    const auto known = std::ranges::find(subject_.public_globals, global.getName(), &PublicGlobal::symbol);
    const bool has_shape = known != subject_.public_globals.end() && known->type.table == subject_.shapes;
    meaning.sort = {
        ValueSort::Kind::Pointer, {}, has_shape ? &layouts_.of(known->type.id) : &layouts_.of(*global.getValueType())};
    llvm::StringRef text;
    if (global.hasGlobalUnnamedAddr() && llvm::getConstantStringInfo(&global, text, /*TrimAtNul=*/false) &&
        text.consume_back({"", 1})) {
      meaning.text = c_literal(text);
    } else if (global.getName().contains("__const.")) {
      meaning.text = initialiser_of(global);
    } else if (const std::size_t dot = meaning.text.rfind('.'); dot != std::string::npos) {
      // Clang puts the function's name before that of its static.
      meaning.text = vocabulary_.new_name(meaning.text.substr(dot + 1), /*may_be_bare=*/true);
    }
    vocabulary_.add(constants.address_of(global), std::move(meaning));
  }
}

void FunctionSummary::local(const llvm::AllocaInst& slot, Term address) {
  vocabulary_.add(address, {.style = Style::Address,
                            .text = vocabulary_.new_name(stem_of(slot.getName(), "local"), /*may_be_bare=*/true),
                            .sort = {ValueSort::Kind::Pointer, {}, &layouts_.of(*slot.getAllocatedType())},
                            .is_local = true});
}

Term FunctionSummary::input(const std::string& name, const ValueSort& sort, unsigned width) {
  inputs_.push_back(name);
  const auto given = fixed_.extract(name);
  const Term variable = vocabulary_.add(pool_.variable("input", width), {.text = name, .sort = sort});
  if (given.empty()) return variable;
  if (const auto value = value_in(given.mapped(), sort, width)) return pool_.constant(*value);
  throw SetupError(
      sort.kind == ValueSort::Kind::Pointer
          ? fmt::format("{} is a pointer, which can be fixed only to NULL", name)
          : fmt::format("'{}' is not a value of {}, whose type is {}", given.mapped(), name, type_name(sort, width)));
}

// A small struct comes in registers, a word of it in each.
Term FunctionSummary::packed_input(const std::string& name, const Layout& layout, std::uint64_t offset,
                                   unsigned width) {
  const SymbolNotation whole{.text = fmt::format("word_of({}, {})", name, offset / 8), .sort = {.is_signed = false}};
  BitValue word = BitValue::set(vocabulary_.add(pool_.variable("input", width), whole));
  for (const Layout::Field& scalar : scalars_of(layout).value_or(std::vector<Layout::Field>())) {
    if (scalar.offset < offset || 8 * (scalar.offset + scalar.layout->size - offset) > width) continue;
    word = word.with(BitValue::set(input(name + scalar.name, *scalar.layout, 8 * scalar.layout->size)),
                     8 * (scalar.offset - offset));
  }
  return word.bits;
}

Term FunctionSummary::argument(const llvm::Argument& argument) {
  const Function& function = subject_.function;
  const unsigned width = width_of(*argument.getType(), function_.getDataLayout());
  const auto address_of = [&](const std::string& object, const Layout& layout) {
    return vocabulary_.add(pool_.variable("input", width),
                           {Style::Address, object, {ValueSort::Kind::Pointer, {}, &layout}});
  };
  if (argument.getName() == "agg.result") return address_of("result", *vocabulary_.result);
  if (argument.getName() == "this")
    return input(
        "this",
        {ValueSort::Kind::Pointer,
         {},
         function.has_receiver() ? layouts_.of(function.parameters.front().shape).element : vocabulary_.result},
        width);

  const std::string name = stem_of(argument.getName(), "");
  const auto parameter = std::ranges::find(function.parameters, name, &Parameter::name);
  if (name.empty() || parameter == function.parameters.end())
    return input(name.empty() ? fmt::format("argument{}", argument.getArgNo() + 1) : argument.getName().str(),
                 sort_of(*argument.getType()), width);
  const Layout& layout = layouts_.of(parameter->shape);
  if (argument.getName().contains(".coerce"))
    return packed_input(name, layout, argument.getName().ends_with("1") ? 8 : 0, width);
  if (subject_.shapes->at(parameter->shape).is_reference()) return address_of(name, *layout.element);
  if (layout.is_scalar()) return input(name, layout, width);
  return argument.getType()->isPointerTy() ? address_of(name, layout)
                                           : input(name, sort_of(*argument.getType()), width);
}

}  // namespace equiv::prover::summary
