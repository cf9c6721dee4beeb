// Runs the tests from the workspace's folder: all, or those whose names have the argument in them.

#include "fixture.h"

#include <sys/wait.h>
#include <unistd.h>

// The linker marks the ends of the section.
extern const Test first_test[] __asm__("__start_tests"), end_of_tests[] __asm__("__stop_tests");

bool is_quick = false;

// Each has a process to itself, so that one failure hides no other. Valgrind would be slow to start so many.
static bool passes(const Test *test) {
    if (is_quick) {
        test->run();
        return true;
    }
    int status = 1;
    const pid_t child = fork();
    if (child == 0) {
        test->run();
        exit(EXIT_SUCCESS);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
    is_quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    const char *filter = argc > 1 + is_quick ? argv[1 + is_quick] : "";
    int passed = 0, failed = 0;
    for (const Test *test = first_test; test < end_of_tests; test++) {
        if (strstr(test->name, filter) == NULL) {
            continue;
        }
        if (passes(test)) {
            passed++;
        } else {
            fprintf(stderr, "FAILED: %s\n", test->name);
            failed++;
        }
    }
    printf("%d passed, %d failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
