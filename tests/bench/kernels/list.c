/* Keeps a list linked by handles in order by insertion, then reverses it and walks it repeatedly.
   Ids are stored so that nodes have the size they have in Mu, but they are never checked. */
#include <stdio.h>
#include <stdlib.h>

struct handle { unsigned id; struct node *node; };
struct node { unsigned id; int value; struct handle next; };

static struct node *pool;
static unsigned used;

static void insert(struct handle *link, int value) {
  while (link->node && link->node->value < value) link = &link->node->next;
  struct node *fresh = &pool[used++];
  *fresh = (struct node){used, value, *link};
  *link = (struct handle){used, fresh};
}

static void reverse(struct handle *head) {
  struct handle done = {0, 0};
  for (struct node *here; (here = head->node);) {
    struct handle rest = here->next;
    here->next = done;
    done = *head;
    *head = rest;
  }
  *head = done;
}

static unsigned digest(const struct handle *head, unsigned sum) {
  for (const struct node *here = head->node; here; here = here->next.node) sum = sum * 31 + here->value;
  return sum;
}

int main(void) {
  pool = calloc(2000, sizeof *pool);
  struct handle head = {0, 0};
  unsigned state = 1, total = 0;
  for (int i = 0; i < 2000; i++) {
    state = state * 0x19660d + 0x3c6ef35f;
    insert(&head, state >> 16);
  }
  for (int i = 0; i < 12000; i++) {
    reverse(&head);
    total = digest(&head, total);
  }
  printf("%u\n", total & 0x7fffffff);
  return 0;
}
