#include "probe/build/compiler_call.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/TargetParser/Triple.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/names.h"
#include "probe/build/path_mapper.h"

namespace equiv::probe {
namespace {

constexpr int kMostResponseFiles = 64;  // which also ends a cycle

bool is_launcher(const fs::path& word) {
  return is_listed(word.filename().native(),
                   "bash buildcache ccache command dash distcc env exec glibtool icecc libtool nice sccache sh "
                   "slibtool time");
}

// From the compiler on. What stands between a launcher and it are the launcher's options and variables.
Flags without_launchers(const Flags& words) {
  auto word = words.begin();
  for (; word != words.end(); ++word) {
    if (*word == "--tag" && word + 1 != words.end()) {
      ++word;
    } else if (!is_launcher(*word) && !word->starts_with('-') && word->find('=') == std::string::npos) {
      break;
    }
  }
  return {word, words.end()};
}

void expand_response_files(Flags& words, const fs::path& directory, const ReadFile& read) {
  int count = 0;
  for (auto word = words.begin(); word != words.end();) {
    const bool may_expand = word->starts_with('@') && ++count <= kMostResponseFiles;
    if (const auto text = may_expand ? read(resolve(directory, word->substr(1))) : std::nullopt) {
      llvm::StringRef content = *text;
      content.consume_front("\xEF\xBB\xBF");
      const Flags more = shell_words(content);
      word = words.insert(words.erase(word), more.begin(), more.end());
    } else {
      ++word;
    }
  }
}

// Such as "arm-none-eabi-gcc" for /opt/bin/arm-none-eabi-gcc-12.2.
llvm::StringRef plain_name(const fs::path& program) {
  llvm::StringRef name = program.native();
  name = name.substr(name.find_last_of("/\\") + 1);
  name.consume_back(".exe");
  return name.rtrim("0123456789.-");
}

}  // namespace

CompilerCall parse_call(const ShellCommand& command, const ReadFile& read) {
  CompilerCall call{.directory = command.directory, .links = true};
  Flags words = without_launchers(command.words);
  if (words.empty()) return call;
  call.compiler = words.front();
  words.erase(words.begin());
  expand_response_files(words, call.directory, read);

  const bool is_cxx_driver =
      plain_name(call.compiler).ends_with("++") || is_listed(plain_name(call.compiler), "icpc icpx");
  std::string stated_language = "none";
  bool compiles = true;
  for (const Flags& option : group_options(words)) {
    const std::string& word = option.front();
    const auto value = [&] { return option.size() > 1 ? option.back() : word.substr(2); };
    // CMake writes such a file only while it builds, and puts nothing in it but the places of modules.
    if (word.starts_with('@') && word.ends_with(".modmap")) continue;
    if (word.starts_with('@') || word.starts_with('$')) {
      call.unkept.push_back(word);  // flags that cannot be seen
    } else if (!word.starts_with('-')) {
      const fs::path file = resolve(call.directory, word);
      std::optional<Language> language = source_language(file);
      if (language && is_cxx_driver) language = Language::Cxx;
      if (stated_language != "none" && !is_listed(file.extension().native(), ".o .a .so")) {
        language = stated_language == "c" ? Language::C : Language::Cxx;
        if (!is_listed(stated_language, "c c++")) continue;
      }
      if (language) {
        call.sources.push_back({file, *language});
      } else {
        call.libraries.push_back(file);
      }
    } else if (word.starts_with("-x")) {
      stated_language = value();
    } else if (word.starts_with("-o")) {
      call.output = resolve(call.directory, value());
    } else if (word.starts_with("-l")) {
      call.libraries.push_back("-l" + value());
    } else if (word.starts_with("-L")) {
      call.libraries.push_back("-L" + resolve(call.directory, value()).string());
    } else if (word == "-c" || word == "-S") {
      call.links = false;
    } else if (is_listed(word, "-E -M -MM -fsyntax-only")) {
      compiles = false;
    } else if (!is_listed(word, "-MF* -MT* -MQ* -MJ* -Wp,-MD,* -Wp,-MMD,* -frandom-seed=* --")) {
      append(call.flags, option);
    }
  }
  if (!compiles) call.sources.clear();
  return call;
}

bool is_known_compiler(const fs::path& program) {
  const llvm::StringRef name = plain_name(program);
  return is_listed(name.substr(name.rfind('-') + 1), "cc c++ gcc g++ clang clang++ icc icpc icx icpx tcc mpicc mpicxx");
}

bool is_foreign_compiler(const fs::path& program) {
  const llvm::StringRef name = plain_name(program);
  if (is_listed(name, "armcc armclang cl clang-cl em++ emcc iccarm mingw* nvcc sdcc xc xc8-* xc16-* xc32-*"))
    return true;
  if (!name.contains('-')) return false;
  // One word before the name is a target only if it is a processor's, as in avr-gcc but not musl-gcc.
  const llvm::Triple prefix(llvm::Triple::normalize(name.rsplit('-').first));
  const bool names_target =
      prefix.getArch() != llvm::Triple::UnknownArch || name.contains("-elf-") || name.contains("-linux-");
  return names_target && !is_native_target(prefix.str());
}

}  // namespace equiv::probe
