#include "probe/build/path_mapper.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

namespace equiv::probe {
namespace {

bool is_in_name(char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == '-'; }

}  // namespace

fs::path resolve(const fs::path& directory, const fs::path& path) {
  // This runs for each word of each command, and nearly all need no tidying.
  fs::path joined = directory / path;
  const std::string& text = joined.native();
  if (text.starts_with('/') && !text.ends_with('/') && text.find("/.") == std::string::npos &&
      text.find("//") == std::string::npos)
    return joined;
  const fs::path normal = joined.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

std::string forwarding_header(const fs::path& from, const fs::path& to) {
  return "#include \"" + ("/" / to).lexically_relative(("/" / from).parent_path()).string() + "\"\n";
}

void PathMapper::add(const fs::path& folder, std::string_view name) { folders_.emplace(resolve(folder, ""), name); }

std::optional<std::string> PathMapper::in_tree(const fs::path& path) const {
  for (const auto& [folder, name] : folders_) {
    llvm::StringRef rest = path.native();
    if (rest == folder) return name;
    if (rest.consume_front(folder) && (folder == "/" || rest.consume_front("/")))
      return name == "." ? rest.str() : name + '/' + rest.str();
  }
  return std::nullopt;
}

std::string PathMapper::scrub(std::string text) const {
  for (const auto& [folder, name] : folders_) {
    if (folder == "/") continue;
    for (std::size_t at = 0; (at = text.find(folder, at)) != std::string::npos; ++at) {
      // A root named /src is not the one in "/usr/src" or "/srcs", but it is in "-I/src".
      const bool starts = at == 0 || !is_in_name(text[at - 1]) || (at >= 2 && text[at - 2] == '-');
      if (starts && !is_in_name(text[at + folder.size()])) text.replace(at, folder.size(), name);
    }
  }
  return text;
}

std::string PathMapper::scrub_file(const fs::path& path, const std::string& text) const {
  std::string result;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const llvm::StringRef line = rest.take_front(std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest = rest.drop_front(line.size());
    std::optional<std::string> header;
    if (llvm::StringRef words = line.ltrim(); words.consume_front("#") && words.ltrim().starts_with("include")) {
      const llvm::StringRef name = words.substr(words.find_first_of("\"<")).substr(1);
      header = in_tree(resolve("", name.take_front(name.find_first_of("\">")).str()));
    }
    result += header ? forwarding_header(path, *header) : scrub(line.str());
  }
  return result;
}

}  // namespace equiv::probe
