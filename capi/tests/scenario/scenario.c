// Plays a scenario through the C API and prints a hash a frame. scenario.rs must print the same.

#include "../c/check.h"

#include <inttypes.h>

enum { COUNT = 37 };

static void mix_events(uint64_t *hash, const ThrongGraphInfo *info, const ThrongEvent *events, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const ThrongEvent event = events[index];
        const char *name = info->names[event.name.index];
        mix(hash, (uint8_t[]){(uint8_t)event.character.index, (uint8_t)event.kind}, 2);
        mix(hash, name, strlen(name));
        mix(hash, &event.weight, sizeof event.weight);
        mix(hash, &event.time, sizeof event.time);
    }
}

int main(void) {
    ThrongGraph *graph;
    const ThrongGraphInfo *info;
    ThrongParameter speed, look;
    ThrongNode upper;
    ThrongName wave;
    OK(throng_graph_load("capi/tests/scenario/scenario.toml", NULL, &graph));
    OK(throng_graph_info(graph, &info));
    OK(throng_graph_find_parameter(graph, "speed", &speed));
    OK(throng_graph_find_parameter(graph, "look", &look));
    OK(throng_graph_find_node(graph, "upper", &upper));
    OK(throng_graph_find_name(graph, "Wave", &wave));

    ThrongCrowd *crowd;
    ThrongGround *ground;
    ThrongCharacter characters[COUNT];
    OK(throng_crowd_create(graph, NULL, &crowd));
    OK(throng_ground_create_plane((float[]){0, 0, 0}, (float[]){0.25F, 1, 0.125F}, &ground));
    OK(throng_crowd_set_ground(crowd, ground));
    OK(throng_crowd_spawn(crowd, NULL, characters, COUNT));

    ThrongPlayOptions play;
    OK(throng_play_defaults(&play, sizeof play));
    play.rate = 2;
    play.blend_in = 0.125F;

    for (uint32_t frame = 0; frame < 120; frame++) {
        for (uint32_t index = 0; index < COUNT; index++) {
            ThrongCharacter *id = &characters[index];
            if ((index + frame) % 97 == 0) {
                OK(throng_crowd_despawn(crowd, *id));
                OK(throng_crowd_spawn(crowd, &frame, id, 1));
            }
            OK(throng_crowd_set_float(crowd, *id, speed, (float)((index + frame / 20) % 7) / 4));
            OK(throng_crowd_set_vec3(crowd, *id, look, (float[]){(float)index - 18, 1.5F, (float)frame}));
            if ((index + frame) % 50 == 0) {
                OK(throng_crowd_play(crowd, *id, upper, wave, &play, NULL));
            }
        }
        OK(throng_crowd_update(crowd, 1.0F / 60));

        uint64_t hash = EMPTY_HASH;
        for (size_t index = 0; index < COUNT; index++) {
            const ThrongMatrix *matrices;
            size_t joints;
            OK(throng_crowd_skinning(crowd, characters[index], 0, &matrices, &joints));
            mix(&hash, matrices, joints * sizeof *matrices);
        }
        ThrongEvent events[8 * COUNT];
        size_t count;
        OK(throng_crowd_events(crowd, events, LENGTH(events), &count));
        mix_events(&hash, info, events, count);
        printf("%" PRIu32 ": %zu events, %016" PRIx64 "\n", frame, count, hash);
    }
    throng_ground_destroy(ground);
    throng_crowd_destroy(crowd);
    throng_graph_destroy(graph);
    return 0;
}
