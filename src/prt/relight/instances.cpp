#include "prt/relight/instances.h"

#include "prt/data/geometry.h"
#include "prt/relight/tuning.h"

#include <unordered_map>

namespace aglow::prt {
namespace {

template <typename T>
void upload(gpu::Recorder& recorder, InstanceMatch::Uploaded<T>& target, std::vector<T> items) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    if (!target.buffer || target.buffer.size() < bytes.size()) {
        target.items.clear();
        target.buffer = gpu::Buffer(recorder.device(), "prt.constants", std::bit_ceil(items.size()) * sizeof(T));
    }
    if (!std::ranges::equal(bytes, std::as_bytes(std::span(target.items)))) {
        recorder.upload(target.buffer, bytes);
        target.items = std::move(items);
    }
}

} // namespace

// A source is found by its fingerprint. One that no longer matches, but still has its index and its mesh, has moved.
void InstanceMatch::findSources(const scene::SceneView& scene, const Index& index) {
    std::unordered_map<uint64_t, uint32_t> instances;
    std::ranges::for_each(bakedInstancesOf(scene),
                          [&](const BakedInstance& each) { instances.emplace(each.fingerprint, each.instance); });
    sources_.resize(index.materials.size());
    for (size_t i = 0; Source & source : sources_) {
        if (const auto found = instances.find(index.materials[i++].instanceFingerprint); found != instances.end()) {
            source = {found->second, scene.meshFingerprintOf(found->second)};
        } else if (source.instance) {
            source = {.hasMoved = scene.meshFingerprintOf(*source.instance) == source.meshFingerprint};
        }
    }
}

void InstanceMatch::update(gpu::Recorder& recorder, const scene::SceneView& scene, const Index& index) {
    if (staticVersion_ != scene.staticVersion()) {
        findSources(scene, index);
        staticVersion_ = scene.staticVersion();
    }
    const std::vector<scene::ActiveInstance> active = scene.activeInstances();
    std::vector<uint32_t> bits(active.empty() ? 0 : active.back().index / 32 + 1);

    // The surfels send out an emitter's light if the bake's rays were aimed at it. They pass through clear glass.
    std::vector<SurfelMaterial> colours;
    for (size_t i = 0; i < sources_.size(); ++i) {
        const BakedMaterial& baked = index.materials[i];
        const std::optional<uint32_t> instance = sources_[i].instance;
        if (!instance) {
            colours.push_back({vec4(baked.albedo, 0), vec4(sources_[i].hasMoved ? vec3(0) : baked.emission, 0)});
            continue;
        }
        const Material& live = *scene.materialOf(*instance);
        const auto emitter = std::ranges::lower_bound(active, *instance, {}, &scene::ActiveInstance::index);
        const bool isBaked = emitter != active.end() && emitter->index == *instance && !emitter->isTransparent &&
                             emitter->state.emission <= MAX_BAKED_EMISSION_GAIN * largest(baked.emission);
        if (isBaked) {
            bits[*instance / 32] |= 1U << *instance % 32;
        }
        colours.push_back({vec4(toGlm(live.albedo), 0), vec4(isBaked ? toGlm(live.emission) : vec3(0), 0)});
    }

    std::vector<UnbakedInstance> boxes;
    for (const scene::ActiveInstance& each : active) {
        const bool isBaked = (bits[each.index / 32] >> each.index % 32 & 1U) != 0;
        const float intensity = isBaked ? 0 : std::min(each.state.area * each.state.emission, 1e30F);
        const uint32_t moverKind = each.state.isProp ? PROP_MOVER : WALL_MOVER;
        if (each.isDynamic || intensity > 0) {
            boxes.push_back({each.state.bounds.min - scene.origin(), each.isDynamic ? moverKind : 0,
                             each.state.bounds.max - scene.origin(), intensity});
            // These stay set, since each combination of them is a pipeline to compile.
            hasMovers_ |= each.isDynamic;
            hasSampledEmitters_ |= intensity > 0;
        }
    }
    upload(recorder, materials, std::move(colours));
    upload(recorder, unbaked, std::move(boxes));
    upload(recorder, bakedEmitterBits, std::move(bits));
}

} // namespace aglow::prt
