/* Interprets a program for a machine with a tape of bytes and eight commands. */
#include <stdio.h>
#include <stdlib.h>

struct machine { unsigned char *tape; int *partners, head; unsigned checksum; };

static void pair_brackets(struct machine *self, const char *program, int size) {
  self->partners = calloc(size, sizeof(int));
  int open[32], depth = 0;
  for (int here = 0; here < size; here++) {
    if (program[here] == '[') open[depth++] = here;
    if (program[here] == ']') {
      int start = open[--depth];
      self->partners[start] = here;
      self->partners[here] = start;
    }
  }
}

static void run(struct machine *self, const char *program, int size) {
  for (int here = 0; here < size; here++) {
    switch (program[here]) {
    case '>': self->head++; break;
    case '<': self->head--; break;
    case '+': self->tape[self->head]++; break;
    case '-': self->tape[self->head]--; break;
    case '.': self->checksum = self->checksum * 31 + self->tape[self->head]; break;
    case '[': if (!self->tape[self->head]) here = self->partners[here]; break;
    case ']': if (self->tape[self->head]) here = self->partners[here]; break;
    }
  }
}

int main(void) {
  static const char program[] = "+++++[>-[>-[>++++[>+>+++<<-]>[>>+<<-]>.[-]<<<-]<-]<-]>>>>>>.";
  struct machine machine = {calloc(64, 1)};
  pair_brackets(&machine, program, sizeof program - 1);
  run(&machine, program, sizeof program - 1);
  printf("%d\n", machine.checksum);
  return 0;
}
