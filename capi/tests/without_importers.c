// The small library runs a pack, and says what it lacks.

#include "c/check.h"

int main(void) {
    ThrongGraph *graph;
    ThrongAsset *asset;
    ThrongCrowd *crowd;
    ThrongCharacter id;
    FAILS(UNSUPPORTED, "without its `import` feature", throng_asset_load("examples/stick/stick.gltf", NULL, &asset));
    FAILS(UNSUPPORTED, "only from packs", throng_graph_load("examples/stick/stick.toml", NULL, &graph));
    OK(throng_graph_load("tests/packs/version-1.pack", NULL, &graph));
    OK(throng_crowd_create(graph, NULL, &crowd));
    OK(throng_crowd_spawn(crowd, NULL, &id, 1));
    OK(throng_crowd_update(crowd, 0.25F));
    throng_crowd_destroy(crowd);
    throng_graph_destroy(graph);
    return 0;
}
