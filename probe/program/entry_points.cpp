#include "probe/program/entry_points.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/rules.h"
#include "core/model/text.h"

namespace equiv::probe {
namespace {

// Templates of headers, lists of what a shared library exports, and languages that bind to C by name.
constexpr std::string_view kNamesSymbols =
    ".in .cmakein .def .exp .exports .map .sym .ver .cs .go .i .java .jl .pxd .py .pyx .rb .swift";

// The words that a caller's code, or a header, must have: the function's own, and for a member its class's.
std::vector<std::string> words_for(const Function& function) {
  const llvm::StringRef name = function.name;
  const std::size_t sign = name.find("operator");
  llvm::SmallVector<llvm::StringRef> parts;
  name.take_front(sign).split(parts, "::");
  std::vector<std::string> words;
  if (sign == llvm::StringRef::npos) words.emplace_back(parts.back().ltrim('~'));
  if (function.kind == Function::Kind::Method && parts.size() > 1) words.emplace_back(parts[parts.size() - 2]);
  return words;
}

// A header may name such a class, as it does for a pointer to an implementation, and yet gives no access to its
// members.
bool is_of_a_class_in_a_source(const Function& function, const ShapeTable& shapes) {
  if (function.kind != Function::Kind::Method) return false;
  return kind_of(function.class_in(shapes).home()) == FileKind::Source;
}

}  // namespace

EntryPoints::EntryPoints(const CompileCommands& commands, std::vector<const Tree*> trees,
                         const IdentifierIndex& identifiers, const std::vector<std::string>& named)
    : commands_(commands),
      trees_(std::move(trees)),
      identifiers_(identifiers),
      headers_(commands, identifiers),
      patterns_(commands.setup().entry_points) {
  for (const std::string& name : named) append(patterns_, {name, "*::" + name});
}

bool EntryPoints::is_named(const Function& function) const {
  return llvm::any_of(patterns_, [&](const std::string& pattern) { return FunctionRule{pattern}.matches(function); });
}

bool EntryPoints::is_internal(const UnitIndex& index, const Definition& definition) const {
  const Function& function = definition.function;
  const Tree& tree = commands_.tree();
  // A virtual function is called through its base, wherever its own class is declared.
  if (tree.is_single_file() || function.kind == Function::Kind::Initialiser || function.name == "main" ||
      function.is_virtual || definition.is_exported || is_named(function) || is_stated(function))
    return false;
  if (tree.owner_of(function.file) != Owner::Library || !headers_.speak_for(function.file) ||
      headers_.is_seen_by_callers(function.file) ||
      (!function.header.empty() && headers_.is_seen_by_callers(function.header)))
    return false;

  const std::vector<std::string> words = words_for(function);
  const auto is_known = [&](const std::string& word) {
    return is_of_a_class_in_a_source(function, index.shapes) ? words_of_other_code().contains(FileScan::word_of(word))
                                                             : is_known_outside(word);
  };
  if (llvm::all_of(words, is_known)) return false;
  // These have no symbol that code outside could count on.
  if (function.kind == Function::Kind::Method || function.kind == Function::Kind::Template ||
      kind_of(function.file) == FileKind::Header)
    return true;
  const bool has_label = index.unit.language == Language::C && function.symbol != function.name;
  // In a program, what nothing calls is there for an interrupt table or a plug-in.
  return !has_label && (is_used_inside(words.front()) || !headers_.is_in_program(function.file));
}

bool EntryPoints::is_known_outside(const std::string& word) const {
  const auto [answer, is_new] = is_known_outside_.try_emplace(word, true);
  if (!is_new) return answer->second;
  const auto is_seen = [&](const std::string& file) { return headers_.is_seen_by_callers(file); };
  return answer->second = llvm::any_of(identifiers_.files_with(word), is_seen) || commands_.may_inject(word) ||
                          words_of_other_code().contains(FileScan::word_of(word)) ||
                          llvm::any_of(identifiers_.pasters_of(word), is_seen);
}

bool EntryPoints::is_used_inside(const std::string& word) const {
  return !identifiers_.files_with(word, FileScan::kUsed, FileScan::kUsed).empty();
}

// Tests, examples, vendored code, sources outside the build and other languages: callers that no verdict covers.
const std::unordered_set<FileScan::Word>& EntryPoints::words_of_other_code() const {
  if (words_of_other_code_) return *words_of_other_code_;
  auto& words = words_of_other_code_.emplace();
  std::set<std::string_view> ids;
  const auto is_unbuilt = [&](const std::string& path) {
    return kind_of(path) == FileKind::Source && commands_.tree().files().contains(path) &&
           !commands_.is_in_build(path) && !commands_.tree().is_second_name(path) &&
           identifiers_.includers_of(path).empty();
  };
  for (const Tree* tree : trees_) {
    std::vector<std::string> paths;
    for (const auto& [path, entry] : tree->snapshot().entries) {
      const bool may_call = tree->is_code(path) ? tree->owner_of(path) != Owner::Library || is_unbuilt(path)
                                                : kind_of(path) == FileKind::Foreign ||
                                                      is_listed(fs::path(path).extension().native(), kNamesSymbols);
      if (may_call && ids.insert(entry.id).second) paths.push_back(path);
    }
    tree->snapshot().prefetch(paths);
    for (const std::string& path : paths) {
      const std::string& text = tree->text(path);
      if (tree->is_code(path)) {
        // Another platform's source defines the same functions, which is no call. C++ needs the names of classes too.
        const bool only_uses = tree->owner_of(path) == Owner::Library && language_of(path) == Language::C;
        llvm::copy(FileScan(text).words(only_uses ? FileScan::kUsed : FileScan::kAnyRole),
                   std::inserter(words, words.end()));
        continue;
      }
      std::string plain = text;
      std::ranges::replace_if(plain, [](char c) { return !llvm::isAlnum(c) && c != '_'; }, ' ');
      for (const std::string_view word : split(plain, ' ')) words.insert(FileScan::word_of(word));
    }
  }
  return words;
}

}  // namespace equiv::probe
