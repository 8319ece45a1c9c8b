/* Plays Conway's Game of Life on a grid whose edges wrap around. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 100, CELLS = SIDE * SIDE };

struct grid { int side; unsigned char *cells; };

static void initialize(struct grid *self) {
  self->side = SIDE;
  self->cells = calloc(CELLS, 1);
  unsigned state = 1;
  for (int i = 0; i < CELLS; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    self->cells[i] = state >> 31;
  }
}

static int wrap(int n, int side) {
  if (n < 0) n += side;
  if (n >= side) n -= side;
  return n;
}

static int cell_at(const struct grid *self, int row, int column) {
  return self->cells[wrap(row, self->side) * self->side + wrap(column, self->side)];
}

static int population(const struct grid *self, int row, int column) {
  int count = 0;
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++) count += cell_at(self, row + down, column + right);
  return count;
}

static int step(const struct grid *now, struct grid *next) {
  unsigned char *cells = next->cells;
  int total = 0, position = 0;
  for (int row = 0; row < now->side; row++) {
    for (int column = 0; column < now->side; column++) {
      int count = population(now, row, column), alive = cell_at(now, row, column);
      if (count != 4) alive = count == 3;
      cells[position++] = alive;
      total += alive;
    }
  }
  return total;
}

int main(void) {
  struct grid first, second;
  initialize(&first);
  initialize(&second);
  int total = 0;
  for (int generation = 0; generation < 1000; generation += 2) {
    total += step(&first, &second);
    total += step(&second, &first);
  }
  printf("%d\n", total);
  return 0;
}
