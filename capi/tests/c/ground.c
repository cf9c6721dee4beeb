// The ways to answer rays.

#include "fixture.h"

// The arm rests 1 m over the ground, and follows it.
static const char *const HUGGING = JSON({"output": "five", "controls": [{"type": "hug_ground", "joint": "arm"}]});

static float arm_height(Scene scene) {
    const ThrongMatrix *model;
    OK(throng_crowd_update(scene.crowd, 0.1F));
    OK(throng_crowd_model(scene.crowd, scene.id, &model, NULL));
    return model[1].rows[1][3];
}

// A level floor at the height in `context`.
static void cast_on_floor(void *context, const ThrongRay *rays, ThrongHit *hits, size_t count) {
    for (size_t index = 0; index < count; index++) {
        CHECK(rays[index].character == 0 && rays[index].joint == 1 && rays[index].direction[1] == -1);
        hits[index] = (ThrongHit){true, rays[index].origin[1] - *(float *)context, {0, 1, 0}};
    }
}

TEST(a_callback_answers_within_the_frame) {
    Scene scene = open_scene(HUGGING);
    float height = 0.25F;
    ThrongGround *ground;
    OK(throng_ground_create(cast_on_floor, &height, &ground));
    OK(throng_crowd_set_ground(scene.crowd, ground));
    throng_ground_destroy(ground);
    NEAR(arm_height(scene), 1.25);
    height = -0.125F;
    NEAR(arm_height(scene), 0.875);
    OK(throng_crowd_set_ground(scene.crowd, NULL));
    height = 0.25F;
    NEAR(arm_height(scene), 0.875);
    close_scene(scene);
}

TEST(listed_rays_are_answered_for_the_next_frame) {
    Scene scene = open_scene(HUGGING);
    ThrongRay ray;
    ThrongHit hit;
    size_t count;
    NEAR(arm_height(scene), 1);
    OK(throng_crowd_rays(scene.crowd, &ray, 1, &count));
    CHECK(count == 1);
    cast_on_floor(&(float){0.25F}, &ray, &hit, 1);
    OK(throng_crowd_answer_rays(scene.crowd, &ray, &hit, 1));
    NEAR(arm_height(scene), 1.25);
    ray.probe = 99;
    FAILS(ARGUMENT, "ray 0", throng_crowd_answer_rays(scene.crowd, &ray, &hit, 1));

    ThrongGround *plane;
    OK(throng_ground_create_plane((float[]){0, -0.25F, 0}, (float[]){0, 1, 0}, &plane));
    OK(throng_crowd_cast_rays(scene.crowd, plane));
    NEAR(arm_height(scene), 0.75);
    throng_ground_destroy(plane);
    FAILS(ARGUMENT, "not zero", throng_ground_create_plane((float[3]){0}, (float[3]){0}, &plane));
    close_scene(scene);
}

TEST(a_height_field_answers_the_hosts_own_rays) {
    ThrongGround *slope;
    ThrongRay rays[] = {{{11, 5, 21}, {0, -1, 0}, 10, 0, 0, 0}, {{0, 5, 0}, {0, -1, 0}, 10, 0, 0, 0}};
    ThrongHit hits[2];
    OK(throng_ground_create_height_field(10, 20, 4, 2, (float[]){0, 2, 0, 2}, 4, &slope));
    OK(throng_ground_cast(slope, rays, hits, 2));
    CHECK(hits[0].is_hit && !hits[1].is_hit);
    NEAR(hits[0].distance, 4.5);
    rays[1].length = NAN;
    FAILS(ARGUMENT, "ray 1 is not finite", throng_ground_cast(slope, rays, hits, 2));
    throng_ground_destroy(slope);
}
