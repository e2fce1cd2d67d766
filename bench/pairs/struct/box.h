#pragma once

struct box {
  int left, top, right, bottom;
};
