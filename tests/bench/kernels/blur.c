/* Blurs a picture with a box of three by three pixels, and sums how far each pixel has moved. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 320, SIZE = SIDE * SIDE };

static int box_sum(const unsigned char *pixels, int side, int x, int y) {
  int sum = 0;
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++) sum += pixels[(y + down) * side + x + right];
  return sum;
}

static void blur(const unsigned char *from, unsigned char *to, int side) {
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) to[y * side + x] = box_sum(from, side, x, y) / 9;
}

static int distance(const unsigned char *one, const unsigned char *other) {
  int sum = 0;
  for (int i = 0; i < SIZE; i++) sum += abs(one[i] - other[i]);
  return sum;
}

int main(void) {
  unsigned char *first = calloc(SIZE, 1), *second = calloc(SIZE, 1);
  unsigned state = 1, total = 0;
  for (int round = 0; round < 1500; round++) {
    for (int spot = 0; spot < SIZE; spot += 97) {
      state = state * 0x19660d + 0x3c6ef35f;
      first[spot] = state >> 24;
    }
    blur(first, second, SIDE);
    total += distance(first, second);
    blur(second, first, SIDE);
  }
  printf("%d\n", total);
  return 0;
}
