// Runs a crowd of stick figures for a second.
//
//     cc examples/c/crowd.c $(pkg-config --cflags --libs throng) -o crowd && ./crowd examples/stick/stick.toml

#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { COUNT = 1000 };

// The game's own data. throng reads its parameters straight from there.
typedef struct Walker {
    float position[3];
    float speed;
} Walker;

static void check(ThrongStatus status) {
    if (status != THRONG_OK) {
        fprintf(stderr, "error: %s\n", throng_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    static Walker walkers[COUNT];
    static ThrongCharacter characters[COUNT];

    ThrongGraph *graph;
    ThrongParameter speed, waving;
    check(throng_graph_load(argc > 1 ? argv[1] : "examples/stick/stick.toml", NULL, &graph));
    check(throng_graph_find_parameter(graph, "speed", &speed));
    check(throng_graph_find_parameter(graph, "waving", &waving));

    ThrongCrowd *crowd;
    check(throng_crowd_create(graph, NULL, &crowd));
    check(throng_crowd_spawn(crowd, NULL, characters, COUNT));
    check(throng_crowd_set_bool(crowd, characters[0], waving, true));

    for (int frame = 0; frame < 60; frame++) {
        for (int index = 0; index < COUNT; index++) {
            walkers[index].speed = 1.4F * (float)index / COUNT;
        }
        check(throng_crowd_set_column(crowd, speed, THRONG_TYPE_FLOAT, &walkers[0].speed, sizeof(Walker), NULL, COUNT));
        check(throng_crowd_update(crowd, 1.0F / 60.0F));
    }

    const ThrongMatrix *matrices;
    size_t joints;
    check(throng_crowd_skinning(crowd, characters[0], 0, &matrices, &joints));
    printf("%d characters of %zu joints\n", COUNT, joints);
    for (int row = 0; row < 3; row++) {
        const float *last = matrices[joints - 1].rows[row];
        printf("%7.3f %7.3f %7.3f %7.3f\n", last[0], last[1], last[2], last[3]);
    }

    throng_crowd_destroy(crowd);
    throng_graph_destroy(graph);
    return EXIT_SUCCESS;
}
