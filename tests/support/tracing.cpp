#include "support/tracing.h"

#include "tests/shaders.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace aglow::tests {

std::vector<TraceResult> traceRays(TestScene& setup, std::vector<TestRay> rays) {
    const size_t count = rays.size();
    rays.resize((count + 63) / 64 * 64, rays.back());
    gpu::Device& device = setup.lighting.sceneView().device();
    const gpu::Buffer input(device, "tests.rays", rays.size() * sizeof(TestRay));
    gpu::Buffer output(device, "tests.rays", rays.size() * sizeof(TraceResult));
    const gpu::Buffer readback(device, "tests.rays", output.size(), gpu::Memory::Readback);
    vulkan().frame([&](VkCommandBuffer commands) {
        orThrow(setup.scene.record(commands));
        gpu::Recorder recorder(device, commands, "tests.upload");
        recorder.upload(input, std::as_bytes(std::span(rays)));
        recorder.pass(shaders::trace_rays)
            .uses(setup.lighting.sceneView().bindings())
            .reads(input)
            .writes(output)
            .run(rays.size());
        recorder.copy(output, readback);
    });
    vulkan().waitUntilIdle();
    const std::span<TraceResult> results = readback.mapped<TraceResult>().first(count);
    return {results.begin(), results.end()};
}

TraceResult traceDown(TestScene& setup, float x, float z) {
    return traceRays(setup, {{.origin = {x, 5, z}, .direction = {0, -1, 0}}}).front();
}

std::vector<TraceResult> traceWithEmbree(const Model& model, std::span<const TestRay> rays) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    for (const assets::ModelInstance& instance : model.instances) {
        const ModelMesh& mesh = model.meshes[instance.mesh];
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        auto* positions = static_cast<vec3*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), mesh.positions.size()));
        auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), mesh.indices.size() / 3));
        std::ranges::transform(mesh.positions, positions,
                               [&](vec3 p) { return vec3(transformPoint(instance.worldFromMesh, p)); });
        std::ranges::copy(mesh.indices, indices);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene);
    std::vector<TraceResult> results;
    for (const TestRay& ray : rays) {
        RTCRayHit query{{ray.origin.x, ray.origin.y, ray.origin.z, 0, ray.direction.x, ray.direction.y, ray.direction.z,
                         0, ray.maxDistance, ~0U, 0, 0},
                        {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if RTC_VERSION_MAJOR >= 4
        rtcIntersect1(scene, &query);
#else
        RTCIntersectContext context{};
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene, &context, &query);
#endif
        const bool hit = query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
        results.push_back(hit ? TraceResult{query.ray.tfar, static_cast<float>(query.hit.geomID), 1} : TraceResult{});
    }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return results;
}

void expectEmbreeAgrees(TestScene& setup, const Model& model, const std::vector<TestRay>& rays) {
    const std::vector<TraceResult> ours = traceRays(setup, rays);
    const std::vector<TraceResult> embree = traceWithEmbree(model, rays);
    size_t hits = 0;
    size_t disagreements = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
        hits += embree[i].occluded != 0 ? 1 : 0;
        const bool same = ours[i].instance == embree[i].instance && ours[i].occluded == embree[i].occluded &&
                          std::abs(ours[i].distance - embree[i].distance) <= 1e-3F * (1 + std::abs(embree[i].distance));
        disagreements += same ? 0 : 1;
    }
    EXPECT_GT(hits, rays.size() / 10);
    EXPECT_LE(disagreements, rays.size() / 10000) << "only a ray that grazes a silhouette within rounding may differ";
}

std::vector<TestRay> randomRays(Random& random) {
    std::vector<TestRay> rays(20000);
    for (size_t i = 0; i < rays.size(); ++i) {
        rays[i] = {random.point(10), i % 3 == 0 ? random.between(1, 20) : 1e30F, random.direction()};
        if (i % 5 == 0) { // Along an axis, or in a plane of two.
            rays[i].direction[static_cast<int>(i % 3)] = 0;
            rays[i].direction[static_cast<int>(i / 3 % 3)] = -0.0F;
        }
    }
    return rays;
}

} // namespace aglow::tests
