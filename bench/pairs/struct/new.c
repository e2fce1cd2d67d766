#include "box.h"

static int least(int a, int b) { return a < b ? a : b; }
static int most(int a, int b) { return a > b ? a : b; }

void grow_to_hold(struct box* box, int x, int y) {
  *box = (struct box){least(box->left, x), least(box->top, y), most(box->right, x), most(box->bottom, y)};
}
