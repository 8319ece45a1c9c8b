#include <stdio.h>

int greet(int times);
extern int greetings;

int main(void) {
    int result = greet(2);
    printf("%d %d\n", result, greetings);
    return 0;
}
