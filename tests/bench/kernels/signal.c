/* Mixes two tracks of floats, smooths and clips the result, and measures its samples. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 4003 };

struct mixer { float *left, *right, *mixed; int *samples; };

static void fill(float *track, unsigned state) {
  for (int i = 0; i < SIZE; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    track[i] = (int)state >> 16;
  }
}

static void mix(struct mixer *self, float gain) {
  for (int i = 0; i < SIZE; i++) {
    float level = self->left[i] * gain + self->right[i];
    if (level > 32767.0f) level = 32767.0f;
    if (level < -32768.0f) level = -32768.0f;
    self->mixed[i] = level;
  }
}

static void smooth(struct mixer *self) {
  for (int i = 1; i < SIZE - 1; i++) self->samples[i] = (self->mixed[i - 1] + self->mixed[i] + self->mixed[i + 1]) * 0.25f;
}

static int measure(const int *samples) {
  int sum = 0, peak = 0;
  for (int i = 0; i < SIZE; i++) {
    int level = samples[i] < 0 ? -samples[i] : samples[i];
    sum += level;
    if (level > peak) peak = level;
  }
  return sum ^ peak;
}

int main(void) {
  struct mixer mixer = {calloc(SIZE, 4), calloc(SIZE, 4), calloc(SIZE, 4), calloc(SIZE, 4)};
  fill(mixer.left, 1);
  fill(mixer.right, 2);
  unsigned total = 0;
  for (int round = 0; round < 20000; round++) {
    mix(&mixer, round / 9000.0f);
    smooth(&mixer);
    total = total * 31 + measure(mixer.samples);
  }
  printf("%d\n", total);
  return 0;
}
