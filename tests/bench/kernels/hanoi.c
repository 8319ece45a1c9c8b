/* Solves the Towers of Hanoi, and keeps count of the disks on each peg. */
#include <stdio.h>
#include <stdlib.h>

struct game { int *heights, moves; };

static void move_tower(struct game *self, int size, int from, int to, int spare) {
  if (size == 0) return;
  move_tower(self, size - 1, from, spare, to);
  self->heights[from]--;
  self->heights[to]++;
  self->moves++;
  move_tower(self, size - 1, spare, to, from);
}

int main(void) {
  struct game game = {calloc(3, sizeof(int)), 0};
  game.heights[0] = 25;
  move_tower(&game, 25, 0, 2, 1);
  printf("%d %d\n", game.moves, game.heights[2]);
  return 0;
}
