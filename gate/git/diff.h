// How two texts differ, and how alike they are, as libgit2 finds it. Neither needs a repository.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/side.h"

struct git_hashsig;

namespace equiv::gate::git {

struct DiffRow {
  char sign = ' ';           // a space, - or +
  Both<std::uint32_t> line;  // in a version that lacks it, the line that follows
  std::string_view text;

  bool is_edited() const { return sign != ' '; }
  Side side() const { return sign == '-' ? Side::Old : Side::New; }
};

// Every line of both texts, in order, by a patience diff. The texts must outlive the rows.
std::vector<DiffRow> diff_lines(const Both<std::string_view>& texts);

// A sample of a text's lines, without their white space, by which renames are found.
class SimilaritySignature {
 public:
  explicit SimilaritySignature(std::string text);

  // From 0 to 100.
  int similarity(const SimilaritySignature& other) const;

 private:
  std::shared_ptr<git_hashsig> hashes_;
};

}  // namespace equiv::gate::git
