// The distance maps are those of Majercik, Guertin, Nowrouzezahrai and McGuire 2019, "Dynamic Diffuse Global
// Illumination with Ray-Traced Irradiance Fields", JCGT 8(2), in two bytes for each texel.
#include "prt/bake/survey.h"

#include "prt/bake/entry_packing.h"
#include "prt/bake/tuning.h"

namespace aglow::prt {
namespace {

constexpr int side = probes::AGLOW_DISTANCE_MAP_SIDE;

// The octahedral square folds along each edge, so an outermost texel has the direction of its mirror image on that
// edge, and all four corners have the same. This gives such texels one index.
size_t sharedIndexOf(ivec2 texel) {
    const ivec2 folded = glm::min(texel, side - 1 - texel);
    texel = {folded.y == 0 ? folded.x : texel.x, folded.x == 0 ? folded.y : texel.y};
    return static_cast<size_t>(texel.y) * side + static_cast<size_t>(texel.x);
}

// In units of the probe's reach, up to 1.
float relativeDistanceOf(const ProbeRecord& probe, const CaptureHit& captured) {
    const float distance = glm::distance(probe.position, vec3(captured.x, captured.y, captured.z));
    return captured.region != 0 ? std::min(distance / probe.reach, 1.0F) : 1;
}

} // namespace

DistanceMap distanceMapOf(const ProbeRecord& probe, std::span<const CaptureHit> captureHits) {
    // Each ray adds (t, t^2, 1) to the four texels around it, with the weights that the lookup will read them with.
    std::array<vec3, size_t{side} * side> sums{};
    for (const CaptureHit& captured : captureHits) {
        const float t = relativeDistanceOf(probe, captured);
        const vec2 inTexels = (0.5F + 0.5F * octahedralPointOf(captured.directionAndWeight)) * float{side - 1};
        const ivec2 first = glm::min(ivec2(inTexels), side - 2);
        for (const ivec2 step : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
            const vec2 tent = 1.0F - glm::abs(inTexels - vec2(first + step));
            sums[sharedIndexOf(first + step)] += tent.x * tent.y * vec3(t, t * t, 1);
        }
    }
    DistanceMap map;
    for (int i = 0; DistanceMap::Texel & texel : map.texels) {
        if (const vec3 sum = sums[sharedIndexOf({i % side, i / side})]; sum.z > 0) {
            const vec2 moments = vec2(sum) / sum.z;
            texel = {glm::packUnorm1x8(moments.x),
                     glm::packUnorm1x8(2 * std::sqrt(std::max(moments.y - moments.x * moments.x, 0.0F)))};
        }
        ++i;
    }
    return map;
}

// The nearest hit names the surface. The mean over the hits that face its way smooths out bumps.
uint32_t surfaceNormalOf(const ProbeRecord& probe, std::span<const CaptureHit> captureHits) {
    const auto distanceOf = [&](const CaptureHit& captured) { return relativeDistanceOf(probe, captured); };
    const vec3 nearest = glm::unpackSnorm4x8(std::ranges::min(captureHits, {}, distanceOf).normal);
    vec3 sum(0);
    for (const CaptureHit& captured : captureHits) {
        if (const vec3 normal = glm::unpackSnorm4x8(captured.normal);
            glm::dot(normal, nearest) > MIN_SAME_SURFACE_COSINE) {
            sum += normal * (1 - distanceOf(captured));
        }
    }
    return sum != vec3(0) ? glm::packSnorm4x8(vec4(glm::normalize(sum), 0)) : 0;
}

} // namespace aglow::prt
