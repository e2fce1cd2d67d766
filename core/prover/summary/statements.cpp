#include "core/prover/summary/statements.h"

#include <span>

#include <fmt/format.h>

#include "core/prover/summary/editing.h"
#include "core/prover/summary/formulas.h"

namespace equiv::prover::summary {
namespace {

using Kind = Event::Kind;

constexpr std::size_t kSmallestNamed = 6;
// A name is computed whether or not its case arises, which reads badly for a division or a read that has a guard.
constexpr std::size_t kSmallestHazardNamed = 24;
constexpr std::size_t kWidestCondition = 72;

class Writer {
 public:
  Writer(const Events& events, SymbolNotations& vocabulary) : vocabulary_(vocabulary), formulas_(vocabulary) {
    const std::vector<Term> roots = terms_in(events);
    for (const Term root : roots) ++uses_[root->id];
    for (const Term term : subterms(roots)) {
      for (const Term part : term->parts()) ++uses_[part->id];
      note_signs(term);
      if (const SymbolNotation* meaning = vocabulary.find(term); meaning != nullptr && meaning->is_local)
        declare_local(*meaning);
    }
    share_conditions(events);
    write(events);
  }

  std::vector<SummaryLine> finish() && {
    std::vector<SummaryLine> lines;
    for (const auto& [type, names] : declared_) {
      const bool is_pointer = type.ends_with('*');
      lines.push_back(
          {0, "declaration",
           fmt::format("{}{}{};", type, is_pointer ? "" : " ", fmt::join(names, is_pointer ? ", *" : ", "))});
    }
    llvm::append_range(lines, lines_);
    return lines;
  }

 private:
  // Neighbours that have one condition have one `if`.
  void share_conditions(const Events& events) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (i > 0 && events[i].when == events[i - 1].when) --uses_[events[i].when->id];
      share_conditions(events[i].body);
    }
  }

  // What is done with a variable is all that tells whether it has a sign.
  void note_signs(Term term) {
    const SymbolNotation* meaning = vocabulary_.find(term);
    for (const auto& [position, part] : llvm::enumerate(term->parts())) {
      if (llvm::is_contained({Op::SLess, Op::SDiv, Op::SRem, Op::AShr, Op::SignExtend}, term->op)) {
        signs_.try_emplace(part->id, true);
      } else if (llvm::is_contained({Op::ULess, Op::UDiv, Op::URem, Op::LShr, Op::Concat}, term->op)) {
        signs_.try_emplace(part->id, false);
      } else if (meaning != nullptr && position < meaning->operands.size() && meaning->operands[position].is_signed) {
        signs_[part->id] = *meaning->operands[position].is_signed;
      }
    }
  }

  void add(std::string kind, std::string text) { lines_.push_back({depth_, std::move(kind), std::move(text)}); }

  // Gives it the sort that it is declared with.
  void declare(const std::string& name, ValueSort& sort, Term term) {
    const auto sign = signs_.find(term->id);
    const bool is_odd = !llvm::isPowerOf2_32(term.width()) || term.width() < 8;
    if (!sort.is_signed) sort.is_signed = !is_odd && (sign == signs_.end() || sign->second);
    std::vector<std::string>& names = declared_[type_name(sort, term.width())];
    if (!llvm::is_contained(names, name)) names.push_back(name);
  }

  void declare_local(const SymbolNotation& local) {
    std::string name = local.text;
    const Layout* layout = local.sort.element;
    for (; layout->kind == ValueSort::Kind::Array && layout->element->size > 0; layout = layout->element)
      name += fmt::format("[{}]", layout->size / layout->element->size);
    if (layout->name.empty()) name += fmt::format("[{}]", layout->size);
    declared_[layout->name.empty() ? "char" : layout->name].push_back(name);
  }

  bool is_hazard(Term term) {
    const SymbolNotation* meaning = vocabulary_.find(term);
    if (meaning != nullptr && meaning->style == SymbolNotation::Style::Read) return meaning->text.empty();
    if (is_division(term) && !term[1].is_constant()) return true;
    return !formulas_.has_name(term) && llvm::any_of(term->parts(), [&](Term part) { return is_hazard(part); });
  }

  void name_parts_of(Term root) {
    const auto is_whole = [&](Term term) {
      const SymbolNotation* meaning = vocabulary_.find(term);
      return formulas_.has_name(term) ||
             (meaning != nullptr && meaning->style == SymbolNotation::Style::Read && !meaning->text.empty());
    };
    std::set<std::uint32_t> seen;
    const auto visit = [&](const auto& self, Term term) -> void {
      if (is_whole(term) || !seen.insert(term->id).second) return;
      for (const Term part : term->parts()) self(self, part);
      const std::size_t size = uses_[term->id] < 2 ? 0 : size_of(term, kSmallestHazardNamed, is_whole);
      if (size < kSmallestNamed || (size < kSmallestHazardNamed && is_hazard(term))) return;
      Formula formula = formulas_.of(term);
      if (formula.sort.kind == ValueSort::Kind::Pointer && term.is(Op::Add) && size < kSmallestHazardNamed) return;
      const std::string name = vocabulary_.new_name("t");
      declare(name, formula.sort, term);
      add("name", fmt::format("{} = {};", name, formula.text));
      formulas_.names[term->id] = {name, Precedence::Whole, formula.sort};
    };
    visit(visit, root);
  }

  std::string text_of(Term term, const ValueSort& sort) {
    name_parts_of(term);
    // C converts one integer to another of the same width by itself.
    return formulas_.as(term, sort.kind == ValueSort::Kind::Integer && !term.is_constant() ? ValueSort() : sort).text;
  }

  std::string test_of(Term condition) { return text_of(condition, {ValueSort::Kind::Bool}); }

  // Names that are given in a block do not outlive it, since it may not have run, or not to its end.
  void block(const std::string& kind, const std::string& head, llvm::function_ref<void()> write_body) {
    const std::size_t start = lines_.size();
    add(kind, head + " {");
    const auto names = formulas_.names;
    ++depth_;
    write_body();
    --depth_;
    formulas_.names = names;
    if (kind != "if" || lines_.size() != start + 2) return add("end", "}");
    lines_[start] = {depth_, lines_.back().kind, head + ' ' + lines_.back().text};
    lines_.pop_back();
  }

  void write(std::span<const Event> events) {
    while (!events.empty()) {
      const Event& first = events.front();
      std::size_t count = 1;
      const auto write_all = [&] {
        for (const Event& event : events.first(count)) write(event);
      };
      if (first.kind == Kind::Return && first.operands.empty()) return;
      if (first.when.is_true()) {
        write_all();
      } else if (std::string test = test_of(first.when); first.kind == Kind::Fault) {
        count = join_faults(events, test);
        block("if", "if (" + test + ')', [&] { write(first); });
      } else {
        while (count < events.size() && events[count].when == first.when) ++count;
        block("if", "if (" + test + ')', write_all);
      }
      events = events.subspan(count);
    }
  }

  // Returns how many of the faults, which are of one kind, the test now covers.
  std::size_t join_faults(std::span<const Event> events, std::string& test) {
    const auto is_short = [](const Event& fault) { return fault.when.is(Op::Call); };
    std::size_t count = 1;
    for (; count < events.size() && is_short(events.front()) && is_short(events[count]) &&
           events[count].kind == Kind::Fault && events[count].text == events.front().text &&
           test.size() < kWidestCondition / 2;
         ++count)
      test += " || " + test_of(events[count].when);
    return count;
  }

  void write(const Event& event) {
    switch (event.kind) {
      case Kind::Read: return write_read(event.operands.front().term);
      case Kind::Write: return write_store(event.operands[0].term, event.operands[1]);
      case Kind::Call: return write_call(event);
      case Kind::Fault: return add("fault", fmt::format("fault(\"{}\");", event.text));
      case Kind::Loop: return write_loop(event);
      case Kind::Break: return add("break", "break;");
      case Kind::Return:
        return add("return", event.operands.empty() ? "return;" : "return " + result_of(event.operands.front()) + ';');
    }
  }

  void write_read(Term read) {
    SymbolNotation& meaning = *vocabulary_.find(read);
    name_parts_of(read[0]);
    const Formula place = formulas_.place(read[0], meaning.sort, read.width());
    if (meaning.text.empty()) {
      meaning.text = vocabulary_.new_name("t");
      meaning.sort = place.sort;
      declare(meaning.text, meaning.sort, read);
    }
    add("name", fmt::format("{} = {};", meaning.text, place.text));
  }

  void write_store(Term address, const Event::Operand& value) {
    name_parts_of(address);
    const Formula place = formulas_.place(address, value.sort.kind == ValueSort::Kind::Bool ? ValueSort() : value.sort,
                                          value.term.width());
    add("write", fmt::format("{} = {};", place.text, text_of(value.term, place.sort)));
  }

  void write_call(const Event& call) {
    std::vector<std::string> arguments;
    for (const Event::Operand& operand : call.operands) arguments.push_back(text_of(operand.term, operand.sort));
    std::string callee = call.text;
    if (callee.empty()) {
      callee = formulas_.as(call.operands.back().term, call.operands.back().sort).at(Precedence::Whole);
      arguments.pop_back();
    }
    std::string text = fmt::format("{}({});", callee, fmt::join(arguments, ", "));
    if (SymbolNotation* result = call.result.exists() ? vocabulary_.find(call.result) : nullptr) {
      declare(result->text, result->sort, call.result);
      text = result->text + " = " + text;
    }
    add("call", std::move(text));
  }

  std::string result_of(const Event::Operand& result) {
    const Layout& layout = *vocabulary_.result;
    if (layout.is_scalar()) return text_of(result.term, layout);
    const auto scalars = scalars_of(layout);
    if (!scalars) return text_of(result.term, result.sort);
    std::vector<std::string> fields;
    for (const auto& [name, offset, scalar] : *scalars)
      fields.push_back(name + " = " + text_of(extract(result.term, 8 * offset, 8 * scalar->size), *scalar));
    return fmt::format("({}){{{}}}", layout.name, fmt::join(fields, ", "));
  }

  void write_loop(const Event& loop) {
    for (const auto& [variable, first, next] : llvm::zip_equal(loop.variables, loop.operands, loop.next)) {
      SymbolNotation& meaning = *vocabulary_.find(variable);
      name_parts_of(first.term);
      if (meaning.sort.kind == ValueSort::Kind::Pointer)
        meaning.sort.element = formulas_.as(first.term, first.sort).sort.element;
      if (size_of(next.term, kSmallestHazardNamed) < kSmallestHazardNamed &&
          formulas_.of(next.term).sort.is_signed == false)
        signs_.try_emplace(variable->id, false);
      declare(meaning.text, meaning.sort, variable);
      add("update", fmt::format("{} = {};", meaning.text, text_of(first.term, meaning.sort)));
    }
    const std::size_t start = lines_.size();
    block("loop", "while (true)", [&] {
      write(loop.body);
      write_updates(loop);
    });
    if (loop.body.front().kind != Kind::Break || lines_[start + 1].kind != "break") return;
    lines_[start].text = "while (" + formulas_.as(~loop.body.front().when, {ValueSort::Kind::Bool}).text + ") {";
    lines_.erase(lines_.begin() + start + 1);
  }

  // They happen at once, so none may come before another that needs its old value.
  void write_updates(const Event& loop) {
    std::vector<std::pair<Term, Term>> open;
    for (const auto& [variable, next] : llvm::zip_equal(loop.variables, loop.next)) {
      if (variable != next.term) open.emplace_back(variable, next.term);
    }
    std::vector<std::string> deferred;
    while (!open.empty()) {
      const auto free = llvm::find_if(open, [&](const auto& update) {
        return llvm::none_of(open, [&](const auto& rival) {
          return rival != update && llvm::is_contained(subterms(rival.second), update.first);
        });
      });
      const auto [variable, next] = free != open.end() ? *free : open.front();
      SymbolNotation& meaning = *vocabulary_.find(variable);
      std::string target = meaning.text;
      if (free == open.end()) {
        declare(target = vocabulary_.new_name("next_" + meaning.text, /*may_be_bare=*/true), meaning.sort, variable);
        deferred.push_back(fmt::format("{} = {};", meaning.text, target));
      }
      add("update", fmt::format("{} = {};", target, text_of(next, meaning.sort)));
      open.erase(free != open.end() ? free : open.begin());
    }
    for (std::string& update : deferred) add("update", std::move(update));
  }

  SymbolNotations& vocabulary_;
  Formulas formulas_;
  std::map<std::uint32_t, unsigned> uses_;
  std::map<std::uint32_t, bool> signs_;
  std::map<std::string, std::vector<std::string>> declared_;  // by their type
  std::vector<SummaryLine> lines_;
  unsigned depth_ = 0;
};

}  // namespace

std::vector<SummaryLine> lines_of(const Events& events, SymbolNotations& vocabulary) {
  return Writer(events, vocabulary).finish();
}

}  // namespace equiv::prover::summary
