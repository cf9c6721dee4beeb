// Characters' lives and parameters.

#include "fixture.h"

static const char *const TYPES = JSON({
    "output": "ramp",
    "parameters": {"f": 0.0, "i": {"values": ["low", "high"]}, "b": false, "t": "trigger", "v": "vec3", "q": "quat"},
    "expressions": {"twice": "2 * f"}
});

TEST(characters_of_one_graph_keep_their_own_time_parameters_and_clips) {
    Scene scene = open_scene(JSON({
        "output": "play",
        "parameters": {"speed": 1.0},
        "nodes": {"play": {"clip": "ramp", "rate": "speed", "alternatives": ["ten"]}}
    }));
    OK(throng_crowd_update(scene.crowd, 0.25F));
    const ThrongCharacter second = spawn(scene);
    NEAR(x_after(scene, 0.25F), 0.5);
    NEAR(root_x(scene, second), 0.25);

    OK(throng_crowd_set_float(scene.crowd, second, parameter(scene, "speed"), 2));
    NEAR(x_after(scene, 0.125F), 0.625);
    NEAR(root_x(scene, second), 0.5);
    OK(throng_crowd_set_clip(scene.crowd, second, node(scene, "play"), name(scene, "ten")));
    NEAR(x_after(scene, 0.125F), 0.75);
    NEAR(root_x(scene, second), 10);
    close_scene(scene);
}

TEST(a_place_is_reused_under_a_new_id) {
    Scene scene = open_scene("output = 'ramp'");
    const ThrongCharacter second = spawn(scene);
    OK(throng_crowd_despawn(scene.crowd, scene.id));
    const ThrongCharacter third = spawn(scene);
    bool old_is_alive, new_is_alive;
    OK(throng_crowd_contains(scene.crowd, scene.id, &old_is_alive));
    OK(throng_crowd_contains(scene.crowd, third, &new_is_alive));
    CHECK(third.index == scene.id.index && !old_is_alive && new_is_alive);

    ThrongCharacter ids[2];
    size_t count;
    FAILS(CAPACITY, "room for 0, but there are 2", throng_crowd_characters(scene.crowd, NULL, 0, &count));
    OK(throng_crowd_characters(scene.crowd, ids, count, &count));
    CHECK(ids[0].generation == third.generation && ids[1].index == second.index);
    close_scene(scene);
}

TEST(a_crowd_outlives_its_graph) {
    Scene scene = open_scene(HERO);
    ThrongCrowdInfo info;
    ThrongParameter speed;
    throng_graph_destroy(scene.graph);
    OK(throng_crowd_info(scene.crowd, &info));
    CHECK(info.character_count == 1 && info.lanes >= 4);
    OK(throng_graph_find_parameter(info.graph, "speed", &speed));
    OK(throng_crowd_set_float(scene.crowd, scene.id, speed, 2));
    NEAR(x_after(scene, 0.1F), 5);
    throng_crowd_destroy(scene.crowd);
}

TEST(every_type_of_parameter_is_set_and_read) {
    Scene scene = open_scene(TYPES);
    const ThrongCharacter id = scene.id;
    OK(throng_crowd_set_float(scene.crowd, id, parameter(scene, "f"), 1.5F));
    int32_t high;
    OK(throng_graph_find_value(scene.graph, parameter(scene, "i"), "high", &high));
    OK(throng_crowd_set_int(scene.crowd, id, parameter(scene, "i"), high));
    OK(throng_crowd_set_bool(scene.crowd, id, parameter(scene, "b"), true));
    OK(throng_crowd_set_bool(scene.crowd, id, parameter(scene, "t"), true));
    OK(throng_crowd_set_vec3(scene.crowd, id, parameter(scene, "v"), (float[]){1, 2, 3}));
    OK(throng_crowd_set_quat(scene.crowd, id, parameter(scene, "q"), (float[]){0, 3, 0, 4}));
    CHECK(value_of(scene, id, "t").integer == 1);
    OK(throng_crowd_advance(scene.crowd, 0));

    CHECK(value_of(scene, id, "twice").floats[0] == 3 && value_of(scene, id, "v").floats[2] == 3);
    CHECK(value_of(scene, id, "i").kind == THRONG_TYPE_INT && value_of(scene, id, "i").integer == 1);
    CHECK(value_of(scene, id, "b").integer == 1 && value_of(scene, id, "t").integer == 0);
    NEAR(value_of(scene, id, "q").floats[1], 0.6);
    FAILS(ARGUMENT, "it is an expression", throng_crowd_set_float(scene.crowd, id, parameter(scene, "twice"), 1));
    close_scene(scene);
}

TEST(columns_are_read_at_any_stride_and_alignment) {
    Scene scene = open_scene(TYPES);
    const ThrongCharacter ids[] = {scene.id, spawn(scene)};
    enum { STRIDE = 17 };
    // Rows of a flag and four floats, with nothing after the last.
    uint8_t *rows = malloc(2 * (size_t)STRIDE);
    for (size_t row = 0; row < 2; row++) {
        rows[row * STRIDE] = (uint8_t)(2 * row);
        memcpy(rows + row * STRIDE + 1, (float[]){(float)row, 0, 0, 1}, 16);
    }
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "b"), THRONG_TYPE_BOOL, rows, STRIDE, NULL, 2));
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "f"), THRONG_TYPE_FLOAT, rows + 1, STRIDE, NULL, 2));
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "v"), THRONG_TYPE_VEC3, rows + 1, STRIDE, NULL, 2));
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "q"), THRONG_TYPE_QUAT, rows + 1, STRIDE, NULL, 2));
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "i"), THRONG_TYPE_INT, &(int32_t){1}, 0, NULL, 2));
    for (int row = 0; row < 2; row++) {
        CHECK(value_of(scene, ids[row], "b").integer == row && value_of(scene, ids[row], "i").integer == 1);
        NEAR(value_of(scene, ids[row], "f").floats[0], row);
        NEAR(value_of(scene, ids[row], "v").floats[0], row);
        NEAR(value_of(scene, ids[row], "q").floats[0], row * sqrt(0.5));
    }
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "f"), THRONG_TYPE_FLOAT, &(float){7}, 4, &ids[1], 1));
    CHECK(value_of(scene, ids[0], "f").floats[0] == 0 && value_of(scene, ids[1], "f").floats[0] == 7);
    free(rows);
    close_scene(scene);
}
