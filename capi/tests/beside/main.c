// One program with throng and another Rust static library.

#include <throng.h>

uint32_t other_sum(uint32_t count);

int main(void) {
    ThrongGraph *graph;
    const bool is_loaded = throng_graph_load("examples/stick/stick.toml", NULL, &graph) == THRONG_OK;
    throng_graph_destroy(graph);
    return is_loaded && other_sum(5) == 10 ? 0 : 1;
}
