// Levels of detail, budgets, palettes and the previous frame's outputs.

#include "fixture.h"

static const char *const LEVELLED = JSON({"output": "ramp", "levels": [{}, {"from": 10, "every": 2}]});

static ThrongDetail detail_of(Scene scene, ThrongCharacter id) {
    ThrongDetail detail;
    OK(throng_crowd_detail(scene.crowd, id, &detail));
    return detail;
}

TEST(levels_are_set_singly_and_by_distance) {
    Scene scene = open_scene(LEVELLED);
    const ThrongCharacter far = spawn(scene);
    const ThrongGraphInfo *info;
    uint32_t level;
    OK(throng_graph_info(scene.graph, &info));
    OK(throng_graph_lod_at(scene.graph, 12, &level));
    CHECK(info->level_count == 2 && level == 1);

    OK(throng_crowd_set_lod_by_distance(scene.crowd, (float[]){100, 0, 0}, 1, (float[]){95, 0, 0, 0, 0, 0}, 2));
    CHECK(detail_of(scene, scene.id).lod == 0 && detail_of(scene, far).lod == 1);
    OK(throng_crowd_set_lod(scene.crowd, far, 0));
    OK(throng_crowd_set_visible(scene.crowd, far, false));
    OK(throng_crowd_set_importance(scene.crowd, far, 3));
    const ThrongDetail detail = detail_of(scene, far);
    CHECK(detail.lod == 0 && !detail.visible && detail.importance == 3);
    FAILS(ARGUMENT, "there is no level 2", throng_crowd_set_lod(scene.crowd, far, 2));
    close_scene(scene);
}

TEST(a_budget_steps_the_strongest_claim_and_the_other_loses_no_time) {
    Scene scene = open_scene(LEVELLED);
    const ThrongCharacter minor = spawn(scene);
    size_t steps;
    OK(throng_crowd_set_importance(scene.crowd, scene.id, 100));
    OK(throng_crowd_update(scene.crowd, 0));
    OK(throng_crowd_update_within(scene.crowd, 0.125F, 1, THRONG_BUDGET_STEPS, &steps));
    CHECK(steps == 1 && detail_of(scene, scene.id).stepped && !detail_of(scene, minor).stepped);
    NEAR(root_x(scene, scene.id), 0.125);
    NEAR(root_x(scene, minor), 0);
    NEAR(detail_of(scene, minor).behind, 0.125);

    OK(throng_crowd_wake(scene.crowd, minor));
    NEAR(detail_of(scene, minor).behind, 0);
    OK(throng_crowd_advance_within(scene.crowd, 0.125F, 1000000000, THRONG_BUDGET_MICROSECONDS, NULL));
    OK(throng_crowd_evaluate_all(scene.crowd));
    NEAR(root_x(scene, minor), 0.25);
    close_scene(scene);
}

TEST(skipped_characters_can_be_left_alone_in_palettes_and_targets) {
    Scene scene = open_scene(LEVELLED);
    float smile;
    ThrongTarget target;
    ThrongWork work;
    OK(throng_target_defaults(&target, sizeof target));
    target.output.kind = THRONG_OUTPUT_CURVES;
    target.data = &smile;
    target.data_size = target.stride = sizeof smile;
    OK(throng_work_defaults(&work, sizeof work));
    work.kind = THRONG_WORK_EVALUATE_ALL;
    work.targets = &target;
    work.target_count = 1;
    work.skipped = THRONG_SKIPPED_LEAVE;
    OK(throng_crowd_set_lod(scene.crowd, scene.id, 1));

    // Four frames to settle, four of palettes, and four of targets. Every other one has a new pose.
    int written[3] = {0};
    for (int frame = 0; frame < 12; frame++) {
        bool is_new;
        smile = -1;
        OK(throng_crowd_advance(scene.crowd, 0.01F));
        if (frame < 8) {
            OK(throng_crowd_palette(scene.crowd, &scene.id, 1, &target, THRONG_SKIPPED_LEAVE, &is_new));
        } else {
            OK(throng_crowd_run(scene.crowd, &work));
            is_new = detail_of(scene, scene.id).new_pose;
        }
        CHECK(smile == (is_new ? 0.25F : -1));
        written[frame / 4] += is_new;
    }
    CHECK(written[1] == 2 && written[2] == 2);
    close_scene(scene);
}

TEST(the_previous_frame_is_kept_on_request) {
    ThrongCrowdOptions options = all_outputs();
    options.keep_previous = true;
    Scene scene = open_scene_with("output = 'ramp'", &options);
    NEAR(x_after(scene, 0.25F), 0.25);
    NEAR(x_after(scene, 0.25F), 0.5);

    const ThrongOutput skinning = {THRONG_OUTPUT_SKINNING, 0};
    const ThrongMatrix *lent;
    ThrongMatrix copied[3];
    ThrongBuffer buffer;
    OK(throng_crowd_previous_skinning(scene.crowd, scene.id, 0, &lent, NULL));
    OK(throng_crowd_previous_buffer(scene.crowd, skinning, &buffer));
    ThrongTarget target;
    OK(throng_target_defaults(&target, sizeof target));
    target.data = copied;
    target.data_size = target.stride = sizeof copied;
    FAILS(ARGUMENT, "`target` is null", throng_crowd_previous_palette(scene.crowd, &scene.id, 1, NULL));
    OK(throng_crowd_previous_palette(scene.crowd, &scene.id, 1, &target));
    CHECK(buffer.data == (const uint8_t *)lent);
    NEAR(lent[0].rows[0][3], 0.25);
    NEAR(copied[2].rows[0][3], 0.25);
    close_scene(scene);
}
