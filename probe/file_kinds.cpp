#include "probe/file_kinds.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kCxxSources = ".cc .cpp .cxx .c++ .cp .C .CC .CPP .CXX";
constexpr std::string_view kCxxHeaders = ".hh .hpp .hxx .h++ .hp .H .HPP .ipp .tpp .tcc .txx";
constexpr std::string_view kForeign = ".s .S .asm .y .yy .l .rl .re .cu .cuh .cppm .ixx .m .mm";
constexpr std::string_view kBuildFiles =
    "CMakeLists.txt Makefile makefile GNUmakefile Makefile.am configure configure.ac meson.build meson_options.txt "
    "meson.options compile_commands.json BUILD BUILD.bazel";
constexpr std::string_view kDocumentation =
    ".md .markdown .rst .adoc .html .css .pdf .png .jpg .gif .svg .dox .1 .3 .yml .yaml";
constexpr std::string_view kDocumentNames =
    "readme license licence copying notice authors contributors changelog changes change news todo faq";
constexpr std::string_view kTestFolders = "test tests testing testsuite unittest unittests";
constexpr std::string_view kAsideFolders =
    "vendor vendored third_party third-party thirdparty 3rdparty external extern deps _deps subprojects contrib "
    "example examples sample samples demo demos bench benchmark benchmarks fuzz fuzzer fuzzers fuzzing doc docs";
constexpr std::string_view kTestSuffixes = "test tests unittest unittests bench benchmark fuzz fuzzer example";

// `list` is words with a space between each two. This runs for every file of a tree, so it does not split them.
bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace

FileKind kind_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c" || is_among(extension, kCxxSources)) return FileKind::Source;
  if (is_among(extension, ".h .inl .inc") || is_among(extension, kCxxHeaders)) return FileKind::Header;
  if (is_among(extension, kForeign)) return FileKind::Foreign;
  // A template from which the build makes a header or a makefile.
  if (is_among(extension, ".in .cmakein .meson")) {
    return kind_of(path.stem()) == FileKind::Other || path.stem().extension() == ".cmake" ? FileKind::Other
                                                                                          : FileKind::Build;
  }
  const bool builds = is_among(extension, ".cmake .mk") || is_among(path.filename().string(), kBuildFiles);
  return builds ? FileKind::Build : FileKind::Other;
}

bool is_documentation(const fs::path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  const bool is_hidden = path.string().starts_with(".git") || path.filename().string().starts_with(".clang");
  return kind_of(path) == FileKind::Other && (is_hidden || is_among(path.extension().string(), kDocumentation) ||
                                              (!words.empty() && is_among(words.front(), kDocumentNames)));
}

bool is_public_header(const fs::path& path) {
  const auto is_telling = [](const std::string& word) {
    return is_among(word, "internal private priv detail details impl");
  };
  return kind_of(path) == FileKind::Header && std::ranges::none_of(words_of(path.string()), is_telling);
}

std::optional<Language> language_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c") return Language::C;
  if (is_among(extension, kCxxSources) || is_among(extension, kCxxHeaders)) return Language::Cxx;
  return std::nullopt;
}

Owner owner_of_folder(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (is_among(name, kTestFolders)) return Owner::Test;
  return is_among(name, kAsideFolders) ? Owner::Aside : Owner::Library;
}

bool is_named_as_test(const fs::path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  return !words.empty() && (words.front() == "test" || is_among(words.back(), kTestSuffixes));
}

}  // namespace equiv::probe
