// On which inputs two versions differ, where that is a union of boxes: `101 <= n <= 103`, `x < 0 && (x & 1) == 1`.
//
// Both versions are unrolled, and a grid is guessed by evaluating the formula. A solver then proves that the versions
// differ everywhere in the region and nowhere outside it, or gives a point at which the grid needs another cut.
#pragma once

#include <optional>
#include <vector>

#include "core/model/input_axis.h"
#include "core/model/subject.h"
#include "core/system/deadline.h"

namespace equiv::prover {

struct Region {
  using Point = std::vector<std::uint64_t>;

  // An axis, or one of its two parts if it is split at a bit.
  struct Dimension {
    std::size_t axis = 0;
    unsigned shift = 0;  // how many bits lie below it
    std::uint64_t last = 0;
    bool is_low_part = false;
    std::vector<std::uint64_t> cuts{0};  // where each of its slabs starts

    std::uint64_t end_of(std::size_t slab) const { return slab + 1 < cuts.size() ? cuts[slab + 1] - 1 : last; }
  };

  struct Cell {
    std::vector<std::size_t> slabs;
    Point low;  // along each dimension
    Point high;
    bool diverges = false;
  };

  std::vector<Dimension> dimensions;
  std::vector<Cell> cells;  // the whole grid

  // Between positions on the axes and along the dimensions.
  Point split(const Point& positions) const;
  Point joined(const Point& parts) const;
};

// The axes are integers that lie in the frame, and `witness` has a position on each. The region holds whatever the
// other inputs are. Nothing if there is none such, or it is not proved in time.
std::optional<Region> prove_region(const Both<Subject>& subjects, const Contract& contract,
                                   const std::vector<InputAxis>& axes, const Region::Point& witness,
                                   const Deadline& deadline);

}  // namespace equiv::prover
