// The Formulas for addresses. An address is a pointer plus a sum, and that sum is spent on elements and fields until
// none of it is left. If it does not come out even, the address is written in bytes.
#include <fmt/format.h>

#include "core/prover/summary/formulas.h"

namespace equiv::prover::summary {

using Kind = ValueSort::Kind;

class Formulas::Path {
 public:
  Path(Total total, SymbolNotations& vocabulary) : rest_(std::move(total)) {
    const auto base =
        llvm::find_if(rest_.addends, [](const Addend& addend) { return addend.formula.sort.kind == Kind::Pointer; });
    const SymbolNotation* meaning = vocabulary.find(base->term);
    const bool is_object = meaning != nullptr && meaning->style == SymbolNotation::Style::Address;
    layout_ = is_object ? meaning->sort.element : base->formula.sort.element;
    (is_object ? object_ : pointer_) = is_object ? Formula{meaning->text} : base->formula;
    rest_.addends.erase(base);
    if (is_object || layout_ == nullptr || layout_->size == 0) return;
    if (const std::optional<Formula> index = take_index(layout_->size)) {
      object_ = {fmt::format("{}[{}]", pointer_.at(Precedence::Whole), index->text)};
      const std::string step = index->at(Precedence::Product);
      pointer_ = {pointer_.at(Precedence::Sum) + (step.starts_with('-') ? " - " + step.substr(1) : " + " + step),
                  Precedence::Sum};
    }
  }

  bool is_there() const { return rest_.addends.empty() && rest_.constant.isZero(); }
  const Layout* layout() const { return layout_; }

  // Into a field or an element. Returns whether there is one.
  bool descend() {
    if (layout_ == nullptr) return false;
    if (layout_->kind == Kind::Array && layout_->element->size > 0) {
      const std::string index = take_index(layout_->element->size).value_or(Formula{"0"}).text;
      return move_to(fmt::format("{}[{}]", object().at(Precedence::Whole), index), layout_->element);
    }
    for (const Layout::Field& field : layout_->fields) {
      if (rest_.constant.ult(field.offset) || rest_.constant.uge(field.offset + field.layout->size)) continue;
      rest_.constant -= field.offset;
      return move_to((object_.text.empty() ? pointer_.at(Precedence::Whole) + "->" : object_.text + '.') + field.name,
                     field.layout);
    }
    return false;
  }

  Formula object() const {
    return object_.text.empty() ? Formula{'*' + pointer_.at(Precedence::Prefix), Precedence::Prefix} : object_;
  }

  Formula address() const {
    Formula formula = pointer_;
    formula.sort = {Kind::Pointer, {}, layout_};
    if (!formula.text.empty()) return formula;
    if (layout_->kind == Kind::Array) return {object_.text, Precedence::Whole, {Kind::Pointer, {}, layout_->element}};
    return {'&' + object_.text, Precedence::Prefix, formula.sort};
  }

  Formula in_bytes() const {
    if (is_there()) return address();
    return {fmt::format("(char *){} + {}", address().at(Precedence::Prefix), sum(rest_).at(Precedence::Product)),
            Precedence::Sum,
            {Kind::Pointer}};
  }

 private:
  bool move_to(std::string object, const Layout* layout) {
    object_ = {std::move(object)};
    pointer_ = {};
    layout_ = layout;
    return true;
  }

  std::optional<Formula> take_index(std::uint64_t stride) {
    const llvm::APInt size(64, stride);
    Total index{.constant = llvm::APIntOps::RoundingSDiv(rest_.constant, size, llvm::APInt::Rounding::DOWN)};
    rest_.constant -= index.constant * size;
    std::erase_if(rest_.addends, [&](const Addend& addend) {
      if (!addend.times.srem(size).isZero()) return false;
      index.addends.push_back({addend.formula, addend.term, addend.times.sdiv(size)});
      return true;
    });
    if (index.addends.empty() && index.constant.isZero()) return std::nullopt;
    if (index.addends.size() != 1 || !index.addends.front().times.isOne() || !index.constant.isZero())
      return sum(index);
    const Formula& lone = index.addends.front().formula;
    return lone.unwidened.empty()
               ? lone
               : Formula{lone.unwidened, lone.text.ends_with(lone.unwidened) ? Precedence::Prefix : Precedence::Choice};
  }

  Total rest_;
  const Layout* layout_ = nullptr;
  Formula pointer_;  // these two are for where it has come to; either may be empty
  Formula object_;
};

bool Formulas::is_address(const Total& total) {
  const auto is_pointer = [](const Addend& addend) { return addend.formula.sort.kind == Kind::Pointer; };
  return llvm::count_if(total.addends, is_pointer) == 1 && llvm::find_if(total.addends, is_pointer)->times.isOne();
}

Formula Formulas::pointer(Total total) {
  Path path(std::move(total), vocabulary_);
  const Path start = path;
  while (!path.is_there()) {
    if (!path.descend()) return start.in_bytes();
  }
  return path.address();
}

Formula Formulas::place(Term address, const ValueSort& sort, unsigned width) {
  const Total total = total_of(address);
  const auto raw = [&](const Formula& pointer) {
    const ValueSort known{sort.kind, sort.is_signed.value_or(true), sort.element};
    return Formula{fmt::format("*({} *){}", type_name(known, width), pointer.at(Precedence::Prefix)),
                   Precedence::Prefix, known};
  };
  if (!is_address(total)) return raw(sum(total));
  Path path(total, vocabulary_);
  const Path start = path;
  const auto fits = [&](const Layout* layout) {
    return layout != nullptr && layout->is_scalar() && 8 * layout->size == width;
  };
  while (!path.is_there() || !fits(path.layout())) {
    if (!path.descend()) return raw(start.in_bytes());
  }
  Formula object = path.object();
  object.sort = *path.layout();
  if (object.sort.kind == Kind::Pointer && object.sort.element == nullptr) object.sort.element = sort.element;
  return object;
}

}  // namespace equiv::prover::summary
