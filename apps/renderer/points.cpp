#include "renderer/points.h"

#include "base/access.h"
#include "probes/field.h"
#include "renderer/records.h"
#include "renderer/shaders.h"
#include "renderer/tuning.h"

namespace aglow::renderer {

PointSampler::PointSampler(Lighting& lighting, std::vector<Point> points)
    : lighting_(lighting), points_(std::move(points)),
      queries_(lighting.sceneView().device(), "renderer.points", points_.size() * sizeof(PointQuery)),
      results_(lighting.sceneView().device(), "renderer.points", points_.size() * sizeof(vec4)),
      readback_(lighting.sceneView().device(), "renderer.points", results_.size(), gpu::Memory::Readback) {}

void PointSampler::upload(gpu::Recorder& recorder) {
    const WorldBox bounds = lighting_.sceneView().bounds();
    const double sceneSize = bounds.empty() ? 1 : largest(bounds.size());
    std::vector<PointQuery> queries;
    for (const Point& point : points_) {
        const dvec3 position = point.position - lighting_.sceneView().origin();
        queries.push_back(
            {.position = position,
             .rounding = static_cast<float>(1e-6 * glm::length(position) + 1e-12 * sceneSize),
             .normal = glm::normalize(point.normal),
             .tolerance = static_cast<float>(std::min(POINT_TOLERANCE_OF_POSITION * glm::length(point.position),
                                                      POINT_TOLERANCE_OF_SCENE * sceneSize))});
    }
    recorder.upload(queries_, std::as_bytes(std::span(queries)));
    if (!uploadedFor_) {
        recorder.clear(results_);
    }
    uploadedFor_ = lighting_.sceneView().origin();
}

void PointSampler::record(VkCommandBuffer commands) {
    gpu::Recorder recorder(lighting_.sceneView().device(), commands, "renderer.upload");
    if (uploadedFor_ != lighting_.sceneView().origin()) {
        upload(recorder);
    }
    framesAveraged_ = lighting_.sceneChanged() ? 1 : framesAveraged_ + 1;
    const PointConstants constants{static_cast<uint32_t>(points_.size()), lighting_.frame(),
                                   1 / static_cast<float>(framesAveraged_)};
    if (const Probes* probes = lighting_.probes(); lighting_.gi() != Gi::None) {
        recorder.pass(probes != nullptr ? shaders::point_probes : shaders::point_paths)
            .uses(probes != nullptr ? implOf(*probes)->bindings() : lighting_.sceneView().bindings())
            .tracesRays(probes != nullptr ? 1 : RAYS_PER_PATH)
            .reads(queries_)
            .writes(results_)
            .constants(constants)
            .run(constants.count);
    }
    recorder.copy(results_, readback_);
}

std::vector<vec3> PointSampler::irradiance() const {
    const std::span<vec4> values = readback_.mapped<vec4>();
    return {values.begin(), values.end()};
}

} // namespace aglow::renderer
