// Each mistake gets an error, and leaves the crowd as it was.

#include "fixture.h"

static const char *const SLOTTED = JSON({
    "output": "upper",
    "parameters": {"speed": 1.0, "look": "vec3"},
    "nodes": {"upper": {"type": "slot", "base": {"clip": "ramp", "rate": "speed"}, "actions": ["ten"]}}
});

static void close_if_unharmed(Scene scene) {
    NEAR(x_after(scene, 0.25F), 0.25);
    close_scene(scene);
}

TEST(null_pointers_are_refused) {
    Scene scene = open_scene(SLOTTED);
    ThrongCrowd *crowd = scene.crowd;
    ThrongGraph *graph;
    ThrongScheduler *scheduler;
    ThrongGround *ground;
    const ThrongParameter speed = parameter(scene, "speed");
    FAILS(ARGUMENT, "`path` is null", throng_graph_load(NULL, NULL, &graph));
    FAILS(ARGUMENT, "`graph` is null", throng_graph_load("examples/stick/stick.toml", NULL, NULL));
    FAILS(ARGUMENT, "`asset` is null", throng_graph_from_text("output = 'ramp'", NULL, &graph));
    FAILS(ARGUMENT, "`data` is null", throng_graph_from_pack(NULL, 100, &graph));
    FAILS(ARGUMENT, "`handle` is null", throng_graph_find_node(scene.graph, "upper", NULL));
    FAILS(ARGUMENT, "`graph` is null", throng_crowd_create(NULL, NULL, &crowd));
    FAILS(ARGUMENT, "`crowd` is null", throng_crowd_update(crowd, 1));
    FAILS(ARGUMENT, "`crowd` is null", throng_crowd_events(NULL, NULL, 0, &(size_t){0}));
    FAILS(ARGUMENT, "`run` is null", throng_scheduler_create(2, NULL, NULL, &scheduler));
    FAILS(ARGUMENT, "`cast` is null", throng_ground_create(NULL, NULL, &ground));

    crowd = scene.crowd;
    FAILS(ARGUMENT, "`characters` is null", throng_crowd_spawn(crowd, NULL, NULL, 1));
    FAILS(ARGUMENT, "`characters` is null", throng_crowd_evaluate(crowd, NULL, 1));
    FAILS(ARGUMENT, "`value` is null", throng_crowd_set_vec3(crowd, scene.id, parameter(scene, "look"), NULL));
    FAILS(ARGUMENT, "`values` is null", throng_crowd_set_column(crowd, speed, THRONG_TYPE_FLOAT, NULL, 4, NULL, 1));
    FAILS(ARGUMENT, "`matrices` is null", throng_crowd_model(crowd, scene.id, NULL, NULL));
    FAILS(ARGUMENT, "`work` is null", throng_crowd_run(crowd, NULL));
    FAILS(ARGUMENT, "`snapshot` is null", throng_crowd_snapshot(crowd, NULL));
    FAILS(ARGUMENT, "`save` is null", throng_crowd_load(crowd, NULL, NULL));
    FAILS(ARGUMENT, "`graph` is null", throng_crowd_reload(crowd, NULL, NULL));
    FAILS(ARGUMENT, "`options` is null", throng_play_defaults(NULL, sizeof(ThrongPlayOptions)));

    throng_asset_destroy(NULL);
    throng_graph_destroy(NULL);
    throng_crowd_destroy(NULL);
    throng_ground_destroy(NULL);
    throng_scheduler_destroy(NULL);
    throng_bytes_free(NULL);
    close_if_unharmed(scene);
}

TEST(stale_and_made_up_ids_are_refused) {
    Scene scene = open_scene(SLOTTED);
    const ThrongCharacter gone = spawn(scene);
    OK(throng_crowd_despawn(scene.crowd, gone));
    const ThrongCharacter ids[] = {gone, {gone.index, gone.generation + 1}, {0, 0}, {UINT32_MAX, 1}};
    for (size_t index = 0; index < LENGTH(ids); index++) {
        const ThrongMatrix *model;
        FAILS(STALE_CHARACTER, "", throng_crowd_set_float(scene.crowd, ids[index], parameter(scene, "speed"), 2));
        FAILS(STALE_CHARACTER, "", throng_crowd_stop(scene.crowd, ids[index], node(scene, "upper"), 0));
        FAILS(STALE_CHARACTER, "", throng_crowd_evaluate(scene.crowd, &ids[index], 1));
        FAILS(STALE_CHARACTER, "", throng_crowd_model(scene.crowd, ids[index], &model, NULL));
        FAILS(STALE_CHARACTER, "", throng_crowd_despawn(scene.crowd, ids[index]));
    }
    close_if_unharmed(scene);
}

TEST(handles_of_another_graph_and_made_up_ones_are_refused) {
    Scene scene = open_scene(SLOTTED), twin = open_scene(SLOTTED);
    ThrongCrowd *crowd = scene.crowd;
    const ThrongNode upper = node(scene, "upper");
    FAILS(ARGUMENT, "belongs to another", throng_crowd_set_float(crowd, scene.id, parameter(twin, "speed"), 2));
    FAILS(ARGUMENT, "node handle belongs to another", throng_crowd_stop(crowd, scene.id, node(twin, "upper"), 0));
    FAILS(ARGUMENT, "name handle belongs to", throng_crowd_play(crowd, scene.id, upper, name(twin, "ten"), NULL, NULL));
    FAILS(ARGUMENT, "handle is null", throng_crowd_use_sets(crowd, scene.id, &(ThrongAnimationSet){0, 0}, 1, 0));
    FAILS(ARGUMENT, "not one that the graph", throng_crowd_stop(crowd, scene.id, (ThrongNode){upper.graph, 99}, 0));
    close_if_unharmed(scene);
    close_scene(twin);
}

TEST(wrong_types_and_unknown_enum_values_are_refused) {
    Scene scene = open_scene(SLOTTED);
    const ThrongParameter speed = parameter(scene, "speed");
    const float two[4] = {2};
    FAILS(ARGUMENT, "`speed` is of type float, not int", throng_crowd_set_int(scene.crowd, scene.id, speed, 2));
    FAILS(ARGUMENT, "not bool", throng_crowd_set_bool(scene.crowd, scene.id, speed, false));
    FAILS(ARGUMENT, "not quat", throng_crowd_set_quat(scene.crowd, scene.id, speed, two));
    FAILS(ARGUMENT, "not vec3", throng_crowd_set_column(scene.crowd, speed, THRONG_TYPE_VEC3, two, 12, NULL, 1));
    FAILS(ARGUMENT, "`kind` has no value 77", throng_crowd_set_column(scene.crowd, speed, 77, two, 4, NULL, 1));
    FAILS(ARGUMENT, "`kind` has no value", throng_crowd_buffer(scene.crowd, (ThrongOutput){6, 0}, &(ThrongBuffer){0}));
    close_if_unharmed(scene);
}

TEST(wrong_sizes_are_refused) {
    Scene scene = open_scene(SLOTTED);
    const ThrongParameter speed = parameter(scene, "speed");
    const float two[2] = {2, 2};
    FAILS(ARGUMENT, "", throng_crowd_set_column(scene.crowd, speed, THRONG_TYPE_FLOAT, two, 4, NULL, 2));
    FAILS(ARGUMENT, "be 1 apart", throng_crowd_set_column(scene.crowd, speed, THRONG_TYPE_FLOAT, two, 1, NULL, 1));
    FAILS(ARGUMENT, "cannot have", throng_crowd_evaluate(scene.crowd, &scene.id, SIZE_MAX));

    // Options of another release, or that were never filled. Valgrind sees any read past the size.
    size_t *shorter = malloc(sizeof(size_t));
    *shorter = sizeof(size_t);
    FAILS(ARGUMENT, "throng_work_defaults", throng_crowd_run(scene.crowd, (ThrongWork *)shorter));
    FAILS(ARGUMENT, "size is 8", throng_work_defaults((ThrongWork *)shorter, 8));
    FAILS(ARGUMENT, "size is 0", throng_crowd_run(scene.crowd, &(ThrongWork){.dt = 1}));
    free(shorter);
    close_if_unharmed(scene);
}

TEST(text_that_is_not_utf8_is_refused) {
    Scene scene = open_scene(SLOTTED);
    ThrongGraph *graph;
    ThrongAsset *asset;
    FAILS(ARGUMENT, "`name` is not UTF-8 at byte 2",
          throng_graph_find_node(scene.graph, "up\xff", &(ThrongNode){0, 0}));
    FAILS(ARGUMENT, "`path` is not UTF-8", throng_graph_load("\xc3(.toml", NULL, &graph));
    FAILS(ARGUMENT, "`save` is not UTF-8", throng_crowd_load(scene.crowd, "\x80", NULL));
    FAILS(ARGUMENT, "joint 0: `name`", throng_asset_create(&(ThrongJoint){"\xff", -1, AT_REST(0, 0, 0)}, 1, &asset));
    close_if_unharmed(scene);
}

TEST(numbers_that_are_not_finite_are_refused) {
    Scene scene = open_scene(SLOTTED);
    const ThrongCharacter ids[] = {scene.id, spawn(scene)};
    const ThrongParameter speed = parameter(scene, "speed");
    const float numbers[] = {NAN, INFINITY, -INFINITY};
    ThrongPlayOptions options;
    OK(throng_play_defaults(&options, sizeof options));
    for (size_t index = 0; index < LENGTH(numbers); index++) {
        const float bad = options.blend_in = numbers[index], column[] = {2, bad};
        FAILS(ARGUMENT, "is not finite", throng_crowd_set_float(scene.crowd, scene.id, speed, bad));
        FAILS(ARGUMENT, "value 1", throng_crowd_set_column(scene.crowd, speed, THRONG_TYPE_FLOAT, column, 4, ids, 2));
        FAILS(ARGUMENT, "dt must be", throng_crowd_update(scene.crowd, bad));
        FAILS(ARGUMENT, "not finite",
              throng_crowd_play(scene.crowd, scene.id, node(scene, "upper"), name(scene, "ten"), &options, NULL));
    }
    close_if_unharmed(scene);
}

static void call_back_in(void *context, const ThrongRay *rays, ThrongHit *hits, size_t count) {
    Scene *scene = context;
    FAILS(BUSY, "in the middle of another call", throng_crowd_despawn(scene->crowd, scene->id));
    FAILS(BUSY, "", throng_crowd_events(scene->crowd, NULL, 0, &count));
    throng_crowd_destroy(scene->crowd);
    hits[0] = (ThrongHit){true, rays[0].origin[1] - 0.25F, {0, 1, 0}};
}

TEST(calls_out_of_order_are_refused) {
    ThrongCrowdOptions options = all_outputs();
    options.output_count = 3;
    const char *text = JSON({"output": "ramp", "controls": [{"type": "hug_ground", "joint": "arm"}]});
    Scene scene = open_scene_with(text, &options);
    ThrongWork work;
    OK(throng_work_defaults(&work, sizeof work));
    work.kind = THRONG_WORK_EVALUATE_AFTER_PHYSICS;
    FAILS(ARGUMENT, "after_physics", throng_crowd_run(scene.crowd, &work));
    FAILS(ARGUMENT, "does not keep Bounds", throng_crowd_bounds(scene.crowd, scene.id, &(ThrongBounds){{0}, {0}}));

    ThrongGround *ground;
    const ThrongMatrix *model;
    OK(throng_ground_create(call_back_in, &scene, &ground));
    OK(throng_crowd_set_ground(scene.crowd, ground));
    OK(throng_crowd_update(scene.crowd, 0));
    OK(throng_crowd_model(scene.crowd, scene.id, &model, NULL));
    NEAR(model[1].rows[1][3], 1.25);
    throng_ground_destroy(ground);
    close_if_unharmed(scene);
}

TEST(an_empty_list_may_be_null_and_a_refusal_leaves_nothing_to_free) {
    const Scene scene = open_scene(HERO);
    OK(throng_crowd_set_column(scene.crowd, parameter(scene, "speed"), THRONG_TYPE_FLOAT, NULL, 4, NULL, 0));
    ThrongBytes bytes = {0};
    CHECK(throng_crowd_snapshot_character(scene.crowd, (ThrongCharacter){0}, &bytes) != THRONG_OK);
    CHECK(bytes.data == NULL);
    close_scene(scene);
}

static void *allocate_plainly(void *context, size_t size, size_t alignment) {
    (void)context;
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void release_and_call_back(void *context, void *memory, size_t size, size_t alignment) {
    (void)size, (void)alignment;
    ThrongCrowd *const crowd = *(ThrongCrowd **)context;
    if (crowd != NULL) {
        FAILS(BUSY, "", throng_crowd_reserve(crowd, 1));
        throng_crowd_destroy(crowd);
    }
    free(memory);
}

TEST(a_crowd_is_busy_while_it_is_destroyed) {
    ThrongCrowd *crowd = NULL;
    ThrongCrowdOptions options = all_outputs();
    options.allocator = (ThrongAllocator){allocate_plainly, release_and_call_back, (void *)&crowd};
    const Scene scene = open_scene_with(HERO, &options);
    crowd = scene.crowd;
    close_scene(scene);
}
