#include "prt/bake/surfel_builder.h"

#include "prt/bake/tuning.h"

#include <glm/packing.hpp>

namespace aglow::prt {
namespace {

uint64_t surfelKeyOf(const CaptureHit& captured) {
    return uint64_t{captured.key} << 32U | captured.region;
}

vec3 unpackTint(uint32_t bits) {
    const vec3 root = glm::unpackUnorm4x8(bits);
    return root * root;
}

uint32_t packTint(const vec3& tint) {
    return glm::packUnorm4x8(vec4(glm::sqrt(tint), 0));
}

} // namespace

bool SurfelBuilder::takesHits(uint32_t i) const {
    return i >= frozen_ && accumulators_[i].hits < MAX_HITS_PER_SURFEL;
}

void SurfelBuilder::accumulate(Accumulator& sum, const CaptureHit& captured, uint32_t probe) {
    sum.normal += vec3(glm::unpackSnorm4x8(captured.normal));
    sum.albedo += unpackTint(captured.albedo);
    sum.emission += unpackTint(captured.emission);
    // Reservoir sampling: the n-th hit replaces the position with probability 1 / n.
    if (random_() % ++sum.hits == 0) {
        sum.position = {captured.x, captured.y, captured.z};
        sum.sourceProbe = probe;
    }
}

std::vector<uint32_t> SurfelBuilder::add(std::span<const CaptureHit> captureHits,
                                         std::span<const uint32_t> probeNumbers, const Workers& workers) {
    // Most hits belong to a surfel that has all the hits it needs, and are resolved in parallel. The others change
    // their surfels, so they are added afterwards, in order, which keeps the result deterministic.
    const size_t raysPerProbe = captureHits.size() / probeNumbers.size();
    std::vector<uint32_t> patches(captureHits.size());
    std::vector<std::vector<uint32_t>> pendingRays(probeNumbers.size());
    workers.forEach(probeNumbers.size(), [&](size_t probe) {
        for (size_t ray = probe * raysPerProbe; ray < (probe + 1) * raysPerProbe; ++ray) {
            if (captureHits[ray].region == 0) {
                patches[ray] = captureHits[ray].key;
            } else if (const uint32_t i = surfelIndices_.find(surfelKeyOf(captureHits[ray]));
                       i != KeyTable::absent && !takesHits(i)) {
                patches[ray] = SKY_PATCHES + i;
            } else {
                pendingRays[probe].push_back(static_cast<uint32_t>(ray));
            }
        }
    });
    for (size_t probe = 0; probe < probeNumbers.size(); ++probe) {
        for (const uint32_t ray : pendingRays[probe]) {
            const uint32_t i = surfelIndices_.insert(surfelKeyOf(captureHits[ray]));
            if (i == count()) {
                accumulators_.push_back({.key = captureHits[ray].key});
            }
            if (takesHits(i)) {
                accumulate(accumulators_[i], captureHits[ray], probeNumbers[probe]);
            }
            patches[ray] = SKY_PATCHES + i;
        }
    }
    return patches;
}

Surfel SurfelBuilder::surfel(uint32_t i) const {
    const Accumulator& sum = accumulators_[i];
    const auto hits = static_cast<float>(sum.hits);
    return {.position = sum.position,
            .normal = glm::packSnorm4x8(vec4(sum.normal / std::max(glm::length(sum.normal), 1e-3F), 0)),
            .probes = {sum.sourceProbe, uvec3(probes::AGLOW_NO_PROBE)},
            .weights = 0xFF,
            .albedo = packTint(sum.albedo / hits),
            .emission = packTint(sum.emission / hits),
            .material = sum.key >> KEY_INSTANCE_SHIFT};
}

} // namespace aglow::prt
