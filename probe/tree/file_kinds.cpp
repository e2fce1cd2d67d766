#include "probe/tree/file_kinds.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kCxxSources = ".cc .cpp .cxx .c++ .cp .C .CC .CPP .CXX";
constexpr std::string_view kCxxHeaders = ".hh .hpp .hxx .h++ .hp .H .HPP .ipp .tpp .tcc .txx";
constexpr std::string_view kForeign =
    ".s .sx .asm .nasm .yasm .y .yy .ypp .yxx .l .lex .lpp .lxx .rl .re .gperf .proto .fbs .capnp .cu .cuh .hip .cl "
    ".ispc .cppm .ccm .cxxm .ixx .mpp .ino .m .mm .f .for .f77 .f90 .f95 .f03 .rs .zig .ld .lds";
constexpr std::string_view kBuildFiles =
    "CMakeLists.txt Makefile makefile GNUmakefile configure meson.build meson_options.txt "
    "meson.options compile_commands.json compile_flags.txt CMakePresets.json BUILD BUILD.bazel "
    "BUILD.gn Android.bp Kbuild SConstruct SConscript xmake.lua premake5.lua";
constexpr std::string_view kDocumentation = ".md .markdown .rst .adoc .pdf .dox .1 .3";
constexpr std::string_view kDocumentNames =
    "readme license licence copying notice authors contributors changelog changes change news todo faq";
constexpr std::string_view kVendorFolders =
    "vendor vendored third_party third-party thirdparty 3rdparty external extern deps _deps subprojects contrib";

// All the names that suggest tests, examples and the like. Each counts in the name of a target or an option. For the
// code that a build compiles, its targets outrank them: see gate/builds/owners.h.
struct AuxiliaryNames {
  std::string_view words;
  Owner of_folder = Owner::Library;
  bool marks_file = false;  // as the last word of its name
};
constexpr std::array kAuxiliaryNames{
    AuxiliaryNames{"tests unittests", Owner::Test, true},
    AuxiliaryNames{"test testing testsuite unittest", Owner::Test},
    AuxiliaryNames{"bench benchmark example fuzz fuzzer", Owner::Aside, true},
    AuxiliaryNames{"benchmarks demo demos doc docs examples fuzzers fuzzing sample samples", Owner::Aside},
    AuxiliaryNames{
        "benchmark* catch cmocka doctest documentation doxygen fuzzer* gmock googlebenchmark googletest gtest "
        "selftest* tester unittest*"},
};

AuxiliaryNames meaning_of(std::string_view word) {
  const auto* found =
      std::ranges::find_if(kAuxiliaryNames, [&](const AuxiliaryNames& names) { return is_listed(word, names.words); });
  return found != kAuxiliaryNames.end() ? *found : AuxiliaryNames();
}

std::string lowered(llvm::StringRef name) { return name.lower(); }

bool is_named_as_document(const fs::path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  return !words.empty() && is_listed(words.front(), kDocumentNames);
}

}  // namespace

FileKind kind_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c" || is_listed(extension, kCxxSources)) return FileKind::Source;
  if (is_listed(extension, ".h .inl .inc") || is_listed(extension, kCxxHeaders)) return FileKind::Header;
  if (is_listed(lowered(extension), kForeign)) return FileKind::Foreign;
  // A template from which the build makes a header or a makefile.
  if (is_listed(extension, ".in .cmakein .meson")) {
    return kind_of(path.stem()) == FileKind::Other || path.stem().extension() == ".cmake" ? FileKind::Other
                                                                                          : FileKind::Build;
  }
  const bool builds = is_listed(extension, ".ac .am .m4 .cmake .mk .bzl .gyp .gypi") ||
                      is_listed(path.filename().string(), kBuildFiles);
  if (builds) return FileKind::Build;
  // Such as include/Eigen/Core.
  const bool is_bare_header = extension.empty() && !is_named_as_document(path) &&
                              !path.filename().string().starts_with('.') &&
                              std::ranges::count(path.parent_path(), "include") > 0;
  return is_bare_header ? FileKind::Header : FileKind::Other;
}

bool is_documentation(const fs::path& path) {
  const bool is_hidden = path.string().starts_with(".git") || path.filename().string().starts_with(".clang");
  return kind_of(path) == FileKind::Other &&
         (is_hidden || is_listed(path.extension().string(), kDocumentation) || is_named_as_document(path));
}

bool is_public_header(const fs::path& path) {
  const auto is_telling = [](const std::string& word) {
    return is_listed(word, "internal private priv detail details impl");
  };
  return kind_of(path) == FileKind::Header && std::ranges::none_of(words_of(path.string()), is_telling);
}

std::optional<Language> language_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension == ".c") return Language::C;
  if (is_listed(extension, kCxxSources) || is_listed(extension, kCxxHeaders)) return Language::Cxx;
  return std::nullopt;
}

Owner owner_of_folder(const std::string& name) {
  const std::vector<std::string> words = words_of(name);
  if (!words.empty() && is_listed(words.back(), "test tests")) return Owner::Test;
  return is_vendor_folder(name) ? Owner::Aside : meaning_of(lowered(name)).of_folder;
}

bool is_vendor_folder(const std::string& name) { return is_listed(lowered(name), kVendorFolders); }

bool is_named_as_test(const fs::path& path) {
  const std::vector<std::string> words = words_of(path.stem().string());
  return !words.empty() &&
         (words.front().starts_with("test") || words.back().ends_with("test") || meaning_of(words.back()).marks_file);
}

bool sounds_auxiliary(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) { return !meaning_of(word).words.empty(); });
}

}  // namespace equiv::probe
