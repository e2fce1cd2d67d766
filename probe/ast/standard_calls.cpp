#include "probe/ast/standard_calls.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

#include "core/model/text.h"
#include "probe/ast/origins.h"

namespace equiv::probe {
namespace {

using Arguments = llvm::ArrayRef<const clang::Expr*>;

constexpr std::string_view kTexts = "basic_string basic_string_view";
constexpr std::string_view kContainers =
    "vector deque list forward_list set multiset map multimap unordered_* stack queue priority_queue";

// What one argument is to the callee.
enum class Part : char {
  String = 's',
  Read = 'r',     // a range if an End follows it, and else a buffer
  Written = 'w',  // likewise, unless its elements are constant
  Place = 'p',    // only moved or compared
  End = 'e',
  Size = 'n',
  Kept = 'k',
  Owned = 'o',
  Shown = 'a',  // only its address matters
  Unknown = '-',
};

struct Rule {
  std::string_view classes;  // empty for free functions
  std::string_view names;    // a constructor is called "new" here
  std::string_view parts;    // a letter for each argument; the last one stands for any further arguments
  std::size_t arity = 0;     // 0 for any
};

// The first rule that fits the call holds. Those that take a range come before those that would mistake it.
constexpr Rule kRules[] = {
    {"",
     "accumulate adjacent_find all_of any_of binary_search count count_if equal_range find find_if find_if_not "
     "from_chars is_sorted is_sorted_until lower_bound max_element min_element minmax_element none_of reduce "
     "upper_bound",
     "re-"},
    {"",
     "fill for_each generate iota make_heap next_permutation partition pop_heap prev_permutation push_heap remove "
     "remove_if replace replace_if reverse shuffle sort sort_heap stable_partition stable_sort to_chars "
     "uninitialized_fill unique",
     "we-"},
    {"", "nth_element partial_sort rotate", "wee-"},
    {"", "transform", "rerw-", 5},
    {"",
     "adjacent_difference copy copy_if move partial_sum remove_copy remove_copy_if replace_copy reverse_copy "
     "transform uninitialized_copy unique_copy",
     "rew-"},
    {"", "equal find_end find_first_of includes is_permutation lexicographical_compare mismatch search", "rere-"},
    {"", "equal inner_product is_permutation mismatch", "rer-"},
    {"", "merge set_difference set_intersection set_union", "rerew-"},
    {"", "swap_ranges", "wew"},
    {"", "copy_n uninitialized_copy_n", "rnw"},
    {"", "fill_n generate_n uninitialized_fill_n", "wn-"},
    {"", "distance", "pe"},
    {"", "advance next", "pn"},
    {"", "operator+ operator== operator!= operator< operator<= operator> operator>= operator<=> operator<<", "s"},
    {"char_traits", "length", "s"},
    {"char_traits", "compare", "rrn"},
    {"char_traits", "copy move", "wrn"},
    {"char_traits", "find", "rn-"},
    {"char_traits", "assign", "wn-"},
    {kTexts, "new append assign", "re-"},
    {kTexts, "new append assign", "rn-"},
    {kTexts, "insert", "-re"},
    {kTexts, "insert", "-rn"},
    {kTexts, "compare replace", "--re"},
    {kTexts, "compare replace", "--rn"},
    {kTexts, "find* rfind", "r-n"},
    {kTexts, "copy", "wn-"},
    {kTexts, "new append assign compare contains ends_with find* operator+= operator= rfind starts_with", "s-"},
    {kTexts, "insert", "-s", 2},
    {kTexts, "compare replace", "--s", 3},
    {"span", "new", "we"},
    {"span", "new", "wn"},
    {kContainers, "insert", "-re"},
    {kContainers, "new assign insert", "re-"},
    {kContainers, "emplace* insert insert_or_assign operator[] push* try_emplace", "k"},
    {"optional atomic", "emplace exchange operator= store", "k"},
    {"unique_ptr shared_ptr __shared_ptr", "new reset", "o-"},
    {"basic_ostream basic_streambuf", "write sputn", "rn"},
    {"basic_istream basic_streambuf", "get getline read readsome sgetn", "wn-"},
    {"basic_ostream", "operator<<", "a"},
    {"basic_ifstream basic_ofstream basic_fstream basic_filebuf", "new open", "s-"},
    {"domain_error invalid_argument length_error logic_error out_of_range overflow_error range_error runtime_error "
     "underflow_error",
     "new", "s"},
};

std::string_view class_of(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr ? std::string_view(method->getParent()->getName()) : "";
}

class Matcher {
 public:
  Matcher(const Rule& rule, const clang::FunctionDecl& callee, Arguments arguments)
      : rule_(rule), callee_(callee), arguments_(arguments) {}

  bool fits() const {
    const std::string_view owner = class_of(callee_);
    if (owner.empty() ? !rule_.classes.empty() : !is_listed(owner, rule_.classes)) return false;
    if (!is_listed(llvm::isa<clang::CXXConstructorDecl>(callee_) ? "new" : callee_.getNameAsString(), rule_.names))
      return false;
    if (rule_.arity != 0 && rule_.arity != arguments_.size()) return false;
    for (unsigned position = 1; position < rule_.parts.size(); ++position) {
      const bool is_given = position < arguments_.size();
      if (part_at(position) == Part::End && !(is_given && ends_range(position))) return false;
      if (part_at(position) == Part::Size && !(is_given && arguments_[position]->getType()->isIntegerType()))
        return false;
    }
    return true;
  }

  std::optional<PointerUse> use_at(unsigned position) const {
    const auto of = [](std::initializer_list<Use> uses) {
      PointerUse use;
      for (const Use one : uses) use.add(one);
      return use;
    };
    const bool is_constant = element_of(arguments_[position]->getType()).isConstQualified();
    switch (part_at(position)) {
      case Part::String:
        if (!takes_string(position)) return std::nullopt;
        return of({Use::Followed, Use::Indexed, Use::Roams, Use::Scanned});
      case Part::Written:
        if (!is_constant) return limited(position, of({Use::Followed, Use::Indexed, Use::Roams, Use::Written}));
        [[fallthrough]];
      case Part::Read: return limited(position, of({Use::Followed, Use::Indexed, Use::Roams}));
      case Part::Place: return limited(position, of({Use::Indexed, Use::Roams}));
      case Part::Kept: return of({Use::Escapes, Use::Stored});
      case Part::Owned: return of({Use::Escapes, Use::Stored, Use::Freed});
      case Part::Shown:
        if (!element_of(arguments_[position]->getType())->isVoidType()) return std::nullopt;
        [[fallthrough]];
      case Part::End: return PointerUse();
      case Part::Size:
      case Part::Unknown: break;
    }
    return std::nullopt;
  }

 private:
  Part part_at(std::size_t position) const { return Part{rule_.parts[std::min(position, rule_.parts.size() - 1)]}; }

  bool ends_range(unsigned position) const {
    const clang::QualType begin = element_of(arguments_[position - 1]->getType());
    const clang::QualType end = element_of(arguments_[position]->getType());
    return !begin.isNull() && !end.isNull() &&
           begin->getUnqualifiedDesugaredType() == end->getUnqualifiedDesugaredType();
  }

  // By a pointer to constant characters, and not as a value of a type that the caller chose, as a pair does.
  bool takes_string(unsigned position) const {
    const clang::FunctionDecl* pattern = callee_.getTemplateInstantiationPattern(/*ForDefinition=*/false);
    const clang::FunctionDecl& declared = pattern != nullptr ? *pattern : callee_;
    if (position >= declared.getNumParams() || !declared.getParamDecl(position)->getType()->isPointerType())
      return false;
    const clang::QualType element = declared.getParamDecl(position)->getType()->getPointeeType();
    return element.isConstQualified() && element_of(arguments_[position]->getType())->isAnyCharacterType();
  }

  PointerUse limited(unsigned position, PointerUse use) const {
    for (unsigned end = position + 1; end < rule_.parts.size() && part_at(end) == Part::End; ++end)
      use.ordered_with.insert(end);
    const std::size_t size = rule_.parts.find(static_cast<char>(Part::Size));
    if (size != std::string_view::npos) use.bounded_by[size] = kUnknownFactor;
    return use;
  }

  const Rule& rule_;
  const clang::FunctionDecl& callee_;
  Arguments arguments_;
};

}  // namespace

bool is_standard(const clang::FunctionDecl& function) {
  return function.getEnclosingNamespaceContext()->isStdNamespace();
}

std::optional<PointerUse> use_by_standard_library(const clang::FunctionDecl& callee, Arguments arguments,
                                                  unsigned position) {
  for (const Rule& rule : kRules) {
    const Matcher matcher(rule, callee, arguments);
    if (matcher.fits()) return matcher.use_at(position);
  }
  return std::nullopt;
}

bool holds_its_arguments(const clang::FunctionDecl& constructor) {
  return is_standard(constructor) &&
         is_listed(class_of(constructor), "basic_string_view span pair tuple optional variant atomic");
}

}  // namespace equiv::probe
