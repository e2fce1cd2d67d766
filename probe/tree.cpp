#include "probe/tree.h"

#include <algorithm>

#include "core/model/text.h"
#include "core/system/digest.h"

namespace equiv::probe {
namespace {

bool is_among(std::string_view word, std::string_view list) { return std::ranges::count(split(list, ' '), word) > 0; }

constexpr std::string_view kCxxSources = ".cc .cpp .cxx .c++ .cp .C .CPP";
constexpr std::string_view kCxxHeaders = ".hh .hpp .hxx .h++ .H .ipp .tpp .tcc .txx";
constexpr std::string_view kTestFolders = "test tests testing testsuite unittest unittests";
constexpr std::string_view kAsideFolders =
    "vendor vendored third_party third-party thirdparty 3rdparty external extern deps contrib example examples sample "
    "samples demo demos bench benchmark benchmarks fuzz fuzzer fuzzers fuzzing doc docs";
constexpr std::string_view kSignsOfTest =
    "main LLVMFuzzerTestOneInput BENCHMARK RUN_TEST START_TEST TEST TEST_CASE TEST_F TEST_P";
constexpr std::string_view kTestSuffixes = "test tests unittest unittests bench benchmark fuzz fuzzer example";

bool is_named_as_test(const fs::path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  return !words.empty() && (words.front() == "test" || is_among(words.back(), kTestSuffixes));
}

// hit_test.c and test_bit.c may well be the library's own.
bool reads_as_test(std::string_view text) {
  return std::ranges::any_of(split(kSignsOfTest, ' '), [&](std::string_view sign) { return mentions(text, sign); });
}

}  // namespace

bool is_public_header(const fs::path& path) {
  const auto is_telling = [](const std::string& word) {
    return is_among(word, "internal private priv detail details impl");
  };
  return kind_of(path) == FileKind::Header && std::ranges::none_of(words_of(path.string()), is_telling);
}

FileKind kind_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c" || is_among(extension, kCxxSources)) return FileKind::Source;
  if (is_among(extension, ".h .inl .inc") || is_among(extension, kCxxHeaders)) return FileKind::Header;
  if (is_among(extension, ".s .S .asm .y .yy .l .rl .re .cu .cuh .cppm .ixx .m .mm")) return FileKind::Foreign;
  // A template from which the build makes a header or a makefile.
  if (extension == ".in" || extension == ".cmakein") {
    return kind_of(path.stem()) == FileKind::Other || path.stem().extension() == ".cmake" ? FileKind::Other
                                                                                          : FileKind::Build;
  }
  const bool builds = is_among(extension, ".cmake .mk") ||
                      is_among(path.filename().string(),
                               "CMakeLists.txt Makefile makefile GNUmakefile Makefile.am configure configure.ac "
                               "meson.build meson_options.txt meson.options compile_commands.json BUILD BUILD.bazel");
  return builds ? FileKind::Build : FileKind::Other;
}

std::optional<Language> language_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c") return Language::C;
  if (is_among(extension, kCxxSources) || is_among(extension, kCxxHeaders)) return Language::Cxx;
  return std::nullopt;
}

Tree::Tree(const fs::path& place)
    : is_single_file_(!fs::is_directory(place)),
      root_(fs::canonical(is_single_file_ ? fs::absolute(place).parent_path() : place)) {
  if (is_single_file_) {
    files_.insert(place.filename());
    return;
  }
  for (auto entry = fs::recursive_directory_iterator(root_); entry != fs::end(entry); ++entry) {
    std::error_code unreadable;
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    if (entry->is_regular_file(unreadable)) files_.insert(entry->path().lexically_relative(root_));
  }
}

Owner Tree::owner_of(const fs::path& path) const {
  if (is_single_file_) return Owner::Library;
  return owners_.get(path, [&] {
    bool is_aside = is_named_as_test(path) && is_code(path) && reads_as_test(text(path));
    for (const fs::path& part : path.parent_path()) {
      std::string folder = part;
      std::ranges::transform(folder, folder.begin(), [](unsigned char c) { return std::tolower(c); });
      if (is_among(folder, kTestFolders)) return Owner::Test;
      is_aside |= is_among(folder, kAsideFolders);
    }
    return is_aside ? Owner::Aside : Owner::Library;
  });
}

const std::string& Tree::digest(const std::string& path) const {
  return digests_.get(path, [&] {
    const std::optional<std::string> bytes = read_file(root_ / path);
    return bytes ? digest_of(*bytes) : std::string();
  });
}

}  // namespace equiv::probe
