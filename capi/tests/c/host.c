// The host's threads and memory. The linker's --wrap sends the library's allocations and threads through here.

#include "fixture.h"

#include <glob.h>
#include <pthread.h>
#include <time.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
static size_t allocations, threads_started;

#define COUNTED(counter, result, function, parameters, arguments)                                                      \
    result __real_##function parameters;                                                                               \
    result __wrap_##function parameters {                                                                              \
        __atomic_fetch_add(&(counter), 1, __ATOMIC_RELAXED);                                                           \
        return __real_##function arguments;                                                                            \
    }

COUNTED(allocations, void *, malloc, (size_t size), (size))
COUNTED(allocations, void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(allocations, void *, realloc, (void *memory, size_t size), (memory, size))
COUNTED(allocations, int, posix_memalign, (void **memory, size_t alignment, size_t size), (memory, alignment, size))
COUNTED(threads_started, int, pthread_create, (pthread_t * id, void *options, void *(*run)(void *), void *data),
        (id, options, run, data))
// NOLINTEND(bugprone-reserved-identifier)

enum { THREADS = 8, CROWD = 1003 };

typedef struct Job {
    ThrongTask task;
    void *data;
    size_t index;
} Job;

static void *run_job(void *context) {
    const Job *job = context;
    job->task(job->data, job->index);
    return NULL;
}

// A thread for each task. `context` counts them.
static void run_on_threads(void *context, size_t count, ThrongTask task, void *data) {
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    CHECK(count <= THREADS);
    for (size_t index = 0; index < count; index++) {
        jobs[index] = (Job){task, data, index};
        CHECK(pthread_create(&threads[index], NULL, run_job, &jobs[index]) == 0);
    }
    for (size_t index = 0; index < count; index++) {
        CHECK(pthread_join(threads[index], NULL) == 0);
    }
    *(size_t *)context += count;
}

// The hash of every character's matrices, at every tenth step. It is 0 if the processor lacks the back end.
static uint64_t hash_of_crowd(const ThrongScheduler *scheduler, const char *backend, bool is_reversed) {
    static ThrongCharacter ids[CROWD];
    static uint32_t seeds[CROWD];
    ThrongCrowdOptions options;
    Scene scene = {compile(HERO), NULL, {0, 0}};
    OK(throng_crowd_defaults(&options, sizeof options));
    options.scheduler = scheduler;
    options.backend = backend;
    if (throng_crowd_create(scene.graph, &options, &scene.crowd) != THRONG_OK) {
        CHECK(backend != NULL && strncmp(backend, "avx", 3) == 0);
        close_scene(scene);
        return 0;
    }
    for (uint32_t place = 0; place < CROWD; place++) {
        seeds[place] = is_reversed ? CROWD - 1 - place : place;
    }
    OK(throng_crowd_spawn(scene.crowd, seeds, ids, CROWD));
    const ThrongParameter speed = parameter(scene, "speed"), moving = parameter(scene, "moving");
    const ThrongNode upper = node(scene, "upper");
    const ThrongName swing = name(scene, "swing");

    uint64_t hash = EMPTY_HASH;
    for (uint32_t step = 0; step < (is_quick ? 2 : 600); step++) {
        for (uint32_t who = step % 10; who < CROWD; who += 10) {
            // Reversing is its own inverse, so a seed's entry is also its place.
            const ThrongCharacter id = ids[seeds[who]];
            OK(throng_crowd_set_float(scene.crowd, id, speed, (float)(who % 31) / 10));
            OK(throng_crowd_set_bool(scene.crowd, id, moving, (who + step) % 70 < 40));
            if ((who / 10 + step / 10) % 13 == 0) {
                OK(throng_crowd_play(scene.crowd, id, upper, swing, NULL, NULL));
            }
        }
        OK(throng_crowd_update(scene.crowd, 1.0F / 60));
        for (uint32_t who = 0; who < CROWD && step % 10 == 1; who++) {
            const ThrongMatrix *matrices;
            OK(throng_crowd_skinning(scene.crowd, ids[seeds[who]], 0, &matrices, NULL));
            mix(&hash, matrices, 3 * sizeof *matrices);
        }
    }
    close_scene(scene);
    return hash;
}

TEST(the_bits_are_the_same_on_any_threads_order_and_instruction_set) {
    const size_t threads_before = threads_started;
    const uint64_t expected = hash_of_crowd(NULL, "portable", false);
    CHECK(threads_started == threads_before);

    size_t tasks = 0;
    ThrongScheduler *scheduler;
    OK(throng_scheduler_create(THREADS, run_on_threads, &tasks, &scheduler));
    const uint64_t avx2 = hash_of_crowd(scheduler, "avx2", false), avx512 = hash_of_crowd(NULL, "avx512", true);
    CHECK((avx2 == 0 || avx2 == expected) && (avx512 == 0 || avx512 == expected));
    CHECK(hash_of_crowd(scheduler, NULL, true) == expected);
    CHECK(tasks > 0 && threads_started == threads_before + tasks);
    throng_scheduler_destroy(scheduler);
}

static size_t living_threads(void) {
    glob_t found;
    CHECK(glob("/proc/self/task/*", 0, NULL, &found) == 0);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

TEST(the_librarys_own_pool_starts_on_request_and_ends) {
    const size_t threads_before = threads_started;
    ThrongScheduler *pool;
    OK(throng_scheduler_create_pool(2, &pool));
    CHECK(threads_started > threads_before);
    CHECK(hash_of_crowd(pool, NULL, false) == hash_of_crowd(NULL, NULL, false));
    throng_scheduler_destroy(pool);
    for (int tries = 0; living_threads() > 1; tries++) {
        CHECK(tries < 6000);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
}

typedef struct Heap {
    size_t used, limit, misalignment;
} Heap;

static void *allocate(void *context, size_t size, size_t alignment) {
    Heap *heap = context;
    void *memory = NULL;
    if (size > heap->limit - heap->used || posix_memalign(&memory, alignment, size + heap->misalignment) != 0) {
        return NULL;
    }
    heap->used += size;
    return (char *)memory + heap->misalignment;
}

static void release(void *context, void *memory, size_t size, size_t alignment) {
    Heap *heap = context;
    heap->used -= size;
    free((char *)memory - (uintptr_t)memory % alignment);
}

TEST(a_crowd_lives_in_the_hosts_memory_and_survives_running_out) {
    static ThrongCharacter ids[10000];
    Heap heap = {0, 500000, 0};
    ThrongCrowdOptions options = all_outputs();
    options.allocator = (ThrongAllocator){allocate, release, &heap};
    Scene scene = open_scene_with("output = 'ramp'", &options);
    OK(throng_crowd_reserve(scene.crowd, 100));
    const size_t reserved = heap.used;
    OK(throng_crowd_spawn(scene.crowd, NULL, ids, 100));
    CHECK(heap.used == reserved && reserved > 101 * (3 * sizeof(ThrongMatrix)));

    FAILS(LIMIT, "", throng_crowd_spawn(scene.crowd, NULL, ids, LENGTH(ids)));
    FAILS(LIMIT, "", throng_crowd_reserve(scene.crowd, SIZE_MAX));
    heap.limit = SIZE_MAX;
    heap.misalignment = 16;
    FAILS(LIMIT, "", throng_crowd_spawn(scene.crowd, NULL, ids, LENGTH(ids)));
    ThrongCrowdInfo info;
    OK(throng_crowd_info(scene.crowd, &info));
    CHECK(info.character_count == 101);
    NEAR(x_after(scene, 0.25F), 0.25);
    close_scene(scene);
    CHECK(heap.used == 0);
}

TEST(a_frame_allocates_nothing) {
    Scene scene = open_scene(HERO);
    const ThrongParameter speed = parameter(scene, "speed");
    const ThrongNode upper = node(scene, "upper");
    const ThrongDriven driven = {name(scene, "ten"), 0, 0.5F};
    const ThrongName swing = name(scene, "swing");
    ThrongMatrix matrices[3];
    ThrongTarget target;
    ThrongWork work;
    ThrongBytes snapshot = {0};
    OK(throng_target_defaults(&target, sizeof target));
    target.data = matrices;
    target.data_size = target.stride = sizeof matrices;
    OK(throng_work_defaults(&work, sizeof work));
    work.dt = 0.3F;
    work.targets = &target;
    work.target_count = 1;

    // The first frame makes room for the arguments and the snapshot.
    size_t before = 0;
    for (int frame = 0; frame < 5; frame++) {
        uint64_t hash = EMPTY_HASH;
        OK(throng_crowd_snapshot(scene.crowd, &snapshot));
        OK(throng_crowd_set_column(scene.crowd, speed, THRONG_TYPE_FLOAT, &(float){2}, 4, NULL, 1));
        OK(throng_crowd_drive(scene.crowd, scene.id, upper, &driven, 1));
        OK(throng_crowd_play(scene.crowd, scene.id, upper, swing, NULL, NULL));
        OK(throng_crowd_run(scene.crowd, &work));
        OK(throng_crowd_update(scene.crowd, 0.1F));
        mix_frame(&hash, scene);
        before = frame == 0 ? allocations : before;
    }
    CHECK(before > 0 && allocations == before);
    throng_bytes_free(&snapshot);
    close_scene(scene);
}
