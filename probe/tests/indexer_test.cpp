// When one parse serves for another, and when none is made.
#include <gmock/gmock.h>

#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

class Indexing : public ::testing::Test {
 protected:
  const probe::Tree& tree_with(const std::string& text) {
    return tree_.emplace(write_files(scratch_.path() / "tree", {{"a.c", text}}));
  }

  probe::CompileCommand command(const Flags& flags) const {
    return probe::CompileCommands(*tree_, {.stated = {.common = flags}}).command_for("a.c", probe::kNoRepair);
  }

  // Whether the indexer can answer without a parse.
  bool knows(probe::Indexer& indexer, const Flags& flags) const {
    bool has_parsed = false;
    indexer.parse_once(*tree_, command(flags), "unit", [&] {
      has_parsed = true;
      return probe::UnitIndex();
    });
    return !has_parsed;
  }

  ScratchFolder scratch_;
  Cache cache_{scratch_.path() / "cache"};
  std::optional<probe::Tree> tree_;
};

TEST_F(Indexing, BorrowsAParseOnlyWhereTheMacrosThatDifferAreNeverLookedAt) {
  const std::vector<std::pair<std::string, bool>> rows{
      {"int f(void) { return 1; }", true},
      {"#if 0\n#ifdef SHARED\n#endif\nSHARED\n#endif", true},
      {"#ifdef SHARED\n#endif", false},
      {"#if defined(SHARED)\n#endif", false},
      {"#if SHARED\n#endif", false},
      {"#if 0\n#elifdef SHARED\n#endif", false},
      {"#if 1\n#define JOIN(a, b) a##b\n#endif\n#if JOIN(SHA, RED)\n#endif", false},
      {"#ifdef SHARED\n#endif\n#undef SHARED\n#define SHARED 2", false},
  };
  for (const auto& [text, is_borrowed] : rows) {
    for (const Both<Flags>& flags : {Both<Flags>{{}, {"-DSHARED"}}, Both<Flags>{{"-DSHARED"}, {}}}) {
      const ScratchFolder folder;
      const Cache cache(folder.path());
      probe::Indexer indexer({}, cache, 1);
      const probe::Tree& tree = tree_with(text);
      ASSERT_EQ(indexer.index(tree, command(flags.before))->error, "") << text;
      EXPECT_EQ(knows(indexer, flags.after), is_borrowed) << text;
      if (is_borrowed)
        EXPECT_EQ(std::ranges::count(indexer.index(tree, command(flags.after))->unit.flags, "-DSHARED"),
                  flags.after.size());
    }
  }
}

TEST_F(Indexing, RemembersAFailureUntilWhatItLackedIsInstalled) {
  const probe::Tree& tree = tree_with("#if !__has_include(<extra.h>)\n#error no extra\n#endif");
  const fs::path folder = write_files(scratch_.path() / "include", {});
  const Flags flags{"-isystem", folder};
  const auto error = [&] { return probe::Indexer({}, cache_, 1).index(tree, command(flags))->error; };
  EXPECT_NE(error(), "");
  probe::Indexer later({}, cache_, 1);
  EXPECT_TRUE(knows(later, flags));
  write_file(folder / "extra.h", "");
  EXPECT_EQ(error(), "");
}

TEST_F(Indexing, KeepsNothingOfAParseThatTheDeadlineCutsShort) {
  const probe::Tree& tree = tree_with("int x;");
  std::stop_source stop;
  probe::Indexer stopped({}, cache_, 1, Deadline().stopped_by(stop.get_token()));
  const auto parse = [&] {
    stop.request_stop();
    return probe::UnitIndex();
  };
  EXPECT_THROW(stopped.parse_once(tree, command({}), "unit", parse), probe::ReadingStopped);
  probe::Indexer later({}, cache_, 1);
  EXPECT_FALSE(knows(later, {}));
}

}  // namespace
}  // namespace equiv::testing
