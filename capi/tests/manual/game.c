// A game around the C blocks of docs/c-api.md, which .ci/capi numbers and puts in files. It is only compiled.

#include "throng.h"

enum { COUNT = 100 };

typedef struct Agent {
    float speed;
    float position[3];
} Agent;

extern Agent agents[COUNT];
extern ThrongEvent *events;
extern ThrongCharacter *visible;
extern size_t capacity, visible_count, mapped_size;
extern void *mapped;

void check(ThrongStatus status);
ThrongEvent *grow(ThrongEvent *list, size_t length);
void play_footstep(uint32_t character);
void move_and_collide(Agent *agent, const ThrongRootMotion *motion);
void upload(const void *data, size_t size);
void parallel_for(void *jobs, size_t count, ThrongTask task, void *data);

#include "block-3.inc"

void play(void *jobs, float dt) {
#include "block-1.inc"
#include "block-2.inc"
#include "block-4.inc"
#include "block-5.inc"
}
