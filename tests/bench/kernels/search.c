/* Counts the places where short patterns occur in a text of eight letters, trying each place in turn. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 100000 };

static void fill(char *text) {
  unsigned state = 1;
  for (int i = 0; i < SIZE; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    text[i] = 'a' + (state >> 29);
  }
}

static int matches(const char *text, int start, const char *pattern, int size) {
  for (int i = 0; i < size; i++)
    if (text[start + i] != pattern[i]) return 0;
  return 1;
}

static int occurrences(const char *text, const char *pattern, int size) {
  int count = 0;
  for (int start = 0; start <= SIZE - size; start++)
    if (matches(text, start, pattern, size)) count++;
  return count;
}

int main(void) {
  char *text = calloc(SIZE, 1);
  fill(text);
  int total = 0;
  for (int round = 0; round < 100; round++) {
    total += occurrences(text, "abc", 3);
    total += occurrences(text, "hedge", 5);
    total += occurrences(text, "badface", 7);
  }
  printf("%d\n", total);
  return 0;
}
