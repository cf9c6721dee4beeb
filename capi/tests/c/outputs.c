// The crowd's own outputs, and the host's buffers.

#include "fixture.h"

static const char *const ARMED = JSON({
    "output": "ten",
    "sockets": {"grip": {"joint": "hand", "translation": [0, 0, 0.5], "tag": "weak", "radius": 0.25}}
});

static ThrongTarget target_of(ThrongOutputKind kind, void *data, size_t size, size_t stride) {
    ThrongTarget target;
    OK(throng_target_defaults(&target, sizeof target));
    target.output.kind = kind;
    target.data = data;
    target.data_size = size;
    target.stride = stride;
    return target;
}

static ThrongWork work_of(ThrongWorkKind kind, const ThrongTarget *targets, size_t count) {
    ThrongWork work;
    OK(throng_work_defaults(&work, sizeof work));
    work.kind = kind;
    work.targets = targets;
    work.target_count = count;
    return work;
}

static ThrongStatus update_into(Scene scene, const ThrongTarget *targets, size_t count) {
    const ThrongWork work = work_of(THRONG_WORK_UPDATE, targets, count);
    return throng_crowd_run(scene.crowd, &work);
}

TEST(every_output_is_kept) {
    Scene scene = open_scene(ARMED);
    const ThrongCharacter second = spawn(scene);
    OK(throng_crowd_set_vec3(scene.crowd, second, parameter(scene, "position"), (float[]){0, 0, 100}));
    OK(throng_crowd_update(scene.crowd, 0));

    const ThrongMatrix *skinning, *model, *sockets;
    const float *curves;
    size_t counts[4];
    OK(throng_crowd_skinning(scene.crowd, second, 0, &skinning, &counts[0]));
    OK(throng_crowd_model(scene.crowd, second, &model, &counts[1]));
    OK(throng_crowd_sockets(scene.crowd, second, &sockets, &counts[2]));
    OK(throng_crowd_curves(scene.crowd, second, &curves, &counts[3]));
    CHECK(counts[0] == 3 && counts[1] == 3 && counts[2] == 1 && counts[3] == 1);
    CHECK(skinning[2].rows[0][3] == 10 && skinning[2].rows[1][3] == 0 && model[2].rows[1][3] == 2);
    CHECK(sockets[0].rows[2][3] == 100.5F && curves[0] == 1);

    const ThrongGraphInfo *info;
    ThrongSocket grip;
    ThrongMatrix matrix;
    ThrongBounds bounds;
    ThrongBuffer buffer;
    OK(throng_graph_info(scene.graph, &info));
    OK(throng_graph_find_socket(scene.graph, "grip", &grip));
    OK(throng_crowd_socket(scene.crowd, scene.id, grip, &matrix));
    OK(throng_crowd_bounds(scene.crowd, scene.id, &bounds));
    OK(throng_crowd_buffer(scene.crowd, (ThrongOutput){THRONG_OUTPUT_MODEL, 0}, &buffer));
    CHECK(info->socket_count == 1 && info->sockets[0].joint == 2 && info->sockets[0].radius == 0.25F);
    CHECK(matrix.rows[2][3] == 0.5F && bounds.min[0] == 10 && bounds.min[1] == 0 && bounds.max[1] == 2);
    CHECK(buffer.size == 2 * buffer.stride && buffer.data + buffer.stride == (const uint8_t *)model);
    close_scene(scene);
}

TEST(advancing_and_evaluating_come_apart) {
    Scene scene = open_scene("output = 'ramp'");
    const ThrongCharacter second = spawn(scene);
    OK(throng_crowd_advance(scene.crowd, 0.25F));
    OK(throng_crowd_advance(scene.crowd, 0.25F));
    OK(throng_crowd_evaluate(scene.crowd, &second, 1));
    NEAR(root_x(scene, scene.id), 0);
    NEAR(root_x(scene, second), 0.5);
    OK(throng_crowd_evaluate_all(scene.crowd));
    NEAR(root_x(scene, scene.id), 0.5);
    close_scene(scene);
}

TEST(every_layout_is_written_at_an_odd_address_and_nothing_else_is_touched) {
    // The hand is at (10, 2, 0).
    static const struct {
        ThrongLayout layout;
        size_t count;
        float hand[16];
    } cases[] = {
        {THRONG_LAYOUT_ROWS3X4, 12, {1, 0, 0, 10, 0, 1, 0, 2, 0, 0, 1, 0}},
        {THRONG_LAYOUT_COLUMNS3X4, 12, {1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 2, 0}},
        {THRONG_LAYOUT_ROWS4X4, 16, {1, 0, 0, 10, 0, 1, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1}},
        {THRONG_LAYOUT_COLUMNS4X4, 16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 2, 0, 1}},
        {THRONG_LAYOUT_DUAL_QUATERNION, 8, {0, 0, 0, 1, 5, 1, 0, 0}},
        {THRONG_LAYOUT_TRANSFORM, 10, {10, 2, 0, 0, 0, 0, 1, 1, 1, 1}},
    };
    Scene scene = open_scene(ARMED);
    spawn(scene);
    for (size_t index = 0; index < LENGTH(cases); index++) {
        uint8_t bytes[400];
        float hand[16];
        size_t part;
        memset(bytes, 0xab, sizeof bytes);
        ThrongTarget target = target_of(THRONG_OUTPUT_MODEL, bytes + 1, sizeof bytes - 1, 199);
        target.layout = cases[index].layout;
        OK(throng_target_part_size(&target, scene.graph, &part));
        CHECK(part == 3 * cases[index].count * sizeof(float));
        OK(update_into(scene, &target, 1));
        CHECK(bytes[0] == 0xab && bytes[1 + part] == 0xab && bytes[199] == 0xab && bytes[200 + part] == 0xab);
        memcpy(hand, bytes + 200 + part / 3 * 2, part / 3);
        for (size_t place = 0; place < cases[index].count; place++) {
            NEAR(hand[place], cases[index].hand[place]);
        }
    }
    close_scene(scene);
}

TEST(outputs_and_inputs_are_converted_to_the_hosts_axes) {
    Scene scene = open_scene(ARMED);
    const ThrongAxes unreal = {THRONG_AXIS_Y, THRONG_AXIS_Z, THRONG_AXIS_X, 100};
    float position[] = {300, 0, 0};
    OK(throng_from_axes(&unreal, THRONG_QUANTITY_POINT, position, 3));
    NEAR(position[2], 3);
    OK(throng_crowd_set_vec3(scene.crowd, scene.id, parameter(scene, "position"), position));

    ThrongMatrix matrices[3];
    ThrongTarget target = target_of(THRONG_OUTPUT_MODEL, matrices, sizeof matrices, sizeof matrices);
    target.axes = unreal;
    target.in_world = true;
    OK(update_into(scene, &target, 1));
    // 3 m forward, 10 m to the left and 2 m up.
    CHECK(matrices[2].rows[0][3] == 300 && matrices[2].rows[1][3] == -1000 && matrices[2].rows[2][3] == 200);

    float up[] = {0, 1, 0};
    OK(throng_to_axes(&unreal, THRONG_QUANTITY_DIRECTION, up, 3));
    CHECK(up[1] == 0 && up[2] == 1);
    FAILS(ARGUMENT, "float 1 is not finite", throng_to_axes(&unreal, THRONG_QUANTITY_LENGTH, (float[]){1, NAN}, 2));
    FAILS(ARGUMENT, "each item takes 4 floats", throng_to_axes(&unreal, THRONG_QUANTITY_ROTATION, up, 3));
    close_scene(scene);
}

TEST(listed_characters_go_in_order_or_by_index) {
    Scene scene = open_scene("output = 'ten'");
    const ThrongCharacter second = spawn(scene);
    float dense[2] = {0}, placed[2] = {0};
    ThrongTarget targets[] = {target_of(THRONG_OUTPUT_CURVES, dense, 8, 4),
                              target_of(THRONG_OUTPUT_CURVES, placed, 8, 4)};
    targets[1].by_index = true;
    ThrongWork work = work_of(THRONG_WORK_EVALUATE, targets, 2);
    work.characters = &second;
    work.character_count = 1;
    OK(throng_crowd_advance(scene.crowd, 0));
    OK(throng_crowd_run(scene.crowd, &work));
    CHECK(dense[0] == 1 && dense[1] == 0 && placed[0] == 0 && placed[1] == 1);

    work.kind = THRONG_WORK_UPDATE;
    FAILS(ARGUMENT, "for the whole crowd", throng_crowd_run(scene.crowd, &work));
    targets[1].data = &dense[1];
    FAILS(ARGUMENT, "target 1 overlaps", update_into(scene, targets, 2));
    close_scene(scene);
}

TEST(several_crowds_run_in_one_call) {
    Scene first = open_scene("output = 'ramp'"), second = open_scene("output = 'ten'");
    float smile = 0;
    const ThrongTarget target = target_of(THRONG_OUTPUT_CURVES, &smile, 4, 4);
    ThrongWork works[] = {work_of(THRONG_WORK_UPDATE, NULL, 0), work_of(THRONG_WORK_UPDATE, &target, 1)};
    works[0].dt = 0.25F;
    FAILS(BUSY, "", throng_crowd_run_together((ThrongCrowd *[]){first.crowd, first.crowd}, works, 2));
    OK(throng_crowd_run_together((ThrongCrowd *[]){first.crowd, second.crowd}, works, 2));
    NEAR(root_x(first, first.id), 0.25);
    NEAR(smile, 1);
    close_scene(first);
    close_scene(second);
}

TEST(a_buffer_for_299_of_300_joints_is_refused_and_not_written) {
    static ThrongJoint joints[300];
    static ThrongMatrix matrices[300];
    for (int index = 0; index < 300; index++) {
        joints[index] = (ThrongJoint){"link", index - 1, AT_REST(0, 1, 0)};
    }
    ThrongAsset *asset;
    Scene scene;
    OK(throng_asset_create(joints, 300, &asset));
    OK(throng_asset_add_clip(asset, &(ThrongClip){"still", 0, NULL, 0, NULL, 0}));
    OK(throng_graph_from_text("output = 'still'", asset, &scene.graph));
    OK(throng_crowd_create(scene.graph, NULL, &scene.crowd));
    OK(throng_crowd_spawn(scene.crowd, NULL, &scene.id, 1));

    ThrongTarget target = target_of(THRONG_OUTPUT_MODEL, matrices, 299 * sizeof *matrices, sizeof matrices);
    FAILS(ARGUMENT, "14352", update_into(scene, &target, 1));
    CHECK(matrices[0].rows[1][3] == 0 && matrices[299].rows[1][3] == 0);
    target.data_size = sizeof matrices;
    OK(update_into(scene, &target, 1));
    NEAR(matrices[299].rows[1][3], 300);
    throng_asset_destroy(asset);
    close_scene(scene);
}

TEST(controls_after_physics_run_on_the_hosts_pose) {
    Scene scene = open_scene(JSON({
        "output": "five",
        "controls": [{"type": "two_bone_ik", "start": "root", "middle": "arm", "end": "hand", "hinge": [0, 0, 1],
                      "target": [4, 1, 0], "stage": "after_physics"}]
    }));
    const ThrongCharacter ids[] = {scene.id, spawn(scene)};
    const ThrongTransform pose[] = {AT_REST(3, 0, 0), AT_REST(0, 1, 0), AT_REST(0, 1, 0)};
    ThrongWork work = work_of(THRONG_WORK_EVALUATE_AFTER_PHYSICS, NULL, 0);
    work.characters = ids;
    work.character_count = 2;
    work.poses = (const ThrongTransform *[]){pose, NULL};
    work.joint_count = 3;
    OK(throng_crowd_update(scene.crowd, 0));
    OK(throng_crowd_run(scene.crowd, &work));
    for (int index = 0; index < 2; index++) {
        const ThrongMatrix *model;
        OK(throng_crowd_model(scene.crowd, ids[index], &model, NULL));
        NEAR(model[0].rows[0][3], index == 0 ? 3 : 5);
        NEAR(model[2].rows[0][3], 4);
        NEAR(model[2].rows[1][3], 1);
    }

    const ThrongTransform *own[2] = {NULL, NULL};
    OK(throng_crowd_local(scene.crowd, scene.id, &own[0], NULL));
    work.poses = own;
    FAILS(ARGUMENT, "own output", throng_crowd_run(scene.crowd, &work));

    ThrongTransform buffer[9] = {pose[0]};
    ThrongTarget target = target_of(THRONG_OUTPUT_LOCAL, buffer, 6 * sizeof *buffer, sizeof pose);
    own[0] = &buffer[3];
    work.targets = &target;
    work.target_count = 1;
    FAILS(ARGUMENT, "lies in a target", throng_crowd_run(scene.crowd, &work));
    memcpy(&buffer[6], pose, sizeof pose);
    own[0] = &buffer[6];
    OK(throng_crowd_run(scene.crowd, &work));
    NEAR(buffer[0].translation[0], 3);

    ThrongDebugLine lines[16];
    size_t count;
    OK(throng_crowd_debug_lines(scene.crowd, scene.id, lines, LENGTH(lines), &count));
    CHECK(count > 0 && lines[0].kind == THRONG_LINE_TARGET && lines[0].color[0] == 255);
    NEAR(lines[0].to[0], 4);
    close_scene(scene);
}

TEST(a_sweep_gives_segments_and_counts_each_target_once) {
    Scene scene = open_scene(JSON({
        "output": "swing",
        "sockets": {"grip": {"joint": "hand"}},
        "sweeps": {"blade": {"socket": "grip", "event": "cut", "points": [[0, 0, 0], [0, 0, 1]]}}
    }));
    ThrongSweep blade;
    ThrongSegment segments[2];
    size_t count;
    bool first, again;
    OK(throng_graph_find_sweep(scene.graph, "blade", &blade));
    OK(throng_crowd_update(scene.crowd, 0.125F));
    OK(throng_crowd_update(scene.crowd, 0.25F));
    FAILS(CAPACITY, "there are 2", throng_crowd_sweep(scene.crowd, scene.id, blade, segments, 1, &count));
    OK(throng_crowd_sweep(scene.crowd, scene.id, blade, segments, count, &count));
    CHECK(segments[1].swing == 1 && segments[1].point == 1);
    NEAR(segments[1].from[0], 0.2);
    NEAR(segments[1].to[0], 0.375);
    NEAR(segments[1].to[2], 1);
    OK(throng_crowd_hit(scene.crowd, scene.id, blade, 42, &first));
    OK(throng_crowd_hit(scene.crowd, scene.id, blade, 42, &again));
    CHECK(first && !again);
    close_scene(scene);
}
