/* Moves bodies that attract each other, in single-precision floating point.
   Build with -msse2 -mfpmath=sse so that rounding matches Mu's. */
#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

enum { COUNT = 24 };

struct body { float x, y, z, vx, vy, vz, mass; };

static float root(float x) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))); }

static void accelerate(struct body *it, float dx, float dy, float dz, float pull) {
  it->vx += dx * pull;
  it->vy += dy * pull;
  it->vz += dz * pull;
}

static void attract(struct body *bodies) {
  for (int i = 0; i < COUNT; i++) {
    for (int j = i + 1; j < COUNT; j++) {
      struct body *a = &bodies[i], *b = &bodies[j];
      float dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
      float squared = 0.5f + dx * dx + dy * dy + dz * dz;
      float scale = 0.001f / (root(squared) * squared);
      accelerate(a, dx, dy, dz, b->mass * scale * -1.0f);
      accelerate(b, dx, dy, dz, a->mass * scale);
    }
  }
}

static void advance(struct body *bodies) {
  for (struct body *it = bodies; it < bodies + COUNT; it++) {
    it->x += it->vx * 0.001f;
    it->y += it->vy * 0.001f;
    it->z += it->vz * 0.001f;
  }
}

int main(void) {
  struct body bodies[COUNT];
  for (int i = 0; i < COUNT; i++) bodies[i] = (struct body){.x = i, .y = root(i), .z = root(root(i) + 1), .mass = root(i) + 1};
  for (int step = 0; step < 80000; step++) {
    attract(bodies);
    advance(bodies);
  }
  int bits;
  memcpy(&bits, &bodies[0].x, sizeof bits);
  printf("%d\n", bits);
  return 0;
}
