// Geometry that comes and goes while the scene is in use.
#include "support/tracing.h"

#include "base/access.h"

namespace aglow::tests {
namespace {

Mesh meshOf(const ModelMesh& mesh) {
    return {.positions = mesh.positions, .indices = mesh.indices};
}

ModelMesh wavySheet(uint32_t cells, float phase) {
    ModelMesh mesh;
    assets::addSheet(mesh, uvec2(cells),
                     [&](vec2 p) { return vec3(8 * p.x - 4, std::sin(9 * p.x + 7 * p.y + phase), 4 - 8 * p.y); });
    return mesh;
}

// What a frame of the scene sends to the GPU.
VkDeviceSize uploadedBytes(Scene& scene) {
    VkDeviceSize bytes = 0;
    vulkan().frame([&](VkCommandBuffer commands) {
        orThrow(scene.record(commands));
        bytes = implOf(vulkan().context())->frame().stagedBytes;
    });
    return bytes;
}

// A scene, and what it should hold.
class StreamingTracer : public testing::Test {
protected:
    struct Part {
        ModelMesh mesh;
        dmat4 worldFromMesh;
        MeshHandle meshHandle;
        InstanceHandle instance;
    };

    dmat4 randomPose() { return glm::translate(dmat4(1), dvec3(random.point(6))) * random.rotation(); }

    void add(uint32_t cells, bool isDynamic = false) {
        Part& part = parts.emplace_back(Part{wavySheet(cells, random.between(0, 6)), randomPose(), {}, {}});
        part.meshHandle = orThrow(setup.scene.addMesh(meshOf(part.mesh)));
        part.instance =
            orThrow(setup.scene.addInstance({part.meshHandle, {}, toTransform(part.worldFromMesh), isDynamic}));
    }

    void remove(size_t index) {
        orThrow(setup.scene.removeInstance(parts[index].instance));
        orThrow(setup.scene.removeMesh(parts[index].meshHandle));
        parts.erase(parts.begin() + static_cast<ptrdiff_t>(index));
    }

    // Runs a frame.
    testing::AssertionResult agreesWithEmbree() {
        Model model;
        for (const Part& part : parts) {
            assets::addObject(model, "part", part.mesh, {}, part.worldFromMesh);
        }
        std::vector<TestRay> rays(600);
        std::ranges::generate(rays, [&] { return TestRay{random.point(8), 1e30F, random.direction()}; });
        const std::vector<TraceResult> embree = traceWithEmbree(model, rays);
        std::ranges::for_each(rays, [&](TestRay& ray) { ray.origin -= origin; });
        for (size_t i = 0; const TraceResult& ours : traceRays(setup, rays)) {
            const TraceResult& right = embree[i++];
            const bool isHit = right.occluded != 0;
            const float instance =
                isHit ? static_cast<float>(parts[static_cast<size_t>(right.instance)].instance.index) : -1;
            if (ours.instance != instance || ours.occluded != right.occluded ||
                std::abs(ours.distance - right.distance) > 0.01F) {
                return testing::AssertionFailure() << "a ray met " << ours.instance << " at " << ours.distance
                                                   << ", and not " << instance << " at " << right.distance;
            }
        }
        return testing::AssertionSuccess();
    }

    void finishBuilding() {
        for (int frame = 0; frame == 0 || setup.scene.pendingBuilds() != 0; ++frame) {
            ASSERT_LT(frame, 200);
            held.runAll();
            ASSERT_TRUE(agreesWithEmbree());
        }
    }

    Random random{19};
    HeldTasks held;
    TestScene setup{{}, Gi::None};
    std::vector<Part> parts;
    vec3 origin{0};
};

TEST_F(StreamingTracer, AMeshAppearsAtOnceAndItsChunkIsBuiltByATask) {
    add(20);
    ASSERT_TRUE(agreesWithEmbree());
    held.runAll();
    add(50);
    add(40);
    for (int frame = 0; frame < 3; ++frame) { // The job system is busy.
        ASSERT_TRUE(agreesWithEmbree());
        EXPECT_GT(setup.scene.pendingBuilds(), 0U);
    }
    EXPECT_FALSE(held.tasks.empty());
    finishBuilding();
}

TEST_F(StreamingTracer, AMeshThatDeformsWhileItsTreeIsBuiltKeepsItsPose) {
    add(4);
    ASSERT_TRUE(agreesWithEmbree());
    add(30, true);
    for (int frame = 0; frame < 12; ++frame) {
        if (frame % 4 == 1) {
            parts.back().mesh = wavySheet(30, static_cast<float>(frame));
            orThrow(setup.scene.deformMesh(parts.back().meshHandle, parts.back().mesh.positions));
        }
        ASSERT_TRUE(agreesWithEmbree()) << frame;
        held.runAll();
    }
    EXPECT_EQ(setup.scene.pendingBuilds(), 0U);
}

TEST_F(StreamingTracer, AnyEditMayComeWhileTreesAreBuiltOrUploaded) {
    add(30);
    add(30);
    for (int frame = 0; frame < 250; ++frame) {
        const uint32_t index = random.below(parts.size());
        switch (random.below(12)) {
        case 0:
        case 1:
            add(2 + random.below(40), random.below(5) == 0);
            break;
        case 2:
        case 3:
            if (parts.size() > 3) {
                remove(index);
            }
            break;
        case 4:
            parts[index].worldFromMesh = randomPose();
            orThrow(setup.scene.setTransform(parts[index].instance, toTransform(parts[index].worldFromMesh)));
            break;
        case 5:
            parts[index].mesh = wavySheet(2 + random.below(40), 0);
            orThrow(setup.scene.setMesh(parts[index].meshHandle, meshOf(parts[index].mesh)));
            break;
        case 6:
            origin = glm::round(random.point(20));
            orThrow(setup.scene.setOrigin(toPosition(dvec3(origin))));
            break;
        case 7:
        case 8:
            held.runAll();
            break;
        default:
            break;
        }
        ASSERT_TRUE(agreesWithEmbree()) << "in frame " << frame;
    }
    finishBuilding();
}

TEST_F(StreamingTracer, ANewOriginSendsNoTriangleAgain) {
    add(200);
    ASSERT_TRUE(agreesWithEmbree());
    origin = {10, -3, 7};
    orThrow(setup.scene.setOrigin(toPosition(dvec3(origin))));
    EXPECT_LT(uploadedBytes(setup.scene), 4096U);
    EXPECT_EQ(setup.scene.pendingBuilds(), 0U);
    EXPECT_TRUE(agreesWithEmbree());
}

TEST_F(StreamingTracer, AWideChunkIsRebuiltInPartsOnceTheOriginHasLeftItsAnchor) {
    add(70);
    add(70);
    const Position far{1e5, 0, 0};
    orThrow(setup.scene.addInstance({parts.front().meshHandle, {}, {.origin = far}}));
    setup.run(1);
    orThrow(setup.scene.setOrigin(far));
    setup.run(1);
    EXPECT_GT(setup.scene.pendingBuilds(), 0U);
    orThrow(setup.scene.setOrigin({}));
    finishBuilding();
}

TEST(LargeScenes, OneInstanceAmongAHundredThousandCostsAFewRecords) {
    TestScene setup({}, Gi::None);
    const ModelMesh crate = box(vec3(-0.2F), vec3(0.2F));
    const MeshHandle mesh = orThrow(setup.scene.addMesh(meshOf(crate)));
    std::vector<InstanceHandle> instances;
    for (int i = 0; i < 100000; ++i) {
        const glm::ivec2 place(i % 400, i / 400);
        instances.push_back(
            orThrow(setup.scene.addInstance({mesh, {}, {.origin = {1.0 * place.x, 0, 1.0 * place.y}}})));
    }
    setup.run(1);
    const InstanceHandle added = orThrow(setup.scene.addInstance({mesh, {}, {.origin = {7.5, 1, 3.5}}}));
    EXPECT_LT(uploadedBytes(setup.scene), 8192U);
    orThrow(setup.scene.removeInstance(instances[400 * 3 + 9]));
    EXPECT_LT(uploadedBytes(setup.scene), 8192U);
    EXPECT_EQ(traceDown(setup, 7.5F, 3.5F).instance, static_cast<float>(added.index));
    EXPECT_EQ(traceDown(setup, 9, 3).instance, -1);
    EXPECT_NEAR(traceDown(setup, 10, 3).distance, 4.8F, 1e-3F);
}

// Lavapipe's storage buffers end at 128 MiB, which holds 4 million triangles.
TEST(LargeScenes, TenMillionTrianglesNeedNoLargeStorageBuffer) {
    TestScene setup({}, Gi::None);
    const ModelMesh sheet = wavySheet(708, 0);
    for (int i = 0; i < 10; ++i) {
        orThrow(
            setup.scene.addInstance({orThrow(setup.scene.addMesh(meshOf(sheet))), {}, {.origin = {10.0 * i, 0, 0}}}));
    }
    for (int i = 0; i < 10; ++i) {
        const TraceResult hit = traceDown(setup, 10 * static_cast<float>(i) + 1, 2);
        EXPECT_EQ(hit.instance, static_cast<float>(i));
        EXPECT_NEAR(hit.distance, 5 - std::sin(9 * 0.625F + 7 * 0.25F), 1e-3F);
        EXPECT_EQ(hit.backFace, 0);
    }
}

} // namespace
} // namespace aglow::tests
