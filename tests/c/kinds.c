/* Freestanding C with all that a compiler puts in an object. */

static int calls;
static int step = 3;
int shared;
int table[0x100000];
static const char *const names[] = {"zero", "one", "two"};
const char *motto = "data that points at text";

int supplied(int);
extern int absent(void) __attribute__((weak));

__attribute__((weak)) int preferred(void) { return 1; }

static int __attribute__((noinline)) length(const char *text) {
    int count = 0;
    while (*text++) count += step;
    return count / step;
}

int classify(int n) {
    calls++;
    switch (n) {
    case 0: return length(names[calls % 3]);
    case 1: return length(motto);
    case 2: return step += 4;
    case 3: return calls;
    case 4: return supplied(20);
    case 5: return absent ? absent() : 55;
    case 6: return preferred();
    case 7: return table[0xfffff] + ++shared;
    default: return -1;
    }
}

/* It faults, or says so, unless the stack is aligned. It also overwrites xmm registers. */
int is_aligned(void) {
    volatile int words[4] __attribute__((aligned(16)));
    unsigned address = (unsigned)words;
    __asm__ volatile("xorps %%xmm0, %%xmm0; xorps %%xmm7, %%xmm7; xor %%ecx, %%ecx; xor %%edx, %%edx" : "+a"(address)::"ecx", "edx");
    return address % 16 == 0;
}

float scale(float x, int n, float y) { return x * n + y; }
_Bool is_odd(int n) { return n & 1; }
int f2(int a, int b) { return a - b; }
