// Motion vectors, judged by an anti-aliased edge that keeps its coverage only if its history follows it. One frame
// alone would give it 0 or 1.
#include "apps/renderer/glowing_wall.h"

namespace aglow::tests {
namespace {

class MotionVectors : public GlowingWall {
protected:
    void deform(size_t mesh, ModelMesh rest, const vec3& shift) {
        std::ranges::for_each(rest.positions, [&](vec3& position) { position += shift; });
        orThrow(setup->scene.deformMesh(setup->handles.meshes[mesh], rest.positions, rest.normals));
    }
};

TEST_F(MotionVectors, FollowADeformingMeshWhileItsInstanceMovesAndAfterItStops) {
    build(edge(), 1);
    const ModelMesh backdrop = quad({-9, -9, 0}, {18, 0, 0}, {0, 18, 0});
    deform(0, backdrop, vec3(0)); // So that the edge's triangles are not the only ones that are kept.
    deform(1, edge(), vec3(0));
    frames(32);
    for (size_t step = 1; step <= 4; ++step) {
        deform(1, edge(), {5.0F / 12 * static_cast<float>(step), 0, 0});
        moveObjectTo({-2.0 / 12 * static_cast<double>(step), 0, 0});
        EXPECT_THAT(frames(1)[24 + 3 * step], rgbWithin(0.3F, 0.12F)) << step;
    }
    for (size_t step = 1; step <= 3; ++step) {
        moveObjectTo({-(8.0 + 3 * static_cast<double>(step)) / 12, 0, 0});
        EXPECT_THAT(frames(1)[36 - 3 * step], rgbWithin(0.3F, 0.12F)) << step;
    }
}

TEST_F(MotionVectors, VaryAcrossAStretchingTriangle) {
    ModelMesh mesh = edge();
    build(mesh, 1);
    deform(1, mesh, vec3(0));
    frames(32);
    for (size_t step = 1; step <= 4; ++step) {
        for (vec3& position : mesh.positions) {
            position.x += position.x > 0 ? 3.0F / 12 : 0;
        }
        deform(1, mesh, vec3(0));
        EXPECT_THAT(frames(1)[24 + 3 * step], rgbWithin(0.3F, 0.12F)) << step;
    }
}

TEST_F(MotionVectors, AreZeroOnAnObjectFixedToTheCamera) {
    build(quad({-9, -9, 0.75F}, {9 + 0.3F / 48, 0, 0}, {0, 18, 0}), 1);
    frames(32);
    for (int step = 1; step <= 6; ++step) {
        eye += dvec3(0.1, 0.05, step % 2 == 0 ? -0.1 : 0.12);
        moveObjectTo(eye - dvec3(0, 0, 1));
        EXPECT_THAT(frames(1)[24], rgbWithin(0.3F, 0.12F)) << step;
    }
}

} // namespace
} // namespace aglow::tests
