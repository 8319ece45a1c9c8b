/* Counts primes with the sieve of Eratosthenes, many times over. */
#include <stdio.h>
#include <stdlib.h>

enum { LIMIT = 200000 };

static int count_primes(unsigned char *marks, int size) {
  for (int i = 0; i < size; i++) marks[i] = i & 1;
  int count = 1;
  for (int i = 3; i < size; i++) {
    if (!marks[i]) continue;
    count++;
    for (int multiple = i + i; multiple < size; multiple += i) marks[multiple] = 0;
  }
  return count;
}

int main(void) {
  unsigned char *marks = calloc(LIMIT, 1);
  int total = 0;
  for (int round = 0; round < 300; round++) total += count_primes(marks, LIMIT);
  printf("%d\n", total);
  return 0;
}
