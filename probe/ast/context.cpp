#include "probe/ast/context.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "core/system/files.h"
#include "core/system/memo.h"

namespace equiv::probe {

std::string path_of(const clang::SourceManager& sources, clang::FileID file) {
  const auto entry = sources.getFileEntryRefForID(file);
  return entry ? fs::path(entry->getName().str()).lexically_normal().string() : "";
}

bool Context::is_in_project(const clang::Decl& declaration) const {
  const std::string file = file_of(declaration.getLocation());
  return !file.empty() &&
         !(file.starts_with('/') && ast.getSourceManager().isInSystemHeader(declaration.getLocation()));
}

std::string Context::file_of(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast.getSourceManager();
  if (location.isInvalid()) return "";
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
  return memoised(paths, file.getHashValue(), [&] { return path_of(sources, file); });
}

std::uint32_t Context::line_of(clang::SourceLocation location) const {
  return ast.getSourceManager().getExpansionLineNumber(location);
}

}  // namespace equiv::probe
