#include "probe/tree/gitmodules.h"

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "probe/build/shell.h"

namespace equiv::probe {

std::map<std::string, std::string> submodule_names(std::string_view gitmodules) {
  // Git quotes a name, and a path with # or ; in it, as a shell does.
  const auto unquoted = [](llvm::StringRef text) {
    const std::vector<std::string> words = shell_words(text);
    return text.starts_with("\"") && !words.empty() ? words.front()
                                                    : text.substr(0, text.find_first_of("#;")).trim().str();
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
