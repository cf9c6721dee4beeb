// An engine that stays in charge: its own threads run the crowd, and the joints land in its own buffer as
// column-major 4x4 matrices, left-handed with Z up and in centimetres.
//
//     cmake -S examples/cpp -B build && cmake --build build && build/crowd examples/stick/stick.toml

#include "thread_pool.hpp"

#include <array>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <throng.h>
#include <vector>

namespace {

using Matrix = std::array<std::array<float, 4>, 4>;

void check(ThrongStatus status) {
    if (status != THRONG_OK) {
        throw std::runtime_error(throng_last_error());
    }
}

// Calls a function that makes an object, and owns the result.
template <typename T, typename Create, typename... Arguments>
auto make(void (*destroy)(T *), Create create, Arguments... arguments) {
    T *object = nullptr;
    check(create(arguments..., &object));
    return std::unique_ptr<T, void (*)(T *)>(object, destroy);
}

void run_tasks(void *pool, std::size_t count, ThrongTask task, void *data) noexcept {
    static_cast<ThreadPool *>(pool)->for_each(count, [=](std::size_t index) { task(data, index); });
}

void run(const char *path) {
    ThreadPool pool(4);
    const auto scheduler = make(throng_scheduler_destroy, throng_scheduler_create, pool.threads(), run_tasks, &pool);
    const auto graph = make(throng_graph_destroy, throng_graph_load, path, nullptr);

    ThrongCrowdOptions options;
    check(throng_crowd_defaults(&options, sizeof options));
    options.scheduler = scheduler.get();
    options.output_count = 0;
    const auto crowd = make(throng_crowd_destroy, throng_crowd_create, graph.get(), &options);

    std::vector<ThrongCharacter> characters(2000);
    check(throng_crowd_spawn(crowd.get(), nullptr, characters.data(), characters.size()));
    ThrongParameter speed;
    check(throng_graph_find_parameter(graph.get(), "speed", &speed));
    for (const ThrongCharacter character : characters) {
        check(throng_crowd_set_float(crowd.get(), character, speed, static_cast<float>(character.index % 15) / 10));
    }

    ThrongTarget target;
    check(throng_target_defaults(&target, sizeof target));
    target.output.kind = THRONG_OUTPUT_MODEL;
    target.layout = THRONG_LAYOUT_COLUMNS4X4;
    target.axes = {THRONG_AXIS_Y, THRONG_AXIS_Z, THRONG_AXIS_X, 100};
    check(throng_target_part_size(&target, graph.get(), &target.stride));
    std::vector<Matrix> matrices(characters.size() * target.stride / sizeof(Matrix));
    target.data = matrices.data();
    target.data_size = matrices.size() * sizeof(Matrix);

    ThrongWork work;
    check(throng_work_defaults(&work, sizeof work));
    work.dt = 1.0F / 60;
    work.targets = &target;
    work.target_count = 1;
    for (int frame = 0; frame < 30; frame++) {
        check(throng_crowd_run(crowd.get(), &work));
    }
    std::cout << characters.size() << " characters on " << pool.threads() << " threads\n"
              << "the first one's hips are at z = " << matrices[0][3][2] << " cm\n";
}

} // namespace

int main(int argc, char **argv) {
    try {
        run(argc > 1 ? argv[1] : "examples/stick/stick.toml");
        return EXIT_SUCCESS;
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
