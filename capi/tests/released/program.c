// A program as it was written against the first release. It is never edited: later headers must compile it, and later
// libraries of the same soname must run it as it was compiled.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

#define CHECK(...) check((__VA_ARGS__), __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == THRONG_OK)
#define NEAR(actual, expected) CHECK((actual) - (expected) < 1e-3 && (expected) - (actual) < 1e-3)

static void check(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed; the last error was `%s`\n", __FILE__, line, throng_last_error());
        exit(EXIT_FAILURE);
    }
}

// One joint, whose x is the time.
static const char BVH[] = "HIERARCHY ROOT root { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n"
                          "End Site { OFFSET 0 10 0 } }\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n100 0 0\n";

static const char GRAPH[] = "version = 1\n"
                            "output = 'top'\n"
                            "levels = [{}]\n"
                            "parameters.pace = 1.0\n"
                            "clips.ramp.events = [{ name = 'hit', time = 0.1, end = 0.2 }]\n"
                            "nodes.move = { clip = 'ramp', rate = 'pace' }\n"
                            "nodes.top = { type = 'slot', base = 'move', actions = ['ramp'] }\n";

static ThrongGraph *packed_graph(void) {
    ThrongImportOptions import;
    ThrongAsset *asset;
    const ThrongAssetInfo *info;
    OK(throng_import_defaults(&import, sizeof import));
    import.unit = 0.01;
    OK(throng_asset_from_bytes(BVH, strlen(BVH), &import, &asset));
    OK(throng_asset_info(asset, &info));
    CHECK(info->joint_count == 1 && strcmp(info->joints[0].name, "root") == 0);
    OK(throng_asset_cut_clip(asset, info->clips[0].name, 0, 1, "ramp"));

    ThrongPackOptions options;
    ThrongBytes pack = {0};
    ThrongGraph *graph;
    OK(throng_pack_defaults(&options, sizeof options));
    OK(throng_asset_pack(asset, GRAPH, &options, &pack));
    OK(throng_graph_from_pack(pack.data, pack.size, &graph));
    throng_bytes_free(&pack);
    throng_asset_destroy(asset);
    return graph;
}

static float x_of(const ThrongCrowd *crowd, ThrongCharacter id) {
    const ThrongMatrix *matrices;
    OK(throng_crowd_skinning(crowd, id, 0, &matrices, NULL));
    return matrices[0].rows[0][3];
}

// Leaves the characters at 0.125 and 0.25.
static void play_a_frame(const ThrongGraph *graph, ThrongCrowd *crowd, const ThrongCharacter ids[2]) {
    const ThrongGraphInfo *info;
    ThrongParameter pace;
    OK(throng_graph_info(graph, &info));
    OK(throng_graph_find_parameter(graph, "pace", &pace));
    CHECK(info->level_count == 1 && info->parameters[pace.index].default_value.floats[0] == 1);
    OK(throng_crowd_set_column(crowd, pace, THRONG_TYPE_FLOAT, (float[]){1, 2}, sizeof(float), ids, 2));
    OK(throng_crowd_update(crowd, 0.125F));
    NEAR(x_of(crowd, ids[1]), 0.25);

    ThrongEvent events[3];
    size_t count;
    CHECK(throng_crowd_events(crowd, events, 2, &count) == THRONG_ERROR_CAPACITY && count == 3);
    OK(throng_crowd_events(crowd, events, 3, &count));
    CHECK(events[0].kind == THRONG_EVENT_RANGE_BEGIN && events[2].kind == THRONG_EVENT_RANGE_END);
    CHECK(events[2].character.index == ids[1].index && strcmp(info->names[events[2].name.index], "hit") == 0);
    NEAR(events[2].time, 0.1);

    ThrongDetail detail;
    OK(throng_crowd_detail(crowd, ids[0], &detail));
    CHECK(detail.lod == 0 && detail.visible && detail.stepped && detail.importance == 1);
}

static void write_a_target(ThrongCrowd *crowd) {
    float columns[2][4][4];
    ThrongTarget target;
    ThrongWork work;
    OK(throng_target_defaults(&target, sizeof target));
    target.output.kind = THRONG_OUTPUT_MODEL;
    target.layout = THRONG_LAYOUT_COLUMNS4X4;
    target.axes = (ThrongAxes){THRONG_AXIS_X, THRONG_AXIS_Y, THRONG_AXIS_Z, 2};
    target.data = columns;
    target.data_size = sizeof columns;
    target.stride = sizeof *columns;
    OK(throng_work_defaults(&work, sizeof work));
    work.kind = THRONG_WORK_EVALUATE_ALL;
    work.targets = &target;
    work.target_count = 1;
    OK(throng_crowd_run(crowd, &work));
    NEAR(columns[1][3][0], -0.5);
}

static void play_and_roll_back(const ThrongGraph *graph, ThrongCrowd *crowd, ThrongCharacter id) {
    ThrongBytes snapshot = {0};
    ThrongNode top;
    ThrongName ramp;
    ThrongPlayOptions play;
    ThrongNodeStatus status;
    OK(throng_crowd_snapshot(crowd, &snapshot));
    OK(throng_graph_find_node(graph, "top", &top));
    OK(throng_graph_find_name(graph, "ramp", &ramp));
    OK(throng_play_defaults(&play, sizeof play));
    play.rate = 4;
    play.blend_in = play.blend_out = 0;
    OK(throng_crowd_play(crowd, id, top, ramp, &play, NULL));
    OK(throng_crowd_update(crowd, 0.125F));
    OK(throng_crowd_status(crowd, id, top, &status));
    CHECK(status.active && status.clip.index == ramp.index);
    NEAR(x_of(crowd, id), 0.5);

    OK(throng_crowd_restore(crowd, snapshot.data, snapshot.size));
    OK(throng_crowd_update(crowd, 0.125F));
    NEAR(x_of(crowd, id), 0.25);
    throng_bytes_free(&snapshot);
}

static void cast_a_ray(void) {
    ThrongGround *ground;
    const ThrongRay ray = {.origin = {0, 3, 0}, .direction = {0, -1, 0}, .length = 5};
    ThrongHit hit;
    OK(throng_ground_create_plane((float[]){0, 1, 0}, (float[]){0, 1, 0}, &ground));
    OK(throng_ground_cast(ground, &ray, &hit, 1));
    CHECK(hit.is_hit && hit.distance == 2);
    throng_ground_destroy(ground);
}

int main(void) {
    ThrongGraph *graph;
    ThrongLoadOptions load;
    OK(throng_load_defaults(&load, sizeof load));
    CHECK(throng_graph_load("absent.toml", &load, &graph) == THRONG_ERROR_IO);
    graph = packed_graph();

    ThrongCrowdOptions options;
    ThrongCrowd *crowd;
    ThrongCharacter ids[2];
    OK(throng_crowd_defaults(&options, sizeof options));
    OK(throng_crowd_create(graph, &options, &crowd));
    OK(throng_crowd_spawn(crowd, NULL, ids, 2));
    play_a_frame(graph, crowd, ids);
    write_a_target(crowd);
    play_and_roll_back(graph, crowd, ids[0]);
    cast_a_ray();
    OK(throng_crowd_despawn(crowd, ids[0]));
    CHECK(throng_crowd_despawn(crowd, ids[0]) == THRONG_ERROR_STALE_CHARACTER);
    throng_crowd_destroy(crowd);
    throng_graph_destroy(graph);
    return EXIT_SUCCESS;
}
