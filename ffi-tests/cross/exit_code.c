/* Shows that the board passes an exit code on, and that it loads initialised data. */
static volatile int code = 42;

int main(void) { return code; }
