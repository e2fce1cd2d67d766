#include "box.h"

void grow_to_hold(struct box* box, int x, int y) {
  if (x < box->left) box->left = x;
  if (x > box->right) box->right = x;
  if (y < box->top) box->top = y;
  if (y > box->bottom) box->bottom = y;
}
