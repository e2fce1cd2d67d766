// What the readers of one syntax tree share.
#pragma once

#include <map>
#include <string>

#include "probe/unit/unit_index.h"

namespace clang {
class ASTContext;
class CallExpr;
class CodeGenerator;
class CXXMethodDecl;
class CXXRecordDecl;
class Decl;
class DeclaratorDecl;
class Expr;
class FieldDecl;
class FileEntry;
class FileID;
class FunctionDecl;
class NamedDecl;
class ParmVarDecl;
class PPCallbacks;
class Preprocessor;
class QualType;
class RecordDecl;
class Sema;
class SourceLocation;
class SourceManager;
class SourceRange;
class Stmt;
class TagDecl;
class Token;
class ValueDecl;
class VarDecl;
}  // namespace clang

namespace equiv::probe {

// Relative to the root, or absolute; empty if it is no file.
std::string path_of(const clang::SourceManager& sources, clang::FileID file);

struct Context {
  clang::ASTContext& ast;
  clang::Sema& sema;
  clang::CodeGenerator& generator;
  UnitIndex& index;
  // Both by Clang's number for each file.
  mutable std::map<unsigned, std::string> paths;
  mutable std::map<unsigned, bool> tests_ndebug;

  // Outside the system's headers.
  bool is_in_project(const clang::Decl& declaration) const;
  // Both are those of the macro's use, for a location inside a macro.
  std::string file_of(clang::SourceLocation location) const;
  std::uint32_t line_of(clang::SourceLocation location) const;
  // The linker's name for a function or a variable.
  std::string symbol_of(const clang::DeclaratorDecl& declaration) const;
};

}  // namespace equiv::probe
