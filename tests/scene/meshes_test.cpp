// Meshes that deform, and meshes that arrive from other threads.
#include "support/tracing.h"

#include "bvh/records.h"

#include <future>

namespace aglow::tests {
namespace {

Model balls() {
    ModelMesh ball;
    assets::addSphere(ball, vec3(0), 4, 40);
    Model model;
    assets::addObject(model, "ball", ball, {}, glm::translate(dmat4(1), {-4, 0, 0}));
    model.instances.push_back({"twin", 0, 0, glm::translate(dmat4(1), {5, 2, 0})});
    assets::addObject(model, "floor", quad({-9, -5, -9}, {0, 0, 18}, {18, 0, 0}), {});
    return model;
}

void twist(ModelMesh& mesh, float turn) {
    for (vec3& position : mesh.positions) {
        position = 1.1 * transformPoint(glm::rotate(dmat4(1), 1.0 * turn * position.y, dvec3(0, 1, 0)),
                                        position + vec3(1, 0, 0));
    }
}

TEST(MeshTracer, AgreesWithEmbreeAsAMeshDeformsAndOthersComeAndGo) {
    Random random(1);
    Model model = balls();
    TestScene setup(model, Gi::None);
    expectEmbreeAgrees(setup, model, randomRays(random));
    for (const float turn : {0.2F, -0.5F}) {
        twist(model.meshes[0], turn);
        orThrow(setup.scene.deformMesh(setup.handles.meshes[0], model.meshes[0].positions));
        expectEmbreeAgrees(setup, model, randomRays(random));
    }

    // More meshes make the GPU's buffers grow. The deformed vertices exist only there, and must survive that.
    const Model more = balls();
    const assets::ModelHandles added = assets::addToScene(more, setup.scene);
    traceDown(setup, 0, 0);
    std::ranges::for_each(added.instances, [&](InstanceHandle one) { orThrow(setup.scene.removeInstance(one)); });
    expectEmbreeAgrees(setup, model, randomRays(random));

    const std::vector<vec3> few(3);
    EXPECT_TRUE(failsWith(setup.scene.deformMesh(setup.handles.meshes[0], few), ErrorCode::InvalidArgument,
                          "number of vertices"));
}

TEST(MeshTracer, DeformsFromTheApplicationsBuffer) {
    Random random(2);
    Model model = balls();
    TestScene setup(model, Gi::None);
    twist(model.meshes[0], 0.3F);
    std::vector<float> words(100); // 400 bytes of offset, and then 20 bytes for each vertex.
    for (const vec3& position : model.meshes[0].positions) {
        words.insert(words.end(), {position.x, position.y, position.z, 0, 0});
    }
    gpu::Device& device = setup.lighting.sceneView().device();
    const gpu::Buffer skinned(device, "tests.vertices", std::span(words).size_bytes());
    vulkan().frame([&](VkCommandBuffer commands) {
        gpu::Recorder(device, commands, "tests.upload").upload(skinned, std::as_bytes(std::span(words)));
    });
    const GpuAttribute positions{skinned.handle(), 400, 20};
    EXPECT_TRUE(failsWith(setup.scene.deformMesh(setup.handles.meshes[0], GpuVertices{positions}),
                          ErrorCode::InvalidArgument, "bounds"));
    orThrow(setup.scene.deformMesh(setup.handles.meshes[0],
                                   GpuVertices{.positions = positions, .bounds = {{-7, -7, -7}, {7, 7, 7}}}));
    expectEmbreeAgrees(setup, model, randomRays(random));
}

TEST(MeshTracer, RefusesVerticesThatOneBindingCannotReach) {
    TestScene setup({}, Gi::None);
    gpu::Device& device = setup.lighting.sceneView().device();
    constexpr uint32_t stride = 2048;
    std::vector<vec3> positions{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    positions.resize(device.limits.maxStorageBufferRange / stride + 2);
    const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = positions, .indices = std::array{0U, 1U, 2U}}));
    const gpu::Buffer skinned(device, "tests.vertices", stride);
    const GpuVertices vertices{.positions = {skinned.handle(), 0, stride}, .bounds = {{}, {1, 1, 1}}};
    EXPECT_TRUE(failsWith(setup.scene.deformMesh(mesh, vertices), ErrorCode::LimitExceeded, "stride"));
}

TEST(MeshTracer, ADeformedEmitterLightsAndShadesFromWhereItIs) {
    Model model;
    assets::addObject(model, "lamp", quad({-1, 9, -1}, {2, 0, 0}, {0, 0, 2}),
                      {.albedo = grey(0), .emission = rgb(warm)});
    TestScene setup(model, Gi::Reference);
    setup.run(1);
    const ModelMesh lowered = quad({-1, 1, -1}, {2, 0, 0}, {0, 0, 2});
    const std::vector<vec3> leaning(lowered.positions.size(), vec3(0.6F, -0.8F, 0));
    orThrow(setup.scene.deformMesh(setup.handles.meshes[0], lowered.positions, leaning));
    setup.measureAt({{{0, 0, 0}}});
    EXPECT_THAT(setup.run(200), allNear(4 * static_cast<float>(cornerIrradiance(1, 1, 1)) * warm, 0.05F));
    const renderer::ViewParams upward{{.eye = dvec3(0), .target = {0, 1, 0}, .up = {0, 0, 1}}, renderer::Aov::Normal};
    const vec3 normal = pixelsOf(setup.render(upward, {1, 1}, 1))[0];
    EXPECT_THAT(normal, rgbWithin(leaning[0], 0.02F));
}

TEST(MeshTracer, MeshesPreparedOnOtherThreadsArriveWithinTheBudget) {
    const Model model = balls();
    std::vector<std::future<Result<PreparedMesh>>> jobs;
    jobs.reserve(model.meshes.size());
    for (const ModelMesh& mesh : model.meshes) {
        jobs.push_back(std::async(std::launch::async, [&] {
            return PreparedMesh::create({.positions = mesh.positions, .indices = mesh.indices});
        }));
    }
    TestScene setup({}, Gi::None);
    std::vector<MeshHandle> meshes;
    std::ranges::transform(jobs, std::back_inserter(meshes),
                           [&](auto& job) { return orThrow(setup.scene.addMesh(orThrow(job.get()))); });
    for (const assets::ModelInstance& instance : model.instances) {
        orThrow(setup.scene.addInstance(
            {.mesh = meshes[instance.mesh], .worldFromMesh = toTransform(instance.worldFromMesh)}));
    }

    // TestScene uploads 65,536 bytes a frame, so the ball's triangles alone need this many frames.
    const size_t minFrames = model.meshes[0].indices.size() / 6 * sizeof(bvh::Quad) / 65536;
    size_t frames = 0;
    for (; std::abs(traceDown(setup, -4, 0).distance - 1) > 0.1F; ++frames) {
        ASSERT_LT(frames, 20U);
        EXPECT_NE(setup.scene.arrivingMeshes(), 0U);
    }
    EXPECT_GE(frames, std::max<size_t>(minFrames, 1));
    traceDown(setup, 0, 0);
    EXPECT_EQ(setup.scene.arrivingMeshes(), 0U);
    Random random(3);
    expectEmbreeAgrees(setup, model, randomRays(random));
    EXPECT_TRUE(failsWith(PreparedMesh::create({}), ErrorCode::InvalidArgument, "positions"));
}

} // namespace
} // namespace aglow::tests
