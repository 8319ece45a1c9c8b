/* Counts the ways to place queens on a board by backtracking. */
#include <stdio.h>

enum { SIZE = 12 };

static int solutions(int row, int *columns, int *rising, int *falling) {
  if (row >= SIZE) return 1;
  int count = 0;
  for (int column = 0; column < SIZE; column++) {
    int *straight = &columns[column], *up = &rising[row + column], *down = &falling[row - column + SIZE];
    if (*straight || *up || *down) continue;
    *straight = *up = *down = 1;
    count += solutions(row + 1, columns, rising, falling);
    *straight = *up = *down = 0;
  }
  return count;
}

int main(void) {
  int columns[SIZE] = {0}, rising[24] = {0}, falling[24] = {0};
  int count = solutions(0, columns, rising, falling);
  count += solutions(0, columns, rising, falling);
  printf("%d\n", count);
  return 0;
}
