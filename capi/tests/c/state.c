// Snapshots, saves, hot reload and deltas.

#include "fixture.h"

// In the middle of a fade, with a slot playing and a ranged event open.
static Scene busy_scene(void) {
    Scene scene = open_scene(HERO);
    OK(throng_crowd_update(scene.crowd, 0.1F));
    OK(throng_crowd_set_bool(scene.crowd, scene.id, parameter(scene, "moving"), true));
    OK(throng_crowd_play(scene.crowd, scene.id, node(scene, "upper"), name(scene, "swing"), NULL, NULL));
    OK(throng_crowd_update(scene.crowd, 0.3F));
    return scene;
}

static uint64_t sixty_steps(Scene scene) {
    uint64_t hash = EMPTY_HASH;
    for (int step = 0; step < 60; step++) {
        OK(throng_crowd_update(scene.crowd, 1.0F / 60));
        mix_frame(&hash, scene);
    }
    return hash;
}

TEST(what_is_saved_in_a_fade_replays_bit_for_bit) {
    Scene scene = busy_scene();
    ThrongBytes bytes[4] = {{0}};
    OK(throng_crowd_snapshot(scene.crowd, &bytes[0]));
    OK(throng_crowd_snapshot_character(scene.crowd, scene.id, &bytes[1]));
    OK(throng_crowd_save(scene.crowd, &bytes[2]));
    OK(throng_crowd_save_character(scene.crowd, scene.id, &bytes[3]));
    const uint64_t expected = sixty_steps(scene);
    CHECK(sixty_steps(scene) != expected);

    OK(throng_crowd_restore(scene.crowd, bytes[0].data, bytes[0].size));
    CHECK(sixty_steps(scene) == expected);
    OK(throng_crowd_restore_character(scene.crowd, scene.id, bytes[1].data, bytes[1].size));
    CHECK(sixty_steps(scene) == expected);
    OK(throng_crowd_load(scene.crowd, (char *)bytes[2].data, NULL));
    CHECK(sixty_steps(scene) == expected);
    OK(throng_crowd_load_character(scene.crowd, scene.id, (char *)bytes[3].data, NULL));
    FAILS(INVALID, "", throng_crowd_restore(scene.crowd, bytes[0].data, bytes[0].size - 4));
    FAILS(INVALID, "", throng_crowd_load(scene.crowd, "{", NULL));
    CHECK(sixty_steps(scene) == expected);
    for (size_t index = 0; index < LENGTH(bytes); index++) {
        throng_bytes_free(&bytes[index]);
    }
    close_scene(scene);
}

TEST(a_reload_keeps_state_and_lists_what_it_drops) {
    Scene scene = open_scene(JSON({
        "output": "play",
        "parameters": {"speed": 1.0, "old": 0.0},
        "nodes": {"play": {"clip": "ramp", "rate": "speed"}}
    }));
    const ThrongNode stale = node(scene, "play");
    ThrongDroppedList dropped;
    OK(throng_crowd_set_float(scene.crowd, scene.id, parameter(scene, "old"), 1));
    OK(throng_crowd_update(scene.crowd, 0.25F));
    throng_graph_destroy(scene.graph);
    scene.graph = compile(JSON({
        "output": "play",
        "parameters": {"speed": 1.0},
        "nodes": {"play": {"clip": "ramp", "rate": "2 * speed"}}
    }));
    OK(throng_crowd_reload(scene.crowd, scene.graph, &dropped));
    CHECK(dropped.count == 1 && dropped.parts[0].character.generation == scene.id.generation);
    SAME_TEXT(dropped.parts[0].part, "parameters.old");
    NEAR(x_after(scene, 0.25F), 0.75);
    FAILS(ARGUMENT, "another graph", throng_crowd_replay(scene.crowd, scene.id, stale));

    ThrongCrowdInfo info;
    OK(throng_crowd_info(scene.crowd, &info));
    OK(throng_crowd_reload(scene.crowd, info.graph, NULL));
    OK(throng_crowd_replay(scene.crowd, scene.id, node(scene, "play")));
    close_scene(scene);
}

TEST(deltas_keep_a_replica_equal) {
    Scene server = busy_scene(), replica = open_scene(HERO);
    ThrongBytes delta = {0};
    OK(throng_crowd_record_deltas(server.crowd, true));
    for (int round = 0; round < 2; round++) {
        OK(throng_crowd_set_float(server.crowd, spawn(server), parameter(server, "speed"), 3));
        OK(throng_crowd_take_delta(server.crowd, &delta));
        OK(throng_crowd_apply_delta(replica.crowd, delta.data, delta.size));
        CHECK(sixty_steps(server) == sixty_steps(replica));
    }
    OK(throng_crowd_take_delta(server.crowd, &delta));
    CHECK(delta.size == 0);
    throng_bytes_free(&delta);
    close_scene(server);
    close_scene(replica);
}
