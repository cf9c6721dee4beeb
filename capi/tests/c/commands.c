// Commands, and what characters report: events, root motion and the state of their nodes.

#include "fixture.h"

#include <string.h>

TEST(a_slot_plays_queues_and_stops) {
    Scene scene = open_scene(HERO);
    const ThrongNode upper = node(scene, "upper");
    ThrongPlayOptions options;
    float seconds;
    OK(throng_play_defaults(&options, sizeof options));
    options.blend_in = options.blend_out = 0;
    options.rate = 2;
    options.from = 0.25F;
    OK(throng_crowd_play(scene.crowd, scene.id, upper, name(scene, "swing"), &options, &seconds));
    NEAR(seconds, 0.375);
    options.looping = THRONG_SWITCH_ON;
    options.from = THRONG_UNSET;
    OK(throng_crowd_queue(scene.crowd, scene.id, upper, name(scene, "ten"), &options, NULL));
    NEAR(x_after(scene, 0.125F), 0.5);
    NEAR(x_after(scene, 3), 10);
    OK(throng_crowd_stop(scene.crowd, scene.id, upper, 1));
    NEAR(x_after(scene, 0.5F), 7.5);
    close_scene(scene);
}

TEST(a_slot_is_driven) {
    Scene scene = open_scene(HERO);
    ThrongDriven clips[40] = {{name(scene, "swing"), 0.5F, 0.5F}, {name(scene, "ten"), 0, 0.25F}};
    OK(throng_crowd_drive(scene.crowd, scene.id, node(scene, "upper"), clips, 2));
    NEAR(x_after(scene, 1), 0.5 * 0.5 + 0.25 * 10 + 0.25 * 5);
    for (size_t index = 2; index < LENGTH(clips); index++) {
        clips[index] = clips[0];
    }
    FAILS(LIMIT, "40 clips", throng_crowd_drive(scene.crowd, scene.id, node(scene, "upper"), clips, LENGTH(clips)));
    close_scene(scene);
}

TEST(a_clip_is_commanded) {
    Scene scene = open_scene(JSON({"output": "play", "nodes": {"play": {"clip": "swing"}}}));
    const ThrongNode play = node(scene, "play");
    ThrongEvent events[2];
    size_t count;
    OK(throng_crowd_seek(scene.crowd, scene.id, play, 0.875F));
    NEAR(x_after(scene, 0), 0.875);
    OK(throng_crowd_events(scene.crowd, NULL, 0, &count));
    CHECK(count == 0);
    OK(throng_crowd_replay(scene.crowd, scene.id, play));
    OK(throng_crowd_set_rate(scene.crowd, scene.id, play, 0.5F));
    NEAR(x_after(scene, 0.125F), 0.0625);
    OK(throng_crowd_stop(scene.crowd, scene.id, play, 0));
    NEAR(x_after(scene, 0.125F), 0.0625);
    OK(throng_crowd_resume(scene.crowd, scene.id, play));
    NEAR(x_after(scene, 0.125F), 0.125);
    OK(throng_crowd_scrub(scene.crowd, scene.id, play, 0.875F));
    NEAR(x_after(scene, 0), 0.875);
    FAILS(CAPACITY, "has room for 1, but there are 2", throng_crowd_events(scene.crowd, events, 1, &count));
    OK(throng_crowd_events(scene.crowd, events, count, &count));
    CHECK(count == 2 && events[0].kind == THRONG_EVENT_RANGE_BEGIN && events[1].kind == THRONG_EVENT_RANGE_END);
    close_scene(scene);
}

TEST(a_state_is_entered_and_shows_in_the_status) {
    Scene scene = open_scene(JSON({
        "output": "body",
        "nodes": {"body": {"type": "state_machine", "states": {"rest": "five", "move": "ramp"}}}
    }));
    ThrongNodeStatus status;
    OK(throng_crowd_update(scene.crowd, 0));
    OK(throng_crowd_enter(scene.crowd, scene.id, node(scene, "body"), name(scene, "move"), 0));
    NEAR(x_after(scene, 0.25F), 0.25);
    OK(throng_crowd_status(scene.crowd, scene.id, node(scene, "body"), &status));
    CHECK(status.active && status.weight == 1 && status.state.index == name(scene, "move").index);
    CHECK(status.clip.index == name(scene, "ramp").index && status.rate == 1 && status.duration == 1);
    const ThrongGraphInfo *info;
    const ThrongAssetInfo *asset;
    OK(throng_graph_info(scene.graph, &info));
    OK(throng_asset_info(info->asset, &asset));
    CHECK(status.asset_clip >= 0 && strcmp(asset->clips[status.asset_clip].name, "ramp") == 0);
    NEAR(status.time, 0.25);
    NEAR(status.time_left, 0.75);
    close_scene(scene);
}

TEST(animation_sets_change_the_clips) {
    Scene scene = open_scene(JSON({"output": "five", "sets": {"big": {"clips": {"five": "ten"}}}}));
    ThrongAnimationSet big;
    OK(throng_graph_find_animation_set(scene.graph, "big", &big));
    OK(throng_crowd_use_sets(scene.crowd, scene.id, &big, 1, 0));
    NEAR(x_after(scene, 0), 10);
    OK(throng_crowd_use_sets(scene.crowd, scene.id, NULL, 0, 1));
    NEAR(x_after(scene, 0.5F), 7.5);
    close_scene(scene);
}

TEST(the_host_gives_a_pose_and_takes_it_away) {
    Scene scene = open_scene(JSON({"output": "ragdoll", "nodes": {"ragdoll": {"type": "host_pose"}}}));
    const ThrongTransform pose[] = {AT_REST(3, 0, 0), AT_REST(0, 1, 0), AT_REST(0, 1, 0)};
    OK(throng_crowd_set_pose(scene.crowd, scene.id, node(scene, "ragdoll"), pose, 3));
    FAILS(ARGUMENT, "has 2", throng_crowd_set_pose(scene.crowd, scene.id, node(scene, "ragdoll"), pose, 2));
    NEAR(x_after(scene, 0), 3);
    OK(throng_crowd_set_pose(scene.crowd, scene.id, node(scene, "ragdoll"), NULL, 0));
    NEAR(x_after(scene, 0), 0);
    close_scene(scene);
}

TEST(an_advance_gives_events_and_root_motion) {
    Scene scene = open_scene(JSON({
        "output": "play",
        "root_motion": {"translation": "extract"},
        "parameters": {"shout": true},
        "nodes": {"play": {"clip": "walk"}},
        "emit": [{"event": "shouted", "when": "shout", "values": [7]}]
    }));
    ThrongRootMotion motion;
    ThrongEvent event;
    size_t count;
    OK(throng_crowd_advance(scene.crowd, 0));
    OK(throng_crowd_events(scene.crowd, &event, 1, &count));
    CHECK(event.kind == THRONG_EVENT_EMITTED && event.node.graph == 0 && event.values[0] == 7);

    OK(throng_crowd_advance(scene.crowd, 0.75F));
    OK(throng_crowd_root_motion(scene.crowd, scene.id, &motion));
    NEAR(motion.translation[2], 1.5);
    NEAR(motion.rotation[3], 1);
    OK(throng_crowd_events(scene.crowd, &event, 1, &count));
    CHECK(event.kind == THRONG_EVENT_POINT && event.character.generation == scene.id.generation && event.weight == 1);
    CHECK(event.name.index == name(scene, "step").index && event.node.index == node(scene, "play").index);
    NEAR(event.time, 0.5);
    CHECK(count == 1);
    close_scene(scene);
}

TEST(inputs_are_inspected_and_overridden) {
    Scene scene = open_scene(JSON({
        "output": "play",
        "overridable": true,
        "parameters": {"speed": 1.0},
        "nodes": {"play": {"clip": "ramp", "rate": "speed"}}
    }));
    const ThrongValue triple = {THRONG_TYPE_FLOAT, 0, {3}};
    OK(throng_crowd_override_input(scene.crowd, scene.id, node(scene, "play"), "rate", &triple));
    NEAR(x_after(scene, 0.125F), 0.375);

    const ThrongActiveNode *nodes;
    size_t count;
    float rate = 0;
    OK(throng_crowd_inspect(scene.crowd, scene.id, &nodes, &count));
    CHECK(count == 1 && nodes[0].node.index == node(scene, "play").index && nodes[0].status.rate == 3);
    for (const ThrongInput *input = nodes[0].inputs; input < nodes[0].inputs + nodes[0].input_count; input++) {
        rate = strcmp(input->key, "rate") == 0 ? input->value.floats[0] : rate;
    }
    CHECK(rate == 3);
    OK(throng_crowd_override_input(scene.crowd, scene.id, node(scene, "play"), "rate", NULL));
    NEAR(x_after(scene, 0.125F), 0.5);
    close_scene(scene);
}

TEST(a_profile_counts_how_often_instructions_run) {
    Scene scene = open_scene("output = 'ramp'");
    ThrongProfile profile;
    spawn(scene);
    OK(throng_crowd_advance(scene.crowd, 0.25F));
    OK(throng_crowd_profile(scene.crowd, 1, &profile));
    CHECK(profile.instruction_count == 1 && profile.instructions[0].runs == 2);
    SAME_TEXT(profile.instructions[0].name, "blend");
    NEAR(root_x(scene, scene.id), 0.25);
    close_scene(scene);
}
