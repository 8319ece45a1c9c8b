/* Encrypts a buffer with ChaCha20 again and again, reading and writing its words byte by byte. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 65536 };

static void stir(unsigned *x, int sum, int addend, int turned, int count) {
  x[sum] += x[addend];
  unsigned word = x[sum] ^ x[turned];
  x[turned] = word << count | word >> (32 - count);
}

static inline void quarter_round(unsigned *x, int a, int b, int c, int d) {
  stir(x, a, b, d, 16);
  stir(x, c, d, b, 12);
  stir(x, a, b, d, 8);
  stir(x, c, d, b, 7);
}

static unsigned word_at(const unsigned char *data, int start) {
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += 8) word |= (unsigned)data[start++] << shift;
  return word;
}

static void set_word(unsigned char *data, int start, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) data[start++] = word >> shift;
}

static void encrypt_block(const unsigned *key, unsigned char *data, int start) {
  unsigned x[16];
  for (int i = 0; i < 16; i++) x[i] = key[i];
  for (int round = 0; round < 10; round++) {
    quarter_round(x, 0, 4, 8, 12);
    quarter_round(x, 1, 5, 9, 13);
    quarter_round(x, 2, 6, 10, 14);
    quarter_round(x, 3, 7, 11, 15);
    quarter_round(x, 0, 5, 10, 15);
    quarter_round(x, 1, 6, 11, 12);
    quarter_round(x, 2, 7, 8, 13);
    quarter_round(x, 3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++, start += 4) set_word(data, start, word_at(data, start) ^ (x[i] + key[i]));
}

int main(void) {
  unsigned char *data = calloc(SIZE, 1);
  unsigned key[16];
  for (int i = 0; i < 16; i++) key[i] = i * 0x19660d;
  for (int round = 0; round < 800; round++)
    for (int start = 0; start < SIZE; start += 64) {
      encrypt_block(key, data, start);
      key[12]++;
    }
  printf("%d\n", word_at(data, 400));
  return 0;
}
