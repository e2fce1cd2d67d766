#include "probe/build/reader.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/system/digest.h"

namespace equiv::probe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::ThrowsMessage;
using enum BuildSystem;

using Files = std::map<std::string, std::string>;

Snapshot snapshot_with(const Files& files) {
  Snapshot snapshot{.read = [files](const std::string& path) { return files.at(path); }};
  for (const auto& [path, bytes] : files) snapshot.entries[path].id = digest_of(bytes);
  return snapshot;
}

Build read(BuildSystem system, const Files& files, const BuildRequest& request = {}) {
  const ScratchFolder cache;
  return BuildReader(Cache(cache.path())).read(system, snapshot_with(files), request);
}

// Such as "a.c as C++: -DX unkept -m32".
std::vector<std::string> lines_of(const Build& build) {
  std::vector<std::string> lines;
  for (const Compilation& each : build.compilations) {
    std::string& line = lines.emplace_back(each.source + (each.language == Language::Cxx ? " as C++:" : ":"));
    for (const std::string& flag : each.flags) line += ' ' + flag;
    for (const std::string& flag : each.unkept) line += " unkept " + flag;
  }
  return lines;
}

std::string project(const std::string& lines, std::string_view languages = "C") {
  return fmt::format("cmake_minimum_required(VERSION 3.16)\nproject(p {})\n{}\n", languages, lines);
}

void write_all(const fs::path& folder, const Files& files) {
  for (const auto& [path, bytes] : files) write_file(folder / path, bytes);
}

TEST(BuildSystems, AreFoundByTheirFilesInOrder) {
  const auto found = [](const Files& files) { return build_systems_of(snapshot_with(files), {}); };
  EXPECT_THAT(
      found({{"Makefile", ""}, {"meson.build", ""}, {"CMakeLists.txt", ""}, {"build/compile_commands.json", ""}}),
      ElementsAre(CompileCommands, CMake, Meson, Make));
  EXPECT_THAT(found({{"build/cmake/CMakeLists.txt", ""}}), ElementsAre(CMake));
  EXPECT_THAT(found({{"GNUmakefile", ""}, {"src/CMakeLists.txt", ""}}), ElementsAre(Make));
  EXPECT_THAT(found({{"tests/Makefile", ""}, {"tests/compile_commands.json", ""}}), IsEmpty());
}

TEST(CompileCommands, MadeElsewhereMeanThisVersionsFiles) {
  const Build build = read(CompileCommands, {{"compile_commands.json",
                                              "\xEF\xBB\xBF"
                                              R"([
    {"directory": "/old/place/build", "file": "../src/a.c",
     "command": "env X=1 ccache gcc -I../inc -I/usr/include/x -DDIR=\\\"/old/place/data\\\" @../more.rsp -c ../src/a.c"},
    {"directory": "/old/place", "file": "/old/place/b.c", "arguments": ["g++", "-DS=\"a b\"", "-c", "b.c"]},
    {"directory": "/old/place", "file": "b.c", "command": "cc -DTEST_MAIN -c b.c -o tests/b.o"},
    {"directory": "/old/place", "file": "c.c",
     "command": "/bin/sh ./libtool --tag=CC --mode=compile arm-none-eabi-gcc -include inc/a.h -c c.c"},
    {"directory": "/old/place", "file": "gone.c", "command": "cc -c gone.c"}])"},
                                             {"more.rsp", "-DR=1\r\n-Wall\r\n"},
                                             {"src/a.c", ""},
                                             {"b.c", ""},
                                             {"c.c", ""},
                                             {"inc/a.h", ""}});
  EXPECT_THAT(lines_of(build), ElementsAre(R"(b.c as C++: -DS="a b")", "c.c: -include inc/a.h unkept arm-none-eabi-gcc",
                                           R"(src/a.c: -I inc -I /usr/include/x -DDIR="./data" -DR=1)"));
}

TEST(CompileCommands, InTheCheckoutLendOnlyGeneratedHeaders) {
  const ScratchFolder checkout;
  write_all(checkout.path(),
            {{"build/debug/compile_commands.json",
              R"([{"directory": ".", "file": "../../a.c", "command": "cc -I. -I../../inc -c ../../a.c"}])"},
             {"build/debug/config.h", "#define N 1\n"},
             {"build/debug/CMakeFiles/probe.h", ""},
             {"build/debug/api.h", "newer"},
             {"inc/api.h", "newer"},
             {"inc/added_later.h", ""}});
  const Build build = read(CompileCommands, {{"a.c", ""}, {"inc/api.h", "older"}}, {.checkout = checkout.path()});
  EXPECT_THAT(lines_of(build), ElementsAre("a.c: -I build/debug -I inc"));
  EXPECT_THAT(build.generated, ElementsAre(Pair("build/debug/api.h", "#include \"../../inc/api.h\"\n"),
                                           Pair("build/debug/config.h", "#define N 1\n")));
}

TEST(CompileCommands, ThatAreDamagedAreASetUpErrorThatNamesTheCause) {
  for (const auto& [text, cause] :
       Files{{"\n", "it is empty"},
             {"[]", "lists no command"},
             {"[{", "cut short"},
             {{"\xFF\xFE[\0]\0", 6}, "UTF-16"},
             {"[}]", "line 1"},
             {"{}", "not a list"},
             {R"([{"file": "a.c", "command": "cc", "note": 1}])", R"(Missing key: "directory")"},
             {R"([{"directory": ".", "file": "a.c", "arguments": [[]]}])", "Only strings"}}) {
    const Files files{{"compile_commands.json", text}, {"a.c", ""}};
    EXPECT_THAT([&] { read(CompileCommands, files); }, ThrowsMessage<SetupError>(HasSubstr(cause)));
  }
}

TEST(CompileCommands, ThatFitNoSourceAreASetUpErrorOnlyIfTheUserChoseThem) {
  const Files files{{"compile_commands.json", R"([{"directory": ".", "file": "z.c", "command": "cc"}])"}, {"a.c", ""}};
  EXPECT_THAT([&] { read(CompileCommands, files); }, ThrowsMessage<ObstacleError>(HasSubstr("none of")));
  EXPECT_THAT([&] { read(CompileCommands, files, {.compile_commands = "compile_commands.json"}); },
              ThrowsMessage<SetupError>(HasSubstr("none of")));
  EXPECT_THAT([] { read(CompileCommands, {}, {.compile_commands = "no.json"}); },
              ThrowsMessage<SetupError>(HasSubstr("no.json: there is no such file")));
}

TEST(CMake, GivesEqualBuildsWhereverAndWheneverItRuns) {
  Files files{{"CMakeLists.txt", project(R"(
      string(TIMESTAMP NOW "%Y")
      configure_file(config.h.in config.h)
      file(WRITE ${CMAKE_SOURCE_DIR}/inside.h "in")
      add_custom_command(OUTPUT late.h COMMAND echo late > late.h)
      add_library(a a.c late.h)
      target_include_directories(a PRIVATE ${CMAKE_BINARY_DIR} inc)
      target_compile_definitions(a PRIVATE DIR="${CMAKE_SOURCE_DIR}/data" N=${N})
      target_link_libraries(a PRIVATE m no_such_library)
      add_executable(tool a.c))")},
              {"config.h.in", "@NOW@ @CMAKE_BINARY_DIR@\n"},
              {"a.c", ""}};
  const Build build = read(CMake, files, {.options = {"-DN=4"}});
  EXPECT_THAT(lines_of(build), ElementsAre(R"(a.c: -DDIR="./data" -DN=4 -I .equiv-build -I inc)"));
  EXPECT_THAT(build.generated, ElementsAre(Pair(".equiv-build/config.h", "2000 .equiv-build\n"),
                                           Pair(".equiv-build/late.h", "late\n"), Pair("inside.h", "in")));
  EXPECT_THAT(build.link_flags, ElementsAre("-lm"));
  files["CMakeLists.txt"] += "target_compile_options(a PRIVATE -Wall -g)";
  EXPECT_EQ(read(CMake, files, {.options = {"-DN=4"}}), build);
}

TEST(CMake, SeesThroughUnityBuildsAndPrecompiledHeaders) {
  const Build build = read(CMake, {{"CMakeLists.txt", project(R"(
      add_library(a a.c)
      set_target_properties(a PROPERTIES UNITY_BUILD ON)
      target_precompile_headers(a PRIVATE all.h))")},
                                   {"a.c", ""},
                                   {"all.h", ""}});
  const std::string header = ".equiv-build/CMakeFiles/a.dir/cmake_pch.h";
  EXPECT_THAT(lines_of(build), ElementsAre("a.c: -include " + header));
  EXPECT_THAT(build.generated, ElementsAre(Pair(header, HasSubstr(R"(#include "../../../all.h")"))));
}

TEST(CMake, GivesWhatAHeaderOnlyLibraryHandsToItsUsers) {
  const Build build = read(CMake, {{"CMakeLists.txt", project(R"(
      add_library(h INTERFACE)
      target_include_directories(h INTERFACE $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/inc>)
      target_compile_definitions(h INTERFACE WIDE))",
                                                              "NONE")},
                                   {"inc/h.h", ""}});
  EXPECT_THAT(lines_of(build), ElementsAre(": -DWIDE -I inc", " as C++: -DWIDE -I inc"));
}

TEST(CMake, DoesWithoutTestsThatCannotBeConfigured) {
  const Build build = read(CMake, {{"CMakeLists.txt", project(R"(
      option(P_BUILD_TESTS "" ON)
      add_library(a a.c)
      if(P_BUILD_TESTS)
        add_subdirectory(absent)
      endif())")},
                                   {"a.c", ""}});
  EXPECT_THAT(lines_of(build), ElementsAre("a.c:"));
}

TEST(CMake, IsTriedEvenIfANewerOneIsAskedFor) {
  const Build build =
      read(CMake, {{"cmake/CMakeLists.txt",
                    "cmake_minimum_required(VERSION 9.1...9.5 FATAL_ERROR)\nproject(p C)\nadd_library(a ../a.c)"},
                   {"a.c", ""}});
  EXPECT_THAT(lines_of(build), ElementsAre("a.c:"));
}

TEST(CMake, ThatRemovesAHeaderMeansTheGeneratedOne) {
  const Build build = read(CMake, {{"CMakeLists.txt", project(R"(
      file(REMOVE ${CMAKE_SOURCE_DIR}/conf.h)
      file(WRITE ${CMAKE_BINARY_DIR}/conf.h "made"))",
                                                              "NONE")},
                                   {"conf.h", "stock"}});
  EXPECT_EQ(build.generated.at("conf.h"), "#include \".equiv-build/conf.h\"\n");
}

TEST(Meson, GivesTheLibrarysFlagsAndNotThoseOfItsTests) {
  const Build build = read(Meson, {{"meson.build", R"(project('p', 'c')
configure_file(output: 'config.h', configuration: {'N': 1})
m = meson.get_compiler('c').find_library('m')
static_library('a', 'a.c', c_args: '-DLIB', dependencies: m, c_pch: 'pch/all.h')
executable('a_test', 'a.c', c_args: '-DTEST_MAIN')
h_dep = declare_dependency(include_directories: include_directories('inc'), compile_args: '-DUSER')
if get_option('tests')
  dependency('no-such-framework', method: 'pkg-config')
endif)"},
                                   {"meson_options.txt", "option('tests', type: 'boolean', value: true)"},
                                   {"a.c", ""},
                                   {"pch/all.h", ""},
                                   {"inc/h.h", ""}});
  EXPECT_THAT(
      lines_of(build),
      ElementsAre(": -I inc -D_FILE_OFFSET_BITS=64 -O0 -DUSER", " as C++: -I inc -D_FILE_OFFSET_BITS=64 -O0 -DUSER",
                  "a.c: -I .equiv-build -I . -include pch/all.h -D_FILE_OFFSET_BITS=64 -O0 -DLIB"));
  EXPECT_THAT(build.generated, ElementsAre(Pair(".equiv-build/config.h", HasSubstr("#define N 1"))));
  EXPECT_THAT(build.link_flags, ElementsAre("-lm"));
}

TEST(Make, IsFollowedThroughItsRecipes) {
  struct Case {
    std::string makefile;
    std::vector<std::string> lines;
  };
  const std::vector<Case> cases = {
      {"CC = odd\nCFLAGS = -DA\nall: a.o b.o", {"a.c: -DA", "b.c: -DA"}},
      {"x:\n\t@echo cc -DNO -c a.c\n\tinstall -c a.c d\n\tg++ -DA \\\n\t  a.c b.c -o x",
       {"a.c as C++: -DA", "b.c as C++: -DA"}},
      {"x:\n\tcd sub && cc -I.. -c a.c", {"sub/a.c: -I ."}},
      {"MAKEFLAGS += --no-print-directory\nexport E = 1\nx:\n\tmake -C sub\n\tcc -c a.c",
       {"a.c:", "sub/a.c: -DE=1 -I sub"}},
      {"x:\n\tfor f in *.c; do cc `echo -DQ` -c $$f; done", {"a.c: -DQ", "b.c: -DQ"}},
      {"help:\n\t@echo hello\nall: a.o", {"a.c:"}},
      {"all: t liba.a\nt:\n\tcc -DMAIN a.c -o t\nliba.a: a.o\n\tar rcs $@ $^", {"a.c:"}},
      {"x:\n\tcc -DA -c a.c -o 1.o\n\tcc -DB -c a.c -o 2.o\n\tcc -DA -fPIC -c a.c -o 3.o", {"a.c: -DA", "a.c: -DB"}},
      {"x:\n\tcc -DY=$(shell date +%Y) -DD=$(CURDIR) -c a.c", {"a.c: -DY=2000 -DD=."}},
      {"x:\n\tcc $$UNSEEN -c a.c\n\tcc -MM b.c", {"a.c: unkept $UNSEEN"}},
      {"CFLAGS = -DA\nall: built.o", {"built.c: -DA"}},
      {"all:\n\tmkdir b && cd b && cmake ..\n\t$(MAKE) -C b", {}},
  };
  for (const Case& each : cases) {
    Files files{{"Makefile", each.makefile + '\n'},
                {"a.c", ""},
                {"b.c", ""},
                {"sub/a.c", ""},
                {"sub/Makefile", "CFLAGS = -DE=$(E) -I.\na.o:\n"}};
    if (each.makefile.ends_with("built.o")) files.insert({{"built.c", ""}, {"built.o", ""}});
    EXPECT_EQ(lines_of(read(Make, files)), each.lines) << each.makefile;
  }
}

TEST(Make, MakesMissingHeadersAndLinksOnlyTheSystemsLibraries) {
  const Build build = read(Make,
                           {{"Makefile",
                             "x: a.o\n\tar rcs libdl.a a.o\n\tcc a.o -L. -ldl -lm -lnowhere -o x\n"
                             "a.o: config.h\nconfig.h:\n\techo $(N) > $@\n"},
                            {"a.c", ""}},
                           {.options = {"N=3"}});
  EXPECT_THAT(build.generated, ElementsAre(Pair("config.h", "3\n")));
  EXPECT_THAT(build.link_flags, ElementsAre("-lm"));
}

TEST(Builds, DoWithoutAnOptionWhosePackageIsMissing) {
  const Files files{
      {"CMakeLists.txt", project(R"(
      option(KEPT "" ON)
      option(FAST "" ON)
      if(FAST)
        if(KEPT)
        endif()
        find_package(Absent REQUIRED)
      endif()
      add_library(a a.c))")},
      {"meson.build", "project('p')\ndependency('absent', method: 'pkg-config', required: get_option('fast'))"},
      {"meson_options.txt", "option('fast', type: 'feature', value: 'enabled')"},
      {"configure.ac", R"(AC_INIT([p], [1])
AC_ARG_WITH([other], [AS_HELP_STRING([--with-other], [])])
AC_ARG_WITH([absent], [AS_HELP_STRING([--with-absent], [])])
test "$with_absent" = no || AC_MSG_ERROR([libabsent was not found])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
)"},
      {"Makefile.in", "all: a.o\n"},
      {"a.c", ""}};
  EXPECT_THAT(read(CMake, files).switched_off, ElementsAre("-DFAST=OFF"));
  EXPECT_THAT(read(Meson, files).switched_off, ElementsAre("-Dfast=disabled"));
  EXPECT_THAT(read(Autotools, files).switched_off, ElementsAre("--without-absent"));
  EXPECT_THAT([&] { read(Meson, files, {.options = {"-Dfast=enabled"}}); },
              ThrowsMessage<ObstacleError>(HasSubstr("absent")));
}

TEST(Builds, GetAnEmptyFolderForAMissingSubmoduleAndNameOneThatTheyNeed) {
  Files files{{".gitmodules", "[submodule \"x\"]\n  path = deps/x\n"},
              {"Makefile", "CFLAGS = -DX=$(wildcard deps/*)\nall: a.o\n"},
              {"CMakeLists.txt", project("add_subdirectory(deps/x)", "NONE")},
              {"a.c", ""}};
  EXPECT_THAT(lines_of(read(Make, files)), ElementsAre("a.c: -DX=deps/x"));
  EXPECT_THAT([&] { read(CMake, files); },
              ThrowsMessage<ObstacleError>(HasSubstr("git submodule update --init deps/x")));
}

TEST(CompileCommands, DoWithoutAModuleMapThatIsNotMadeYet) {
  const Build build =
      read(CompileCommands, {{"a.cpp", ""}, {"compile_commands.json", R"([{"directory": ".", "file": "a.cpp",
    "command": "c++ -DA -fmodules-ts -fmodule-mapper=a.o.modmap -fdeps-format=p1689r5 @a.o.modmap -c a.cpp"}])"}});
  EXPECT_THAT(lines_of(build), ElementsAre("a.cpp as C++: -DA"));
}

TEST(Builds, ThatFailGiveTheToolsFirstError) {
  EXPECT_THAT(
      [] { read(CMake, {{"CMakeLists.txt", project("message(FATAL_ERROR \"no ${CMAKE_SOURCE_DIR}/x\")", "NONE")}}); },
      ThrowsMessage<ObstacleError>("CMake Error at CMakeLists.txt:3 (message): no ./x"));
  EXPECT_THAT([] { read(Meson, {{"meson.build", "project('p')\nerror('no')"}}); },
              ThrowsMessage<ObstacleError>(testing::MatchesRegex("meson.build:2.*ERROR: .*no")));
  EXPECT_THAT([] { read(Make, {{"Makefile", "$(error no)"}}); },
              ThrowsMessage<ObstacleError>("Makefile:1: *** no.  Stop."));
  EXPECT_THAT(
      [] { read(Make, {{"Makefile", "X := $(shell sleep 60)"}}, {.deadline = Deadline().within(Seconds(0.1))}); },
      ThrowsMessage<ObstacleError>("make ran out of time"));
}

TEST(Builds, AreCachedByTheirFilesAndOptions) {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  Snapshot files = snapshot_with({{"Makefile", "CFLAGS = -DX=\xE9$(X)\nall: a.o\n"}, {"a.c", ""}});
  const Build build = BuildReader(cache).read(Make, files, {});
  EXPECT_NE(BuildReader(cache).read(Make, files, {.options = {"X=1"}}), build);
  files.read = [](const std::string&) { return ""; };
  EXPECT_EQ(BuildReader(cache).read(Make, files, {}), build);
  files.entries["a.c"].id = "other";
  EXPECT_EQ(BuildReader(cache).read(Make, files, {}), build);
  files.entries["Makefile"].id = "other";
  EXPECT_NE(BuildReader(cache).read(Make, files, {}), build);
}

TEST(Builds, ThatReadASourceAreReadAgainWhenItChanges) {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  BuildReader reader(cache);
  for (const std::string text : {"1", "2"}) {
    const Files files{{"Makefile", "CFLAGS = -DX=$(shell cat a.c)\nall: a.o\n"}, {"a.c", text}};
    EXPECT_THAT(lines_of(reader.read(Make, snapshot_with(files), {})), ElementsAre("a.c: -DX=" + text));
  }
}

// Each build file also runs unconfined, to show that it is the sandbox which stops it.
TEST(Builds, AreReadAgainOnlyForTheFilesThatTheyOpen) {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  // Each run gives another stamp.
  const auto flags_with = [&](const std::string& opened, const std::string& unopened) {
    const Files files{
        {"Makefile",
         "a.o: a.c\n\tcc -c -DV=$(shell cat v.h) -DRUN=$(shell od -An -N8 -tx8 /dev/urandom | tr -d ' ') a.c\n"},
        {"a.c", unopened},
        {"a.h", unopened},
        {"README.md", unopened},
        {"v.h", opened}};
    return lines_of(BuildReader(cache).read(Make, snapshot_with(files), {})).at(0);
  };
  const std::string first = flags_with("1", "x");
  EXPECT_THAT(first, testing::ContainsRegex("-DV=1 -DRUN=[0-9a-f]{16}"));
  EXPECT_EQ(flags_with("1", "y"), first);
  EXPECT_THAT(flags_with("2", "y"), HasSubstr("-DV=2"));
  EXPECT_EQ(flags_with("1", "z"), first);
}

TEST(Builds, AreReadAgainIfTheyMayMeasureAFile) {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  for (const std::string header : {"1", "12"}) {
    const Files files{{"Makefile", "a.o: a.c\n\tcc -c -DV=$(shell stat -c%s v.h) a.c\n"}, {"a.c", ""}, {"v.h", header}};
    EXPECT_THAT(lines_of(BuildReader(cache).read(Make, snapshot_with(files), {})).at(0),
                HasSubstr("-DV=" + std::to_string(header.size())));
  }
}

TEST(CMake, MakesAHeaderWithoutTheLibrariesOfItsTargetButWithItsTools) {
  const Build build = read(CMake, {{"CMakeLists.txt", project(R"(
                                       add_library(z STATIC z.c)
                                       add_library(y SHARED z.c)
                                       add_executable(tool tool.c)
                                       add_custom_command(OUTPUT made.h COMMAND tool > made.h)
                                       add_executable(p p.c made.h)
                                       target_link_libraries(p z y))")},
                                   {"z.c", "#error it does not compile"},
                                   {"tool.c", "#include <stdio.h>\nint main(void) { puts(\"made\"); }"},
                                   {"p.c", ""}});
  EXPECT_THAT(build.generated, ElementsAre(Pair(".equiv-build/made.h", "made\n")));
}

TEST(BuildFiles, CannotReadOrWriteTheUsersFilesOrConnect) {
  const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(listener.number(), 8), 0);
  ASSERT_EQ(getsockname(listener.number(), reinterpret_cast<sockaddr*>(&address), &size), 0);

  for (const BuildSystem system : {CMake, Make}) {
    for (const bool is_confined : {true, false}) {
      const ScratchFolder users;
      write_file(users.path() / "diary", "private");
      const std::string script =
          fmt::format("cat {0}/diary > seen.h; ln -s {0}/diary link.h; echo > {0}/left; : > /dev/tcp/127.0.0.1/{1}",
                      users.path().string(), ntohs(address.sin_port));
      const Build build = read(system,
                               {{"try.sh", script},
                                {"Makefile", "X := $(shell bash try.sh)\nall:\n"},
                                {"CMakeLists.txt", project("execute_process(COMMAND bash try.sh)", "NONE")}},
                               {.uses_sandbox = is_confined});
      EXPECT_THAT(build.generated, ElementsAre(Pair("seen.h", is_confined ? "" : "private")));
      EXPECT_EQ(fs::exists(users.path() / "left"), !is_confined);
      EXPECT_EQ(Descriptor(accept(listener.number(), nullptr, nullptr)).number() >= 0, !is_confined);
    }
  }
}

}  // namespace
}  // namespace equiv::probe
