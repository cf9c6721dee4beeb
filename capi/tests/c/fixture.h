// A small rig whose clips make results easy to work out, and a crowd to play it with.
#ifndef FIXTURE_H
#define FIXTURE_H

#include "check.h"

#define JSON(...) #__VA_ARGS__
#define AT_REST(x, y, z) {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}

// Defines a test, which main.c finds in a section of the program.
#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((used, section("tests"))) static const Test name##_entry = {#name, name};                            \
    static void name(void)

typedef struct Test {
    const char *name;
    void (*run)(void);
} Test;

// Set by --quick, for runs under valgrind.
extern bool is_quick;

typedef struct Scene {
    ThrongGraph *graph;
    ThrongCrowd *crowd;
    // Its first character.
    ThrongCharacter id;
} Scene;

// The joints `root`, `arm` and `hand`, each 1 m above the last, and the curve `smile`. All clips last 1 s:
// in `ramp` and `swing` the root's x is the time, and `swing` has `cut` open from 0.2 to 0.8;
// `five` and `ten` hold that x, and `ten` holds `smile` at 1; in `walk` the root goes 2 m along Z, with `step` at 0.5.
ThrongAsset *make_asset(void);
ThrongGraph *compile(const char *text);
// A graph with a slot `upper` over a state machine `body`, and the parameters `speed` and `moving`.
extern const char *const HERO;

// Options that keep every kind of output.
ThrongCrowdOptions all_outputs(void);
Scene open_scene(const char *text);
Scene open_scene_with(const char *text, const ThrongCrowdOptions *options);
void close_scene(Scene scene);

ThrongParameter parameter(Scene scene, const char *text);
ThrongNode node(Scene scene, const char *text);
ThrongName name(Scene scene, const char *text);
ThrongCharacter spawn(Scene scene);
ThrongValue value_of(Scene scene, ThrongCharacter id, const char *text);
float root_x(Scene scene, ThrongCharacter id);
// Updates, and gives the first character's x.
float x_after(Scene scene, float dt);
// Mixes in every character's matrices and root motion, and the events.
void mix_frame(uint64_t *hash, Scene scene);

#endif
