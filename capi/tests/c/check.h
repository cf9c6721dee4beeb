// Assertions, which end the program at the first that fails.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

#define HERE __FILE__, __LINE__
#define CHECK(condition) check_that((condition), #condition, HERE)
#define NEAR(actual, expected) check_near((actual), (expected), #actual, HERE)
#define SAME_TEXT(actual, expected) CHECK(strcmp((actual), (expected)) == 0)
#define OK(...) check_status((__VA_ARGS__), THRONG_OK, "", HERE)
// The message must have `words` in it.
#define FAILS(status, words, ...) check_status((__VA_ARGS__), THRONG_ERROR_##status, (words), HERE)

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static inline void check_that(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: not %s\n", file, line, condition);
        exit(EXIT_FAILURE);
    }
}

static inline void check_near(double actual, double expected, const char *name, const char *file, int line) {
    if (!(fabs(actual - expected) <= 1e-4)) {
        fprintf(stderr, "%s:%d: %s is %g, not %g\n", file, line, name, actual, expected);
        exit(EXIT_FAILURE);
    }
}

static inline void check_status(ThrongStatus status, ThrongStatus expected, const char *words, const char *file,
                                int line) {
    if (status != expected || strstr(throng_last_error(), words) == NULL) {
        fprintf(stderr, "%s:%d: expected status %u `%s`, but got %u `%s`\n", file, line, (unsigned)expected, words,
                (unsigned)status, throng_last_error());
        exit(EXIT_FAILURE);
    }
}

// FNV-1a.
static inline void mix(uint64_t *hash, const void *data, size_t size) {
    for (size_t index = 0; index < size; index++) {
        *hash = (*hash ^ ((const uint8_t *)data)[index]) * UINT64_C(0x100000001b3);
    }
}

#endif
