#include "prt/relight/instances.h"

#include "prt/data/geometry.h"
#include "prt/relight/tuning.h"

#include <unordered_map>

namespace aglow::prt {
namespace {

template <typename T>
void uploadIfChanged(gpu::Recorder& recorder, gpu::MirroredBuffer<T>& target, std::vector<T> items) {
    if (!std::ranges::equal(std::as_bytes(std::span(items)), std::as_bytes(target.items()))) {
        target.assign(std::move(items));
    }
    target.upload(recorder);
}

} // namespace

void InstanceMatch::note(const scene::Change& change) {
    const bool onlyMoves =
        std::holds_alternative<scene::InstanceMoved>(change) || std::holds_alternative<scene::MeshChanged>(change);
    if (scene::changesInstances(change)) {
        areBoundsStale_ = true;
        areMaterialsStale_ |= !onlyMoves;
        areSourcesStale_ |= !onlyMoves && !std::holds_alternative<scene::MaterialChanged>(change);
    }
}

bool InstanceMatch::update(gpu::Recorder& recorder, const scene::SceneView& scene, const Index& index) {
    const bool staticsChanged = std::exchange(staticVersion_, scene.staticVersion()) != scene.staticVersion();
    areSourcesStale_ |= staticsChanged;
    areMaterialsStale_ |= areSourcesStale_;
    areBoundsStale_ |= std::exchange(origin_, scene.origin()) != scene.origin() || areMaterialsStale_;
    if (areMaterialsStale_) {
        active_ = scene.activeInstances();
        if (areSourcesStale_) {
            findSources(scene, index);
        }
        uploadMaterials(recorder, scene, index);
    }
    if (areBoundsStale_) {
        uploadBounds(recorder, scene);
    }
    areSourcesStale_ = areMaterialsStale_ = areBoundsStale_ = false;
    return staticsChanged;
}

// A source is found by its fingerprint. One that is missing has moved if the scene has a spare instance of its mesh: a
// dynamic one, or a static one that matches no source.
void InstanceMatch::findSources(const scene::SceneView& scene, const Index& index) {
    std::unordered_multimap<uint64_t, uint32_t> unmatched;
    std::ranges::for_each(bakedInstancesOf(scene),
                          [&](const BakedInstance& each) { unmatched.emplace(each.fingerprint, each.instance); });
    sources_.resize(index.materials.size());
    for (size_t i = 0; Source & source : sources_) {
        const BakedMaterial& baked = index.materials[i++];
        if (const auto found = unmatched.find(baked.instanceFingerprint); found != unmatched.end()) {
            source = {found->second, scene.meshFingerprintOf(found->second)};
            unmatched.erase(found);
        } else {
            source = {.meshFingerprint = baked.meshFingerprint != 0 ? baked.meshFingerprint : source.meshFingerprint};
        }
    }

    std::unordered_map<uint64_t, int> spares; // By the mesh's fingerprint.
    for (const auto& [fingerprint, instance] : unmatched) {
        ++spares[scene.meshFingerprintOf(instance)];
    }
    for (const scene::ActiveInstance& each : active_) {
        spares[scene.meshFingerprintOf(each.index)] += each.isDynamic ? 1 : 0;
    }
    for (Source& source : sources_) {
        source.hasMoved = !source.instance && spares[source.meshFingerprint]-- > 0;
    }
}

void InstanceMatch::uploadMaterials(gpu::Recorder& recorder, const scene::SceneView& scene, const Index& index) {
    std::vector<uint32_t> bits(active_.empty() ? 0 : active_.back().index / 32 + 1);

    // The surfels send out an emitter's light if the bake's rays were aimed at it, and did not pass through it.
    std::vector<SurfelMaterial> colours;
    for (size_t i = 0; i < sources_.size(); ++i) {
        const BakedMaterial& baked = index.materials[i];
        const std::optional<uint32_t> instance = sources_[i].instance;
        if (!instance) {
            colours.push_back({vec4(baked.albedo, 0), vec4(sources_[i].hasMoved ? vec3(0) : baked.emission, 0)});
            continue;
        }
        const Material& current = *scene.materialOf(*instance);
        const auto emitter = std::ranges::lower_bound(active_, *instance, {}, &scene::ActiveInstance::index);
        const bool isBaked = emitter != active_.end() && emitter->index == *instance && !emitter->isTransparent &&
                             emitter->state.emission <= MAX_BAKED_EMISSION_GAIN * largest(baked.emission);
        if (isBaked) {
            bits[*instance / 32] |= 1U << *instance % 32;
        }
        colours.push_back({vec4(toGlm(current.albedo), 0), vec4(isBaked ? toGlm(current.emission) : vec3(0), 0)});
    }
    uploadIfChanged(recorder, materials, std::move(colours));
    uploadIfChanged(recorder, bakedEmitterBits, std::move(bits));
}

void InstanceMatch::uploadBounds(gpu::Recorder& recorder, const scene::SceneView& scene) {
    std::vector<UnbakedInstance> boxes;
    hasMovers_ = hasSampledEmitters_ = false;
    for (const scene::ActiveInstance& each : active_) {
        const bool isBaked = (bakedEmitterBits.items()[each.index / 32] >> each.index % 32 & 1U) != 0;
        if (isBaked) {
            continue;
        }
        const scene::InstanceSnapshot state = scene.snapshotOf(each.index);
        const float intensity = std::min(state.area * state.emission, 1e30F);
        const uint32_t moverKind = state.isProp ? PROP_MOVER : WALL_MOVER;
        boxes.push_back({state.bounds.min - scene.origin(), each.isDynamic ? moverKind : 0,
                         state.bounds.max - scene.origin(), intensity});
        hasMovers_ |= each.isDynamic;
        hasSampledEmitters_ |= intensity > 0;
    }
    uploadIfChanged(recorder, unbaked, std::move(boxes));
}

} // namespace aglow::prt
