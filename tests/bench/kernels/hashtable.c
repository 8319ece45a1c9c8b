/* Counts pseudo-random keys in a hash table of records, with open addressing and a prime size. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 65521 };

struct entry { int key, count, last; };

static int hash(int key) {
  unsigned mixed = key * 0x9e3779b1u;
  return (int)((mixed ^ mixed >> 15) & 0x7fffffff) % SIZE;
}

static int record(struct entry *table, int key, int now) {
  int position = hash(key);
  while (table[position].key != key && table[position].key != 0)
    if (++position >= SIZE) position = 0;
  struct entry *slot = &table[position];
  int gap = now - slot->last;
  slot->key = key;
  slot->last = now;
  return gap + ++slot->count;
}

int main(void) {
  struct entry *table = calloc(SIZE, sizeof *table);
  unsigned state = 1, total = 0;
  for (int i = 0; i < 12000000; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    total += record(table, (state >> 17) + 1, i);
  }
  printf("%u\n", total & 0x7fffffff);
  return 0;
}
