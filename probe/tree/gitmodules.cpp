#include "probe/tree/gitmodules.h"

#include <iomanip>
#include <sstream>

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"

namespace equiv::probe {

std::map<std::string, std::string> submodule_names(std::string_view gitmodules) {
  // Git quotes a name, and a path with # or ; in it.
  const auto unquoted = [](llvm::StringRef text) {
    std::string word = text.substr(0, text.find_first_of("#;")).trim().str();
    if (text.starts_with("\"")) std::istringstream(text.str()) >> std::quoted(word);
    return word;
  };
  std::map<std::string, std::string> names;
  std::string name;
  for (const llvm::StringRef line : split(gitmodules, '\n')) {
    const auto [key, value] = line.trim().split('=');
    if (key.starts_with("[")) name = unquoted(line.substr(line.find('"')).rsplit(']').first);
    if (key.trim().equals_insensitive("path")) names[unquoted(value.trim())] = name;
  }
  return names;
}

}  // namespace equiv::probe
