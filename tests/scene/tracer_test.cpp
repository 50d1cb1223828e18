// The GPU ray tracer, against Embree and against cases whose hits are known.
#include "support/tracing.h"

#include "base/access.h"
#include "base/workers.h"
#include "bvh/bvh.h"

namespace aglow::tests {
namespace {

dmat4 randomPose(Random& random) {
    const dvec3 offset = random.point(8);
    const dvec3 scale = glm::abs(random.point(1.5F)) + 0.2F;
    const double mirror = random.between(-1, 3) < 0 ? -1 : 1;
    return glm::scale(glm::translate(dmat4(1), offset) * random.rotation(), scale * dvec3(mirror, 1, 1));
}

Model randomSoups(Random& random) {
    Model model;
    model.materials.emplace_back();
    for (size_t i = 0; i < 24; ++i) {
        if (i < 6) {
            ModelMesh& mesh = model.meshes.emplace_back();
            for (uint32_t triangle = 0; triangle < 1U << (2 * i); ++triangle) {
                const vec3 centre = random.point(2);
                const float size = std::exp2(random.between(-5, 1));
                for (int corner = 0; corner < 3; ++corner) {
                    mesh.indices.push_back(mesh.positions.size());
                    mesh.positions.push_back(centre + random.point(size));
                }
            }
        }
        model.instances.push_back({"soup", i % 6, 0, randomPose(random)});
    }
    return model;
}

TEST(Tracer, AgreesWithEmbreeOnRandomScenesAsTheyChange) {
    for (uint32_t seed = 1; seed <= 4; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Model model = randomSoups(random);
        TestScene setup(model, Gi::None);
        expectEmbreeAgrees(setup, model, randomRays(random));

        // The first round takes instances out of the static BLAS; the second refits the TLAS.
        for (int round = 0; round < 2; ++round) {
            for (size_t i = seed % 2; i < model.instances.size(); i += seed) {
                model.instances[i].worldFromMesh = randomPose(random);
                orThrow(setup.scene.setTransform(setup.handles.instances[i],
                                                 toTransform(model.instances[i].worldFromMesh)));
            }
            expectEmbreeAgrees(setup, model, randomRays(random));
        }

        for (int i = 0; i < 8; ++i) {
            orThrow(setup.scene.removeInstance(setup.handles.instances[model.instances.size() - 1]));
            model.instances.pop_back();
        }
        expectEmbreeAgrees(setup, model, randomRays(random));
    }
}

TEST(Tracer, AgreesWithEmbreeOnALargeTreeAndOnManyCopies) {
    Random random(5);
    Model model;
    ModelMesh fine;
    ModelMesh ball;
    assets::addSphere(fine, vec3(0), 5, 300);
    assets::addSphere(ball, vec3(0), 0.3F, 16);
    assets::addObject(model, "fine", fine, {});
    assets::addObject(model, "ball", ball, {});
    for (int i = 0; i < 500; ++i) {
        model.instances.push_back({"copy", 1, 1, randomPose(random)});
    }
    TestScene setup(model, Gi::None);
    expectEmbreeAgrees(setup, model, randomRays(random));
}

// With ray queries each has a structure of its own, and there are more than the device has allocations.
TEST(Tracer, AgreesWithEmbreeOnThousandsOfMovingMeshesBeforeAndAfterTheyAreCompacted) {
    Random random(7);
    Model model;
    for (size_t i = 0; i < 4200; ++i) {
        assets::addObject(model, "prop", box(vec3(0), glm::abs(random.point(0.4F)) + 0.1F), {});
    }
    TestScene setup(model, Gi::None);
    for (size_t i = 0; i < model.instances.size(); ++i) {
        model.instances[i].worldFromMesh = randomPose(random);
        orThrow(setup.scene.setInstance(setup.handles.instances[i],
                                        {.mesh = setup.handles.meshes[i],
                                         .worldFromMesh = toTransform(model.instances[i].worldFromMesh),
                                         .dynamic = true}));
    }
    expectEmbreeAgrees(setup, model, randomRays(random));
    if (!vulkan().usesRayQuery()) {
        return;
    }
    const uint64_t built = bytesNamed("scene.structures");
    setup.run(4);
    EXPECT_LE(bytesNamed("scene.scratch"), 32U << 20U);
    expectEmbreeAgrees(setup, model, randomRays(random));
    EXPECT_LT(bytesNamed("scene.structures"), built + (1U << 20U)) << "each frame must let go of what it replaced";
    setup.run(40);
    expectEmbreeAgrees(setup, model, randomRays(random));
    EXPECT_LT(bytesNamed("scene.structures"), built * 9 / 10);
}

TEST(Tracer, NoRaySlipsThroughEdgesOrVertices) {
    for (const bool moved : {false, true}) {
        Random random(6);
        Model model = lampInSphere(true);
        const dmat4 pose = glm::translate(dmat4(1), {3, -2, 7}) * random.rotation();
        model.instances[0].worldFromMesh = moved ? dmat4(1) : pose;
        TestScene setup(model, Gi::None);
        setup.run(1);
        orThrow(setup.scene.setTransform(setup.handles.instances[0], toTransform(pose)));

        const ModelMesh& mesh = model.meshes[0];
        std::vector<TestRay> rays;
        for (size_t i = 0; i + 1 < mesh.indices.size(); ++i) {
            for (const float along : {0.0F, 0.5F, random.between(0, 1)}) {
                const vec3 onEdge =
                    glm::mix(mesh.positions[mesh.indices[i]], mesh.positions[mesh.indices[i + 1]], along);
                const vec3 origin = transformPoint(pose, random.point(1));
                rays.push_back({.origin = origin, .direction = vec3(transformPoint(pose, onEdge)) - origin});
            }
        }
        const std::vector<TraceResult> results = traceRays(setup, rays);
        EXPECT_EQ(
            std::ranges::count_if(results, [](const TraceResult& c) { return c.distance < 0 || c.occluded == 0; }), 0);
    }
}

TEST(Tracer, ADegenerateChainOfTrianglesDoesNotOverflowTheStack) {
    // Each triangle is a little larger than the last and lies just behind it, so the SAH favours one long chain.
    Model model;
    ModelMesh mesh;
    for (uint32_t i = 0; i < 3000; ++i) {
        const float size = 1e-9F * std::pow(1.015F, static_cast<float>(i));
        for (const vec3 corner : {vec3(-1, -1, 1), vec3(2, -1, 1), vec3(-1, 2, 1)}) {
            mesh.indices.push_back(mesh.positions.size());
            mesh.positions.push_back(corner * size);
        }
    }
    assets::addObject(model, "chain", mesh, {});
    TestScene setup(model, Gi::None);
    EXPECT_NEAR(traceRays(setup, {{.origin = vec3(0), .direction = {0, 0, 1}}}).front().distance, 1e-9F, 1e-12F);
}

TEST(Tracer, LongTrianglesAreSplitAndStillHit) {
    Random random(9);
    ModelMesh mesh;
    std::vector<bvh::Quad> slivers;
    for (uint32_t i = 0; i < 600; ++i) {
        const vec3 a = random.point(8);
        bvh::Quad& sliver = slivers.emplace_back(
            bvh::Quad{.a = a, .b = a + random.point(0.6F), .c = a + random.point(i % 4 == 0 ? 9 : 0.3F)});
        sliver.d = sliver.c;
        mesh.positions.insert(mesh.positions.end(), {sliver.a, sliver.b, sliver.c});
        mesh.indices.insert(mesh.indices.end(), {3 * i, 3 * i + 1, 3 * i + 2});
    }
    ASSERT_GT(bvh::buildBvh(slivers, bvh::BvhPreference::Fast, {}).order.size(), 700U) << "many must be split";

    Model model;
    assets::addObject(model, "slivers", mesh, {});
    TestScene setup(model, Gi::None);
    expectEmbreeAgrees(setup, model, randomRays(random));
}

TEST(Tracer, AFoldedQuadIsHitOnItsNearerTriangleFromEitherSide) {
    ModelMesh fold;
    fold.positions = {{0, 0, 0}, {1, 1, 0.5F}, {0, 0, 1}, {1, -1, 0.5F}};
    fold.indices = {0, 1, 2, 2, 3, 0};
    Model model;
    assets::addObject(model, "fold", fold, {});
    TestScene setup(model, Gi::None);
    const std::vector<TraceResult> hits = traceRays(setup, {{.origin = {0.5F, 5, 0.5F}, .direction = {0, -1, 0}},
                                                            {.origin = {0.5F, -5, 0.5F}, .direction = {0, 1, 0}},
                                                            {.origin = {0.5F, 0, 0.5F}, .direction = {0, -1, 0}}});
    EXPECT_FLOAT_EQ(hits[0].distance, 4.5F);
    EXPECT_FLOAT_EQ(hits[1].distance, 4.5F);
    EXPECT_FLOAT_EQ(hits[2].distance, 0.5F);
}

TEST(Tracer, AMeshTakesOnlyItsOwnVerticesFromItsBaseVertexOn) {
    const vec3 broken(std::numeric_limits<float>::quiet_NaN());
    const std::vector<vec3> shared{broken, broken, {0, 1, 0}, {0, 1, 1}, {1, 1, 0}, broken};
    const std::array<uint16_t, 3> indices{0, 1, 2};
    TestScene setup({}, Gi::None);
    const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = shared, .indices = indices, .baseVertex = 2}));
    ASSERT_TRUE(setup.scene.addInstance({.mesh = mesh}));
    EXPECT_FLOAT_EQ(traceDown(setup, 0.2F, 0.2F).distance, 4);
    orThrow(setup.scene.deformMesh(mesh, std::array{vec3(0, 2, 0), vec3(0, 2, 1), vec3(1, 2, 0)}));
    EXPECT_FLOAT_EQ(traceDown(setup, 0.2F, 0.2F).distance, 3);
    EXPECT_TRUE(failsWith(setup.scene.addMesh({.positions = shared, .indices = indices, .baseVertex = 4}),
                          ErrorCode::InvalidArgument, "index 2"));
}

Model floorOf(const Material& material) {
    Model model;
    assets::addObject(model, "floor", quad({0, 0, 0}, {0, 0, 1}, {1, 0, 0}), material);
    return model;
}

TEST(Tracer, AlphaBelowTheCutoffIsAHoleToEveryRay) {
    Model model = floorOf({.alphaCutoff = 0.5F});
    model.textures.push_back({{2, 1, {255, 255, 255, 0, 255, 255, 255, 255}}});
    model.materials[0].albedoTexture = 0;
    TestScene setup(model, Gi::None);
    for (const float x : {0.0F, 10.0F}) { // In the static BLAS, then as an instance of its own.
        orThrow(setup.scene.setTransform(setup.handles.instances[0], {.origin = {x, 0, 0}}));
        EXPECT_EQ(traceDown(setup, x + 0.4F, 0.25F).distance, -1);
        EXPECT_EQ(traceDown(setup, x + 0.4F, 0.25F).occluded, 0);
        EXPECT_FLOAT_EQ(traceDown(setup, x + 0.4F, 0.75F).distance, 5);
    }
    orThrow(setup.scene.setMaterial(setup.handles.materials[0], {}));
    EXPECT_FLOAT_EQ(traceDown(setup, 10.4F, 0.25F).distance, 5);
}

TEST(Tracer, InstancesHideFromTheRaysThatTheyAreToldTo) {
    TestScene setup({}, Gi::None);
    const ModelMesh floor = floorOf({}).meshes[0];
    Instance instance{.mesh = orThrow(setup.scene.addMesh({.positions = floor.positions, .indices = floor.indices})),
                      .castsShadow = false};
    const InstanceHandle handle = orThrow(setup.scene.addInstance(instance));
    EXPECT_THAT(traceDown(setup, 0.4F, 0.5F), testing::FieldsAre(5, 0, 0, 0));
    instance.castsShadow = true;
    instance.inIndirectLight = false;
    orThrow(setup.scene.setInstance(handle, instance));
    EXPECT_THAT(traceDown(setup, 0.4F, 0.5F), testing::FieldsAre(-1, -1, 1, 0));
}

TEST(Tracer, AMirrorKeepsTheFrontInFront) {
    TestScene setup(floorOf({}), Gi::None);
    EXPECT_EQ(traceDown(setup, 0.4F, 0.5F).backFace, 0);
    orThrow(setup.scene.setTransform(setup.handles.instances[0], {.x = {-1, 0, 0}}));
    EXPECT_THAT(traceDown(setup, -0.4F, 0.5F), testing::FieldsAre(5, 0, 1, 0));
    orThrow(setup.scene.setTransform(setup.handles.instances[0], {.y = {0, -1, 0}}));
    EXPECT_THAT(traceDown(setup, 0.4F, 0.5F), testing::FieldsAre(5, 0, 1, 1));
}

TEST(Tracer, ReadsStridedVerticesAndShortIndicesAndReplacesMeshes) {
    struct FatVertex {
        vec3 position;
        std::array<float, 5> other{};
    };
    const std::array<FatVertex, 3> vertices{{{{0, 1, 0}}, {{0, 1, 1}}, {{1, 1, 0}}}};
    const std::array<uint16_t, 3> indices{0, 1, 2};
    TestScene setup({}, Gi::None);
    const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = vertices, .indices = indices}));
    ASSERT_TRUE(setup.scene.addInstance({.mesh = mesh}));
    EXPECT_FLOAT_EQ(traceDown(setup, 0.2F, 0.2F).distance, 4);

    const std::vector<float> unindexed{0, 3, 0, 0, 3, 1, 1, 3, 0};
    orThrow(setup.scene.setMesh(mesh, {.positions = unindexed}));
    EXPECT_FLOAT_EQ(traceDown(setup, 0.2F, 0.2F).distance, 2);
}

TEST(Tracer, MovingAnInstanceUploadsNoMesh) {
    Model model;
    ModelMesh ball;
    assets::addSphere(ball, vec3(0), 1, 128);
    assets::addObject(model, "still", ball, {});
    TestScene setup(model, Gi::None);
    const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = ball.positions, .indices = ball.indices}));
    const InstanceHandle moving = orThrow(setup.scene.addInstance({.mesh = mesh, .dynamic = true}));
    gpu::Device& device = *implOf(vulkan().context());
    setup.run(1);
    EXPECT_GT(device.frame().stagedBytes, 1'000'000U);
    setup.run(2);
    const uint64_t held = device.bytesHeldBy("gpu.staging");
    orThrow(setup.scene.setTransform(moving, {.origin = {10, 0, 0}}));
    EXPECT_NEAR(traceDown(setup, 10, 0).distance, 4, 1e-3);
    EXPECT_EQ(device.frame().stagedBytes, 0U);
    EXPECT_EQ(device.bytesHeldBy("gpu.staging"), held);
}

} // namespace
} // namespace aglow::tests
