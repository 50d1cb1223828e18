#include "resolve/gather/gather.h"

#include "resolve/shaders.h"

namespace aglow::resolve {
namespace {

using denoise::Denoiser;

uint32_t maxPathsFor(uint32_t maxRays) {
    return std::clamp(static_cast<uint32_t>(PATHS_PER_RAY * static_cast<float>(maxRays)), MIN_PATHS, MAX_PATHS);
}

// Every path needs a sample whose hit can start it, so their numbers are in a whole ratio.
uint32_t pathCountFor(uint32_t quads, uint32_t minRate, uint32_t maxPaths) {
    return quads > maxPaths ? quads / ceilDiv(quads, maxPaths) : quads * std::min(maxPaths / quads, minRate);
}

gpu::SpecConstants rayConstantsOf(const scene::SceneView& scene, bool repeats) {
    return cache::Cache::shadingConstantsOf(scene) | gpu::specConstant(SPEC_REPEATS, repeats);
}

// The centre of the near plane, which is what passes through a wall when the view does. Jitter must not move it.
dvec3 viewerOf(const view::ScreenConstants& screen, const ResolveFrame& frame) {
    const vec2 centre = 0.5F * vec2(screen.size) + vec2(frame.jitter[0], frame.jitter[1]);
    const dvec4 offset = screen.offsetFromPixel * vec4(centre, screen.nearDepth, 1);
    return toGlm(frame.camera.worldFromView.origin) + dvec3(offset) / offset.w;
}

// The projection has floats, so taking the jitter out leaves an error in proportion to the near plane's reach.
double roundingOfViewer(const view::ScreenConstants& screen) {
    const dvec4 corner = screen.offsetFromPixel * vec4(0, 0, screen.nearDepth, 1);
    return 16 * std::numeric_limits<float>::epsilon() * glm::length(dvec3(corner) / corner.w);
}

} // namespace

Gather::Gather(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxRays)
    : maxRays_(maxRays), cachePaths_(maxPathsFor(maxRays)), changeCursor_(scene.changes().newest()),
      cache_(recorder, scene, cachePaths_), denoiser_(recorder.device(), {}) {}

void Gather::listPipelines(gpu::PipelineList& pipelines, const probes::Field& field, const ResolveFrame& frame) {
    for (const bool repeats : {false, true}) { // The size may change in any frame.
        pipelines.add({&shaders::gather, &shaders::learn},
                      field.specConstants() | rayConstantsOf(field.scene(), repeats));
    }
    cache::Cache::listPipelines(pipelines, field.scene(), field.specConstants());
    pipelines.add({&shaders::compose}, field.specConstants() | Target::outputConstantsOf(frame));
    Denoiser::listPipelines(pipelines, {});
}

// While a new cache fills, hits are lit by the probes, and the denoiser's history goes on.
void Gather::setMaxRays(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxRays) {
    if (maxPathsFor(maxRays) > 2 * cachePaths_) {
        cache_ = cache::Cache(recorder, scene, maxPathsFor(maxRays));
        cachePaths_ = maxPathsFor(maxRays);
    }
    maxRays_ = maxRays;
}

void Gather::makeRoomForGuides(gpu::Recorder& recorder, uvec2 tiles) {
    if (const size_t bins = size_t{tiles.x} * tiles.y * GUIDE_BINS; guideSums_.size() < bins * sizeof(vec2)) {
        guideReports_ = gpu::Buffer(recorder.device(), "resolve.guides", bins * denoise::MAX_RATE * sizeof(uint32_t));
        guideSums_ = recorder.clearedBuffer("resolve.guides", bins * sizeof(vec2));
    }
}

void Gather::record(gpu::Recorder& recorder, const scene::SceneView& scene, Target target, const ResolveFrame& frame) {
    const Denoiser::Budget budget =
        Denoiser::budgetFor(target.screen, SETTLED_RAY_FRACTION * static_cast<float>(maxRays_), MAX_RAYS_PER_TEXEL);
    const uint32_t paths =
        pathCountFor(Denoiser::quadCount(target.screen), budget.minRate, std::min(cachePaths_, maxPathsFor(maxRays_)));
    target.screen.constants.frame = ++frameCount_;
    target.screen.constants.repeats = budget.raysPerTexel;

    Denoiser::Frame denoising = Denoiser::frameOf(frame);
    denoising.minRate = budget.minRate;
    denoising.change = scene::indirectChangeSince(scene.changes(), changeCursor_);
    cache_.begin(recorder, scene, paths, frame.isCut);
    denoiser_.begin(recorder, target.screen, denoising);
    cache_.followViewer(recorder, scene, viewerOf(target.screen.constants, frame),
                        roundingOfViewer(target.screen.constants));
    const uvec2 tiles = Denoiser::tileCount(target.screen);
    makeRoomForGuides(recorder, tiles);

    // The cache's passes need nothing of the others, so each runs beside the pass before it.
    gpu::Pass rays = target.pass(recorder, shaders::gather);
    denoiser_.bind(cache_.bindForReading(rays))
        .specialise(rayConstantsOf(scene, budget.raysPerTexel > 1))
        .reads(guideSums_)
        .writes(guideReports_)
        .runGroups(tiles.x * denoise::MAX_RATE, tiles.y);
    cache_.tracePaths(recorder, scene.bindings(), target.probes());

    recorder.pass(shaders::learn).reads(guideReports_).writes(guideSums_).runGroups(tiles.x, tiles.y);
    cache_.bid(recorder);
    Denoiser::end(recorder, target.screen, std::array{&denoiser_});
    cache_.deposit(recorder);
    target.outputPass(recorder, shaders::compose).reads(denoiser_.result()).run(target.size().x, target.size().y);
    cache_.blend(recorder);
}

} // namespace aglow::resolve
