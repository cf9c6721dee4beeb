// Times a workload through the C API, with the flags and the output of examples/workloads. Run it from the workspace's
// folder, where it finds the graphs.

#include "../tests/c/check.h"

#include <time.h>

enum { WARM_UP = 10 };

static const char USAGE[] = "usage: workloads ASSET [--workload layered] [--characters N] [--frames N] [--lanes N]\n"
                            "  [--threads N] [--decide-only] [--set-parameters | --set-parameters-singly]\n";

// A character's value is between `low` and `high`, by its random number of the same index.
static const struct {
    const char *name;
    float low, high;
} PARAMETERS[] = {
    {"speed", 0, 3},     {"move_phase", 0, 1}, {"reload_phase", 0, 1},      {"reload", 0.3F, 1},
    {"hit_phase", 0, 1}, {"hit", 0.2F, 1},     {"lift_left", 0.05F, 0.12F}, {"lift_right", 0.05F, 0.12F},
};

typedef struct Settings {
    const char *asset;
    size_t characters, frames, lanes, threads;
    bool decide_only, set_columns, set_singly;
} Settings;

typedef struct Scene {
    ThrongCrowd *crowd;
    ThrongCharacter *ids;
    ThrongParameter handles[LENGTH(PARAMETERS)];
    // One column after another.
    float *values;
} Scene;

static void require(bool holds) {
    if (!holds) {
        fputs(USAGE, stderr);
        exit(2);
    }
}

static size_t number(const char *text) {
    char *end = NULL;
    const long value = text == NULL ? 0 : strtol(text, &end, 10);
    require(value > 0 && *end == '\0');
    return (size_t)value;
}

static Settings parse(char **word) {
    Settings settings = {NULL, 10000, 200, 0, 1, false, false, false};
    for (; *word != NULL; word++) {
        if (strcmp(*word, "--workload") == 0) {
            require(*++word != NULL && strcmp(*word, "layered") == 0);
        } else if (strcmp(*word, "--characters") == 0) {
            settings.characters = number(*++word);
        } else if (strcmp(*word, "--frames") == 0) {
            settings.frames = number(*++word);
        } else if (strcmp(*word, "--lanes") == 0) {
            settings.lanes = number(*++word);
            require(settings.lanes == 4 || settings.lanes == 8 || settings.lanes == 16);
        } else if (strcmp(*word, "--threads") == 0) {
            settings.threads = number(*++word);
        } else if (strcmp(*word, "--decide-only") == 0) {
            settings.decide_only = true;
        } else if (strcmp(*word, "--set-parameters") == 0) {
            settings.set_columns = true;
        } else if (strcmp(*word, "--set-parameters-singly") == 0) {
            settings.set_singly = true;
        } else {
            require(settings.asset == NULL && **word != '-');
            settings.asset = *word;
        }
    }
    require(settings.asset != NULL);
    return settings;
}

// As in examples/workloads.
static float random_number(size_t character, size_t stream) {
    uint32_t x = (uint32_t)(character * 16 + stream + 1);
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return (float)((x ^ x >> 16) >> 8) / (1 << 24);
}

static void set_columns(const Scene *scene, size_t count) {
    for (size_t column = 0; column < LENGTH(PARAMETERS); column++) {
        const float *values = scene->values + column * count;
        OK(throng_crowd_set_column(scene->crowd, scene->handles[column], THRONG_TYPE_FLOAT, values, 4, NULL, count));
    }
}

static void set_singly(const Scene *scene, size_t count) {
    ThrongStatus any = THRONG_OK;
    for (size_t index = 0; index < count; index++) {
        for (size_t column = 0; column < LENGTH(PARAMETERS); column++) {
            const float value = scene->values[column * count + index];
            any |= throng_crowd_set_float(scene->crowd, scene->ids[index], scene->handles[column], value);
        }
    }
    OK(any);
}

static Scene open_scene(const Settings *settings, const ThrongGraph *graph) {
    const size_t count = settings->characters, lanes = settings->lanes;
    Scene scene = {NULL, calloc(count, sizeof *scene.ids), {{0, 0}}, calloc(count, LENGTH(PARAMETERS) * sizeof(float))};
    CHECK(scene.ids != NULL && scene.values != NULL);
    ThrongScheduler *pool = NULL;
    if (settings->threads > 1) {
        OK(throng_scheduler_create_pool(settings->threads, &pool));
    }
    ThrongCrowdOptions options;
    OK(throng_crowd_defaults(&options, sizeof options));
    options.scheduler = pool;
    options.backend = lanes == 16 ? "avx512" : lanes == 8 ? "avx2" : lanes == 4 ? "portable" : NULL;
    OK(throng_crowd_create(graph, &options, &scene.crowd));
    throng_scheduler_destroy(pool);
    OK(throng_crowd_spawn(scene.crowd, NULL, scene.ids, count));

    for (size_t column = 0; column < LENGTH(PARAMETERS); column++) {
        const float low = PARAMETERS[column].low, high = PARAMETERS[column].high;
        OK(throng_graph_find_parameter(graph, PARAMETERS[column].name, &scene.handles[column]));
        for (size_t index = 0; index < count; index++) {
            scene.values[column * count + index] = low + (high - low) * random_number(index, column);
        }
    }
    set_columns(&scene, count);
    return scene;
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// The median frame's nanoseconds.
static double time_frames(const Settings *settings, const Scene *scene) {
    double *times = calloc(WARM_UP + settings->frames, sizeof *times);
    CHECK(times != NULL);
    for (size_t frame = 0; frame < WARM_UP + settings->frames; frame++) {
        const double start = nanoseconds();
        if (settings->set_columns) {
            set_columns(scene, settings->characters);
        }
        if (settings->set_singly) {
            set_singly(scene, settings->characters);
        }
        OK((settings->decide_only ? throng_crowd_advance : throng_crowd_update)(scene->crowd, 1.0F / 60));
        times[frame] = nanoseconds() - start;
    }
    qsort(times + WARM_UP, settings->frames, sizeof *times, compare);
    const double median = times[WARM_UP + settings->frames / 2];
    free(times);
    return median;
}

int main(int argc, char **argv) {
    const Settings settings = parse(argv + (argc > 0));
    ThrongAsset *asset;
    ThrongGraph *graph;
    OK(throng_asset_load(settings.asset, NULL, &asset));
    ThrongLoadOptions options;
    OK(throng_load_defaults(&options, sizeof options));
    options.asset = asset;
    OK(throng_graph_load("examples/workloads/layered.toml", &options, &graph));
    const Scene scene = open_scene(&settings, graph);
    const double median = time_frames(&settings, &scene);

    const ThrongGraphInfo *graph_info;
    ThrongCrowdInfo info;
    OK(throng_graph_info(graph, &graph_info));
    OK(throng_crowd_info(scene.crowd, &info));
    printf("{\"bytes_per_character\":%zu,\"characters\":%zu,\"crowds\":1,\"frames\":%zu,\"lanes\":%zu,"
           "\"ns_per_character\":%.1f,\"workload\":\"layered\"}\n",
           graph_info->state_bytes, settings.characters, settings.frames, info.lanes,
           median / (double)settings.characters);
    free(scene.ids);
    free(scene.values);
    throng_crowd_destroy(scene.crowd);
    throng_graph_destroy(graph);
    throng_asset_destroy(asset);
    return 0;
}
