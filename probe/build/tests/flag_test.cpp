#include <fmt/format.h>
#include <gmock/gmock.h>

#include "probe/build/compiler_call.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/shell.h"

namespace equiv::probe {
namespace {

std::string joined(const auto& words) { return fmt::to_string(fmt::join(words, " ")); }

struct Sorting {
  std::string words;
  std::string kept;
  std::string dropped;
  std::string unkept;
  Language language = Language::C;
};

void expect_sorted(const std::vector<Sorting>& cases) {
  for (const Sorting& each : cases) {
    const SortedFlags sorted = sort_flags(shell_words(each.words), each.language);
    EXPECT_EQ(joined(sorted.kept), each.kept) << each.words;
    EXPECT_EQ(joined(sorted.dropped), each.dropped) << each.words;
    EXPECT_EQ(joined(sorted.unkept), each.unkept) << each.words;
  }
}

TEST(Flags, ThatChangeMeaningAreKeptInOneSpelling) {
  const std::string same =
      "-O2 -Ofast -pthread -funsigned-char -fwrapv -fshort-enums -ffast-math -fcommon -fno-exceptions -fno-builtin-abs "
      "-fno-strict-aliasing -fpack-struct=2 -march=native -ansi";
  expect_sorted({
      {.words = same, .kept = same},
      {.words = "-D A=1 -UB -Iinc -isystemsys -include pre.h --std=c99",
       .kept = "-DA=1 -UB -I inc -isystem sys -include pre.h -std=c99"},
      {.words = "-Wp,-DX=2,-UY -Xpreprocessor -DZ --define-macro W", .kept = "-DX=2 -UY -DZ -DW"},
      {.words = "-fconstexpr-ops-limit=99", .kept = "-fconstexpr-steps=99", .language = Language::Cxx},
      {.words = "-Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h", .kept = "-include p.h"},
      {.words = "-pthread -DA -UA -DA -pthread", .kept = "-UA -DA -pthread"},
      {.words = "-I@flags", .kept = "-I ./@flags"},
  });
}

TEST(Flags, ThatCannotChangeMeaningLeaveNoTrace) {
  expect_sorted({
      {.words = "-Wall -Werror -Wlogical-op -Wno-error=x -w -pedantic -pedantic-errors -g3 -ggdb -gsplit-dwarf -pipe"},
      {.words =
           "-c -o a.o a.c -MD -MF a.d -MT a.o -MJ a.json -fPIC -flto=auto -fvisibility=hidden -m64 -mtune=generic"},
      {.words = "-fsanitize=address --coverage -fprofile-use=x -fdiagnostics-color=always -fstack-protector-strong"},
      {.words = "-lm -L/x -Wl,-z,now -Xlinker -x -shared -static -rdynamic -pie -Wa,--noexecstack --param a=1"},
      {.words = "-save-temps -ftime-trace -fmodules-cache-path=x -fsave-optimization-record -fstack-usage -Wp,-MD,a.d"},
      {.words = "-std=c++17 -fno-rtti -fchar8_t"},
      {.words = "-std=gnu11 -fgnu89-inline", .language = Language::Cxx},
  });
}

TEST(Flags, ThatOnlyGccKnowsAreDroppedAndListed) {
  expect_sorted({{.words = "-fconserve-stack -fgcse -fno-tree-loop-distribute-patterns -fwrapv",
                  .kept = "-fwrapv",
                  .dropped = "-fconserve-stack -fgcse -fno-tree-loop-distribute-patterns"}});
}

TEST(Flags, ThatClangCannotOrMustNotHonourAreUnkept) {
  std::vector<Sorting> cases;
  for (const char* words : {"-fsingle-precision-constant",
                            "-funsigned-bitfields",
                            "-fsso-struct=big-endian",
                            "-fexec-charset=IBM1047",
                            "-mfpmath=387",
                            "-fcx-fortran-rules",
                            "-fplan9-extensions",
                            "-m32",
                            "--target=arm-none-eabi",
                            "-mthumb",
                            "-mcpu=cortex-m4",
                            "-march=no-such-cpu",
                            "-std=c42",
                            "--sysroot=/x",
                            "-fplugin=x.so",
                            "-fpass-plugin=x.so",
                            "-fplugin-arg-x-y",
                            "-Xclang -load -Xclang x.so",
                            "-mllvm -x",
                            "-Bfolder",
                            "--config x.cfg",
                            "-specs=x",
                            "-ivfsoverlay x",
                            "-fmodules",
                            "@more",
                            "-I"}) {
    cases.push_back({.words = words, .unkept = words});
  }
  cases.push_back({.words = "-Wp,-fplugin=x.so", .unkept = "-fplugin=x.so"});
  cases.push_back({.words = "-fwrapv -ffp-contract=no -DA", .kept = "-fwrapv -DA", .unkept = "-ffp-contract=no"});
  expect_sorted(cases);
}

TEST(Compiler, ForAnotherMachineIsKnownByItsName) {
  for (const char* name : {"arm-none-eabi-gcc", "/opt/bin/avr-g++", "x86_64-w64-mingw32-gcc-12", "emcc", "cl.exe",
                           "xtensa-esp32-elf-gcc"}) {
    EXPECT_TRUE(is_foreign_compiler(name)) << name;
  }
  for (const char* name : {"cc", "gcc-12", "/usr/bin/clang++-19", "musl-gcc", "my-own-compiler"})
    EXPECT_FALSE(is_foreign_compiler(name)) << name;
}

TEST(Shell, GivesTheSimpleCommandsOfALine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(cc -DA=\"x\" '-DB="y z"' "-DC=\"\n\"" '')", R"(/r:cc|-DA="x"|-DB="y z"|-DC="\n"|)"},
      {"cc -c \\\n  a.c > log 2>&1 # b.c", "/r:cc|-c|a.c"},
      {"(cd a && x); cd b; y || z", "/r/a:x /r/b:y /r/b:z"},
      {"for f in a b; do if t; then cc ${f}.c $g; fi; done", "/r:t /r:cc|a.c|$g /r:t /r:cc|b.c|$g"},
      {"F='-a -b'; cc $F \"$F\" `q` \"$(q)\"", "/r:cc|-a|-b|-a -b|1|2|1 2"},
      {"echo it's `", "/r:echo|its `"},
  };
  for (const auto& [line, expected] : cases) {
    std::vector<std::string> commands;
    for (const ShellCommand& command : shell_commands(line, "/r", [](auto&, auto&) { return "1 2\n"; }))
      commands.push_back(fmt::format("{}:{}", command.directory.string(), fmt::join(command.words, "|")));
    EXPECT_EQ(joined(commands), expected);
  }
}

}  // namespace
}  // namespace equiv::probe
