int shared;
int preferred(void) { return ++shared + 65; }
