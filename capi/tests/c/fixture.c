#include "fixture.h"

const char *const HERO = JSON({
    "output": "upper",
    "root_motion": {"translation": {"z": "extract"}},
    "parameters": {"speed": 1.0, "moving": false},
    "nodes": {
        "upper": {"type": "slot", "base": "body", "actions": ["swing", "ten"]},
        "body": {
            "type": "state_machine",
            "blend": 0.5,
            "states": {"rest": "five", "move": {"clip": "walk", "rate": "speed"}},
            "transitions": [{"to": "move", "when": "moving"}, {"to": "rest", "when": "not moving"}]
        }
    }
});

static void add_clip(ThrongAsset *asset, const char *text, float from_x, float to_x, float to_z,
                     const ThrongClipEvent *event) {
    const float times[] = {0, 1}, places[] = {from_x, 0, 0, to_x, 0, to_z}, smile = 1;
    const ThrongTrack tracks[] = {
        {THRONG_CHANNEL_TRANSLATION, 0, THRONG_INTERPOLATION_LINEAR, times, 2, places, 6},
        {THRONG_CHANNEL_CURVE, 0, THRONG_INTERPOLATION_STEP, times, 1, &smile, 1},
    };
    OK(throng_asset_add_clip(asset, &(ThrongClip){text, 1, tracks, from_x == 10 ? 2 : 1, event, event != NULL}));
}

ThrongAsset *make_asset(void) {
    const ThrongJoint joints[] = {
        {"root", THRONG_NO_JOINT, AT_REST(0, 0, 0)},
        {"arm", 0, AT_REST(0, 1, 0)},
        {"hand", 1, AT_REST(0, 1, 0)},
    };
    ThrongAsset *asset;
    OK(throng_asset_create(joints, LENGTH(joints), &asset));
    OK(throng_asset_add_curve(asset, &(ThrongCurve){"smile", 0.25F, NULL}));
    add_clip(asset, "ramp", 0, 1, 0, NULL);
    add_clip(asset, "swing", 0, 1, 0, &(ThrongClipEvent){"cut", 0.2F, 0.8F});
    add_clip(asset, "five", 5, 5, 0, NULL);
    add_clip(asset, "ten", 10, 10, 0, NULL);
    add_clip(asset, "walk", 0, 0, 2, &(ThrongClipEvent){"step", 0.5F, 0.5F});
    return asset;
}

ThrongGraph *compile(const char *text) {
    ThrongAsset *asset = make_asset();
    ThrongGraph *graph;
    OK(throng_graph_from_text(text, asset, &graph));
    throng_asset_destroy(asset);
    return graph;
}

ThrongCrowdOptions all_outputs(void) {
    static const ThrongOutput outputs[] = {
        {THRONG_OUTPUT_SKINNING, 0}, {THRONG_OUTPUT_MODEL, 0},   {THRONG_OUTPUT_LOCAL, 0},
        {THRONG_OUTPUT_CURVES, 0},   {THRONG_OUTPUT_SOCKETS, 0}, {THRONG_OUTPUT_BOUNDS, 0},
    };
    ThrongCrowdOptions options;
    OK(throng_crowd_defaults(&options, sizeof options));
    options.outputs = outputs;
    options.output_count = LENGTH(outputs);
    return options;
}

Scene open_scene(const char *text) {
    const ThrongCrowdOptions options = all_outputs();
    return open_scene_with(text, &options);
}

Scene open_scene_with(const char *text, const ThrongCrowdOptions *options) {
    Scene scene = {compile(text), NULL, {0, 0}};
    OK(throng_crowd_create(scene.graph, options, &scene.crowd));
    scene.id = spawn(scene);
    return scene;
}

void close_scene(Scene scene) {
    throng_graph_destroy(scene.graph);
    throng_crowd_destroy(scene.crowd);
}

ThrongParameter parameter(Scene scene, const char *text) {
    ThrongParameter handle;
    OK(throng_graph_find_parameter(scene.graph, text, &handle));
    return handle;
}

ThrongNode node(Scene scene, const char *text) {
    ThrongNode handle;
    OK(throng_graph_find_node(scene.graph, text, &handle));
    return handle;
}

ThrongName name(Scene scene, const char *text) {
    ThrongName handle;
    OK(throng_graph_find_name(scene.graph, text, &handle));
    return handle;
}

ThrongCharacter spawn(Scene scene) {
    ThrongCharacter id;
    OK(throng_crowd_spawn(scene.crowd, NULL, &id, 1));
    return id;
}

ThrongValue value_of(Scene scene, ThrongCharacter id, const char *text) {
    ThrongValue value;
    OK(throng_crowd_get(scene.crowd, id, parameter(scene, text), &value));
    return value;
}

float root_x(Scene scene, ThrongCharacter id) {
    const ThrongTransform *local;
    OK(throng_crowd_local(scene.crowd, id, &local, NULL));
    return local[0].translation[0];
}

float x_after(Scene scene, float dt) {
    OK(throng_crowd_update(scene.crowd, dt));
    return root_x(scene, scene.id);
}

void mix_frame(uint64_t *hash, Scene scene) {
    ThrongCharacter ids[8];
    size_t count;
    OK(throng_crowd_characters(scene.crowd, ids, LENGTH(ids), &count));
    for (size_t index = 0; index < count; index++) {
        const ThrongMatrix *matrices;
        size_t joints;
        ThrongRootMotion motion;
        OK(throng_crowd_skinning(scene.crowd, ids[index], 0, &matrices, &joints));
        OK(throng_crowd_root_motion(scene.crowd, ids[index], &motion));
        mix(hash, matrices, joints * sizeof *matrices);
        mix(hash, &motion, sizeof motion);
    }
    ThrongEvent events[4096];
    OK(throng_crowd_events(scene.crowd, events, LENGTH(events), &count));
    for (size_t index = 0; index < count; index++) {
        ThrongEvent event = events[index];
        // These tell graphs apart, and so differ between scenes.
        event.name.graph = event.node.graph = 0;
        mix(hash, &event, sizeof event);
    }
}
