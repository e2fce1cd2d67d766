// Clang passes over some of GCC's pragmas and attributes, and so compiles code that GCC would not:
//
//   #pragma GCC optimize ("Ofast")
//   int is_missing(double x) { return isnan(x); }    always 0 under GCC
//
// This reads them from the preprocessor, and says which bear on a function. Those that only tune or warn are left out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/StringMap.h>

#include "probe/ast/other_readings.h"

namespace llvm {
class Function;
}

namespace equiv::probe {

class GccSettings : public clang::PPCallbacks {
 public:
  // The preprocessor owns the result, which must be shown each token that the parser gets.
  static GccSettings& watch(clang::Preprocessor& preprocessor);
  explicit GccSettings(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void see(const clang::Token& token);
  void see_pragma(const std::string& name, const std::string& arguments, clang::SourceLocation place);

  // `code` is the function's IR, which gets the result: see core/ir/unspecified.h.
  void note(const clang::FunctionDecl& function, llvm::Function& code) const;

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override;
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override;

 private:
  struct Setting {
    std::string name;
    std::string arguments;
    clang::SourceRange range;  // it holds for the functions that are declared in it or around it; it may have no end
  };

  void add_to_declaration(Setting setting);
  bool is_ignored_attribute(const clang::Token& token) const;
  bool covers(const Setting& setting, const clang::FunctionDecl& function) const;

  clang::Preprocessor& preprocessor_;
  std::vector<Setting> settings_;
  std::vector<std::size_t> in_force_;        // the positions of the pragmas that have not ended
  std::vector<std::size_t> pushed_;          // how many were in force at each push_options
  std::vector<std::size_t> in_declaration_;  // the positions of the attributes of the declaration that is being read
  llvm::StringMap<Setting> macros_;          // as another branch of an #if defines them
  clang::SourceLocation declaration_start_;
  clang::tok::TokenKind previous_ = clang::tok::semi;
  int attribute_depth_ = -1;  // in brackets, within a list of attributes
  bool reads_arguments_ = false;
  mutable std::optional<OtherReadings> other_readings_;  // found once the unit has been read
};

// The returns at which GCC and Clang differ on eliding a copy, and GCC then runs a constructor or destructor of the
// project's.
std::size_t count_disputed_copies(const clang::FunctionDecl& function);

// The initialiser lists after which GCC may leave bytes unset that the code can read.
std::size_t count_partial_initialisers(const clang::FunctionDecl& function);

// Whether it constructs an object in memory of its own choosing, and the constructor may leave a field as it was.
bool builds_over_old_bytes(const clang::FunctionDecl& function);

}  // namespace equiv::probe
