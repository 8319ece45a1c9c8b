/* The twin of trees.mu. With -DBOEHM it leaves its trees to that collector, and otherwise it frees them. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct node { struct node *left, *right; int contents[3]; };
enum { DROPPED_NODES = 1000 };

#ifdef BOEHM
#include <gc.h>
#define malloc GC_MALLOC
static void drop(struct node *root) { (void)root; }
#else
static void drop(struct node *root) {
  if (!root) return;
  drop(root->left);
  drop(root->right);
  free(root);
}
#endif

static struct node *build(int nodes) {
  if (nodes == 0) return 0;
  struct node *root = malloc(sizeof *root);
  root->left = build(nodes / 2);
  root->right = build(nodes - nodes / 2 - 1);
  return root;
}

static int count(const struct node *root) {
  return root ? count(root->left) + count(root->right) + 1 : 0;
}

static unsigned microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (unsigned)now.tv_sec * 1000000u + now.tv_nsec / 1000;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  struct node *kept = build(atoi(argv[1]));
  int total = 0;
  unsigned longest = 0;
  for (int rounds = atoi(argv[2]); rounds > 0; rounds--) {
    unsigned start = microseconds();
    struct node *dropped = build(DROPPED_NODES);
    unsigned time = microseconds() - start;
    if (time > longest) longest = time;
    total += count(dropped);
    drop(dropped);
  }
  printf("%d %u\n", total + count(kept), longest);
  return 0;
}
