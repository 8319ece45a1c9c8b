/* Finds the edit distance between pseudo-random texts, by dynamic programming over two rows. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 2000 };

static void fill(unsigned char *text, unsigned state) {
  for (int i = 0; i < SIZE; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    text[i] = state >> 30;
  }
}

static int smaller(int a, int b) { return a < b ? a : b; }

static int distance(const unsigned char *a, int rows, const unsigned char *b, int columns) {
  int *above = calloc(columns + 1, sizeof(int)), *current = calloc(columns + 1, sizeof(int));
  for (int j = 0; j <= columns; j++) above[j] = j;
  for (int i = 0; i < rows; i++) {
    int own = a[i];
    current[0] = i + 1;
    for (int j = 0; j < columns; j++)
      current[j + 1] = smaller(above[j] + (own != b[j]), smaller(current[j], above[j + 1]) + 1);
    int *finished = current;
    current = above;
    above = finished;
  }
  return above[columns];
}

int main(void) {
  unsigned char a[SIZE], b[SIZE];
  int total = 0;
  for (int round = 0; round < 20; round++) {
    fill(a, round);
    fill(b, round + 1);
    total += distance(a, SIZE, b, SIZE);
  }
  printf("%d\n", total);
  return 0;
}
