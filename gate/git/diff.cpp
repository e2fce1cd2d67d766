#include "gate/git/diff.h"

#include <git2/sys/hashsig.h>

#include "core/model/text.h"
#include "gate/git/libgit2.h"

namespace equiv::gate::git {

std::vector<DiffRow> diff_lines(const Both<std::string_view>& texts) {
  start_libgit2();
  // A last line is the same with and without its line break.
  const auto ended = for_both([&](Side side) {
    return std::string(texts[side]) + (texts[side].empty() || texts[side].ends_with('\n') ? "" : "\n");
  });
  const git_diff_options options{.version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT};
  const auto patch = make(git_patch_free, git_patch_from_buffers, ended.before.data(), ended.before.size(), nullptr,
                          ended.after.data(), ended.after.size(), nullptr, &options);

  const auto lines = for_both([&](Side side) { return split(texts[side], '\n'); });
  std::vector<DiffRow> rows;
  Both<std::uint32_t> next{1, 1};
  const auto take = [&](char sign, std::size_t count) {
    for (; count > 0; --count) {
      DiffRow& row = rows.emplace_back(DiffRow{sign, next});
      row.text = lines[row.side()].at(next[row.side()] - 1);
      if (sign != '+') ++next.before;
      if (sign != '-') ++next.after;
    }
  };
  for (std::size_t i = 0; i < git_patch_num_hunks(patch.get()); ++i) {
    const git_diff_hunk* hunk = nullptr;
    check(git_patch_get_hunk(&hunk, nullptr, patch.get(), i));
    // A hunk that removes nothing starts at the line before it.
    take(' ', hunk->old_start + (hunk->old_lines == 0 ? 1 : 0) - next.before);
    take('-', hunk->old_lines);
    take('+', hunk->new_lines);
  }
  take(' ', lines.before.size() + 1 - next.before);
  return rows;
}

SimilaritySignature::SimilaritySignature(std::string text) {
  start_libgit2();
  const auto options = static_cast<git_hashsig_option_t>(GIT_HASHSIG_IGNORE_WHITESPACE | GIT_HASHSIG_ALLOW_SMALL_FILES);
  hashes_ = make(git_hashsig_free, git_hashsig_create, text.data(), text.size(), options);
}

int SimilaritySignature::similarity(const SimilaritySignature& other) const {
  return git_hashsig_compare(hashes_.get(), other.hashes_.get());
}

}  // namespace equiv::gate::git
