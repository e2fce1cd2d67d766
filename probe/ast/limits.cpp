#include "probe/ast/limits.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <clang/Lex/Preprocessor.h>

#include "core/model/text.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

namespace tok = clang::tok;

constexpr std::uintmax_t kLargestFile = 64 << 20;
constexpr std::uint64_t kMostTokens = 20'000'000;
constexpr std::uint64_t kLongestExpression = 50'000;
constexpr std::uint64_t kMostExpansions = 2'000'000;
constexpr std::uint64_t kTokensBetweenClockReads = 4096;
// Far less than a worker has: later passes have larger frames, and Clang's time grows with the square of the depth.
constexpr std::ptrdiff_t kMostStack = 8 << 20;

enum Objection { kTooLarge = 1, kNoPlainFile, kNoHeader };

class Objections : public std::error_category {
  const char* name() const noexcept override { return "equiv"; }

  std::string message(int objection) const override {
    if (objection == kTooLarge) return "it is larger than 64 MiB, the limit";
    return objection == kNoPlainFile ? "it is a device or a pipe" : "it lies outside the project, and is no header";
  }
};

bool lies_in(const fs::path& folder, const fs::path& file) { return file.native().starts_with((folder / "").native()); }

bool looks_like_header(const fs::path& file) {
  return is_code(file) || is_listed(file.extension().string(), ".def .tbl .x") || lies_in("/usr", file) ||
         llvm::is_contained(file, "include");
}

class Guard : public clang::PPCallbacks {
 public:
  Guard(clang::Preprocessor& preprocessor, Deadline deadline)
      : preprocessor_(preprocessor), deadline_(std::move(deadline)) {}

  void see(clang::Token& token) {
    measure_expression(token);
    if (++tokens_ > kMostTokens) refuse(token, kTooManyTokens);
    if (tokens_ % kTokensBetweenClockReads == 0 && deadline_.passed())
      refuse(token, "reading it takes longer than the limit");
    if (expression_ > kLongestExpression) refuse(token, "an expression is longer than 50,000 tokens, the limit");
    if (stack_start_ - static_cast<char*>(__builtin_frame_address(0)) > kMostStack)
      refuse(token, "the code nests deeper than the limit");
    // An error alone does not stop the parser.
    if (has_refused_) token.setKind(tok::eof);
  }

  // A macro can grow without end inside an argument or an #if, from which no token comes out.
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    expanded_ += 1 + macro.getMacroInfo()->getNumTokens();
    if (expanded_ > kMostTokens) refuse(name, kTooManyTokens);
    if (++expansions_ > kMostExpansions) refuse(name, "it expands more than 2 million macros, the limit");
    if (has_refused_) name.getIdentifierInfo()->setHasMacroDefinition(false);
  }

 private:
  static constexpr const char* kTooManyTokens = "the file expands to more than 20 million tokens, the limit";

  // A comma ends an element of a table, but elsewhere it may be an operator, and make the tree deeper.
  void measure_expression(const clang::Token& token) {
    if (token.isOneOf(tok::l_brace, tok::l_paren)) {
      in_table_.push_back(token.is(tok::l_brace) && previous_ != tok::r_paren && previous_ != tok::semi);
    } else if (token.isOneOf(tok::r_brace, tok::r_paren) && in_table_.size() > 1) {
      in_table_.pop_back();
    }
    const bool ends_one =
        token.isOneOf(tok::semi, tok::l_brace, tok::r_brace) || (token.is(tok::comma) && in_table_.back());
    // Strings side by side are one.
    expression_ = ends_one ? 0 : expression_ + (tok::isStringLiteral(token.getKind()) ? 0 : 1);
    previous_ = token.getKind();
  }

  void refuse(const clang::Token& token, const char* why) {
    if (std::exchange(has_refused_, true)) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(token.getLocation(), diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0")) << why;
  }

  clang::Preprocessor& preprocessor_;
  Deadline deadline_;
  const char* stack_start_ = static_cast<char*>(__builtin_frame_address(0));
  std::uint64_t tokens_ = 0;
  std::uint64_t expanded_ = 0;
  std::uint64_t expansions_ = 0;
  std::uint64_t expression_ = 0;
  std::vector<bool> in_table_{false};  // for each open bracket
  tok::TokenKind previous_ = tok::semi;
  bool has_refused_ = false;
};

}  // namespace

std::error_code objection_to_reading(const fs::path& root, const fs::path& path) {
  static const Objections kObjections;
  std::error_code absent;
  const fs::path file = fs::canonical(root / path, absent);
  if (absent || fs::is_directory(file, absent)) return {};
  if (!fs::is_regular_file(file, absent)) return {kNoPlainFile, kObjections};
  if (fs::file_size(file, absent) > kLargestFile) return {kTooLarge, kObjections};
  return lies_in(root, file) || looks_like_header(file) ? std::error_code() : std::error_code(kNoHeader, kObjections);
}

bool is_about_a_limit(std::string_view error) { return error.ends_with("the limit"); }

void guard_against_excess(clang::Preprocessor& preprocessor, const Deadline& deadline,
                          std::function<void(const clang::Token&)> see) {
  auto guard = std::make_unique<Guard>(preprocessor, deadline);
  // The token is the parser's own, though Clang hands it over as const.
  preprocessor.setTokenWatcher([watcher = guard.get(), see = std::move(see)](const clang::Token& token) {
    watcher->see(const_cast<clang::Token&>(token));
    if (see) see(token);
  });
  preprocessor.addPPCallbacks(std::move(guard));
}

}  // namespace equiv::probe
