// Assets and graphs, from arrays, files and packs.

#include "fixture.h"

static const ThrongAssetInfo *info_of(const ThrongAsset *asset) {
    const ThrongAssetInfo *info;
    OK(throng_asset_info(asset, &info));
    return info;
}

// Takes the graph over, and gives the root's x after a quarter of a second.
static float x_in(ThrongGraph *graph) {
    const ThrongCrowdOptions options = all_outputs();
    Scene scene = {graph, NULL, {0, 0}};
    OK(throng_crowd_create(graph, &options, &scene.crowd));
    scene.id = spawn(scene);
    const float x = x_after(scene, 0.25F);
    close_scene(scene);
    return x;
}

static float x_of_clip(const ThrongAsset *asset, const char *text) {
    ThrongGraph *graph;
    OK(throng_graph_from_text(text, asset, &graph));
    return x_in(graph);
}

TEST(the_library_is_of_the_headers_release) { CHECK(throng_version() == THRONG_VERSION); }

TEST(an_asset_tells_what_it_was_made_of) {
    ThrongAsset *asset = make_asset(), *copy;
    const ThrongMatrix bind = {{{1, 0, 0, 7}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    OK(throng_asset_copy(asset, &copy));
    CHECK(info_of(asset)->skin_count == 0);
    OK(throng_asset_add_skin(asset, &(ThrongSkin){"glove", (uint32_t[]){2}, &bind, 1}));
    OK(throng_asset_add_curve(asset, &(ThrongCurve){"blink", 0, "face"}));

    const ThrongAssetInfo *info = info_of(asset);
    CHECK(info->joint_count == 3 && info->joints[0].parent == THRONG_NO_JOINT && info->joints[2].parent == 1);
    CHECK(info->skin_count == 1 && info->skins[0].joints[0] == 2 && info->skins[0].inverse_binds[0].rows[0][3] == 7);
    CHECK(info->curve_count == 2 && info->curves[0].morph_of == NULL && info->curves[0].rest == 0.25F);
    CHECK(info->clip_count == 5 && info->clips[1].event_count == 1 && info->clips[1].events[0].end == 0.8F);
    SAME_TEXT(info->joints[1].name, "arm");
    SAME_TEXT(info->curves[1].morph_of, "face");
    CHECK(info_of(copy)->skin_count == 0 && info_of(copy)->clip_count == 5);

    // Adding it frees the description that it is in.
    OK(throng_asset_add_skin(asset, &info->skins[0]));
    CHECK(info_of(asset)->skin_count == 2 && info_of(asset)->skins[1].inverse_binds[0].rows[0][3] == 7);

    uint32_t joint, curve, clip;
    OK(throng_asset_find_joint(asset, "hand", &joint));
    OK(throng_asset_find_curve(asset, "blink", &curve));
    OK(throng_asset_find_clip(asset, "ten", &clip));
    CHECK(joint == 2 && curve == 1 && clip == 3);
    FAILS(UNKNOWN_NAME, "did you mean `hand`?", throng_asset_find_joint(asset, "hnad", &joint));
    throng_asset_destroy(asset);
    throng_asset_destroy(copy);
}

TEST(tracks_keep_their_interpolation) {
    ThrongAsset *asset = make_asset();
    // A Hermite spline from 0 to 1 with level ends is at 3t^2 - 2t^3.
    const float times[] = {0, 1}, cubic[18] = {[12] = 1}, plain[6] = {[3] = 1};
    ThrongTrack track = {THRONG_CHANNEL_TRANSLATION, 0, THRONG_INTERPOLATION_CUBIC, times, 2, cubic, 18};
    const ThrongClip clip = {"ramp", 1, &track, 1, NULL, 0};
    OK(throng_asset_replace_clip(asset, 0, &clip));
    CHECK(fabs(x_of_clip(asset, "output = 'ramp'") - 0.15625) < 1e-3);
    track = (ThrongTrack){THRONG_CHANNEL_TRANSLATION, 0, THRONG_INTERPOLATION_STEP, times, 2, plain, 6};
    OK(throng_asset_replace_clip(asset, 0, &clip));
    NEAR(x_of_clip(asset, "output = 'ramp'"), 0);
    throng_asset_destroy(asset);
}

TEST(bad_arrays_are_refused_with_their_place) {
    ThrongAsset *asset = make_asset(), *none = asset;
    FAILS(INVALID, "joint `a` has a parent", throng_asset_create(&(ThrongJoint){"a", -2, AT_REST(0, 0, 0)}, 1, &none));
    CHECK(none == NULL);

    const float zeros[4] = {0};
    ThrongTrack tracks[2] = {{THRONG_CHANNEL_SCALE, 0, THRONG_INTERPOLATION_LINEAR, zeros, 1, zeros, 4}};
    const ThrongClip clip = {"new", 1, tracks, 2, NULL, 0};
    FAILS(ARGUMENT, "clip `new`: track 0: `float_count` is 4, but a value has 3", throng_asset_add_clip(asset, &clip));
    tracks[0].channel = THRONG_CHANNEL_ROTATION;
    FAILS(INVALID, "track 0: key 0 is a rotation of zero length", throng_asset_add_clip(asset, &clip));
    tracks[0].channel = THRONG_CHANNEL_SCALE;
    tracks[0].float_count = 3;
    tracks[1] = tracks[0];
    FAILS(ARGUMENT, "track 1: an earlier track", throng_asset_add_clip(asset, &clip));
    tracks[1].index = 3;
    FAILS(INVALID, "it animates joint 3", throng_asset_add_clip(asset, &clip));
    CHECK(info_of(asset)->clip_count == 5);
    throng_asset_destroy(asset);
}

TEST(a_graph_tells_what_it_holds) {
    Scene scene = open_scene(HERO);
    const ThrongGraphInfo *info;
    OK(throng_graph_info(scene.graph, &info));
    const ThrongParameterInfo *speed = &info->parameters[parameter(scene, "speed").index];
    const ThrongNodeInfo *upper = &info->nodes[node(scene, "upper").index];
    SAME_TEXT(speed->name, "speed");
    CHECK(speed->kind == THRONG_TYPE_FLOAT && speed->is_settable && speed->default_value.floats[0] == 1);
    SAME_TEXT(upper->kind, "slot");
    CHECK(upper->child_count == 1 && upper->children[0].index == node(scene, "body").index);
    SAME_TEXT(info->names[0], "");
    SAME_TEXT(info->names[name(scene, "cut").index], "cut");
    CHECK(info_of(info->asset)->joint_count == 3 && !info->waits_for_physics);

    ThrongBytes text = {0};
    OK(throng_graph_outline(scene.graph, &text));
    CHECK(strstr((char *)text.data, "\"kind\":\"state_machine\"") != NULL && strlen((char *)text.data) == text.size);
    OK(throng_graph_disassemble(scene.graph, &text));
    CHECK(strstr((char *)text.data, "\"speed\"") != NULL);
    throng_bytes_free(&text);
    CHECK(text.data == NULL);
    close_scene(scene);
}

static ThrongStatus load_with(const char *path, const ThrongAsset *asset, ThrongGraph **graph) {
    ThrongLoadOptions options;
    OK(throng_load_defaults(&options, sizeof options));
    options.asset = asset;
    return throng_graph_load(path, &options, graph);
}

TEST(a_graph_is_confined_and_its_files_are_bounded_on_request) {
    const char *outside = "capi/tests/c/outside.toml";
    ThrongLoadOptions options;
    ThrongImportOptions import;
    ThrongGraph *graph;
    const ThrongGraphInfo *info;
    OK(throng_load_defaults(&options, sizeof options));
    OK(throng_graph_load(outside, &options, &graph));
    OK(throng_graph_info(graph, &info));
    CHECK(info->model_offset.translation[1] == -0.5F && info->model_offset.rotation[3] == 1);

    ThrongGraph *other;
    options.confine = true;
    FAILS(LIMIT, "folder", throng_graph_load(outside, &options, &other));
    OK(throng_graph_load("examples/stick/stick.toml", &options, &other));
    throng_graph_destroy(other);

    OK(throng_import_defaults(&import, sizeof import));
    import.max_bytes = 100;
    options.import_options = &import;
    FAILS(LIMIT, "max_bytes", throng_graph_load("examples/stick/stick.toml", &options, &other));

    // With an asset at hand, both still hold for the graph's imports.
    options.asset = info->asset;
    FAILS(LIMIT, "folder", throng_graph_load(outside, &options, &other));
    options.confine = false;
    FAILS(LIMIT, "max_bytes", throng_graph_load(outside, &options, &other));
    throng_graph_destroy(graph);
}

TEST(an_error_in_a_graph_has_its_file_and_line) {
    ThrongAsset *asset = make_asset();
    ThrongGraph *graph;
    FAILS(UNKNOWN_NAME, "did you mean `ramp`?", throng_graph_from_text("\noutput = 'rapm'", asset, &graph));
    CHECK(throng_last_error_place().line == 2 && throng_last_error_place().column == 10);
    FAILS(UNKNOWN_NAME, "stick.toml:", load_with("examples/stick/stick.toml", asset, &graph));
    SAME_TEXT(throng_last_error_place().file, "examples/stick/stick.toml");
    FAILS(IO, "absent.toml", throng_graph_load("absent.toml", NULL, &graph));
    CHECK(graph == NULL && throng_last_error_place().line == 0);
    throng_asset_destroy(asset);
}

TEST(files_are_imported_from_paths_and_from_memory) {
    const char bvh[] = "HIERARCHY ROOT root { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n"
                       "End Site { OFFSET 0 10 0 } }\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n100 0 0\n";
    ThrongImportOptions options;
    ThrongAsset *asset;
    ThrongGraph *graph;
    OK(throng_import_defaults(&options, sizeof options));
    options.unit = 0.01;
    OK(throng_asset_from_bytes(bvh, strlen(bvh), &options, &asset));
    OK(throng_asset_cut_clip(asset, info_of(asset)->clips[0].name, 0.5F, 1, "late"));
    NEAR(x_of_clip(asset, "output = 'late'"), 0.75);
    throng_asset_destroy(asset);

    options.max_bytes = 100;
    FAILS(LIMIT, "stick.gltf", throng_asset_load("examples/stick/stick.gltf", &options, &asset));
    OK(throng_asset_load("examples/stick/stick.gltf", NULL, &asset));
    CHECK(info_of(asset)->joint_count == 15);
    OK(load_with("examples/stick/stick.toml", asset, &graph));
    throng_graph_destroy(graph);
    throng_asset_destroy(asset);
}

TEST(clips_come_over_from_another_asset) {
    ThrongAsset *asset = make_asset(), *source = make_asset();
    ThrongTransferOptions options;
    OK(throng_transfer_defaults(&options, sizeof options));
    options.clips = &(ThrongRenaming){"ten", "brought"};
    options.clip_count = 1;
    FAILS(ARGUMENT, "are the same", throng_asset_transfer_clips(asset, asset, &options));
    OK(throng_asset_transfer_clips(asset, source, &options));
    NEAR(x_of_clip(asset, "output = 'brought'"), 10);
    throng_asset_destroy(asset);
    throng_asset_destroy(source);
}

TEST(a_pack_loads_from_an_odd_address_and_a_later_version_is_named) {
    ThrongAsset *asset = make_asset(), *unpacked;
    ThrongGraph *graph;
    ThrongBytes pack = {0};
    ThrongPackOptions options;
    OK(throng_pack_defaults(&options, sizeof options));
    CHECK(options.max_error == 1e-4F);
    options.max_error = 0;
    FAILS(ARGUMENT, "metres, not 0", throng_asset_pack(asset, "output = 'ramp'", &options, &pack));
    options.max_error = 1e-5F;
    OK(throng_asset_pack(asset, "output = 'ramp'", &options, &pack));
    uint8_t *memory = malloc(pack.size + 1), *odd = memory + 1;
    memcpy(odd, pack.data, pack.size);
    OK(throng_graph_from_pack(odd, pack.size, &graph));
    NEAR(x_in(graph), 0.25);
    OK(throng_asset_from_pack(odd, pack.size, &unpacked));
    NEAR(x_of_clip(unpacked, "output = 'five'"), 5);

    FAILS(INVALID, "cut off", throng_graph_from_pack(odd, pack.size - 1, &graph));
    odd[8] = 9;
    FAILS(UNSUPPORTED, "has version 9, but throng reads version 1", throng_graph_from_pack(odd, pack.size, &graph));
    free(memory);
    throng_bytes_free(&pack);
    throng_asset_destroy(asset);
    throng_asset_destroy(unpacked);
}
