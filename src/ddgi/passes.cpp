#include "ddgi/passes.h"

#include "ddgi/shaders.h"

#include <cstddef>

namespace aglow::ddgi {
namespace {

#include <aglow/shaders/probe_rays.glsl>

static_assert(sizeof(AglowRay) == 32 && sizeof(AglowRayResult) == 48, "applications rely on these");
static_assert(sizeof(ProbeState) % 16 == 0, "GLSL rounds a struct that holds an ivec3 up to 16 bytes");
static_assert(SPEC_SAMPLING >= gpu::FIRST_PASS_SPEC_ID && static_cast<uint32_t>(RaySampling::Guided) == GUIDED);

constexpr uint32_t maxGroups = 65535;
constexpr size_t hitBytes = 3 * sizeof(uint32_t);

// Where the indirect dispatches find their arguments in the Schedule.
constexpr VkDeviceSize relocationJobs = offsetof(Schedule, lists) + RELOCATION_JOBS * sizeof(Launch);
constexpr VkDeviceSize cellJobs = offsetof(Schedule, lists) + CELL_JOBS * sizeof(Launch);
constexpr VkDeviceSize updateJobs = offsetof(Schedule, lists) + UPDATE_JOBS * sizeof(Launch);
constexpr VkDeviceSize allRays = offsetof(Schedule, rays);

bool isClassic(const DdgiOptions& options) {
    return options.preset == DdgiPreset::Classic;
}

// The most jobs of each kind that a frame can have.
uvec3 listSizesFor(const DdgiOptions& options, uint32_t probeCount) {
    if (isClassic(options)) {
        return {probeCount, 0, probeCount};
    }
    return glm::min(options.rayBudget / uvec3(RELOCATION_COST, CELL_COST, options.raysPerProbe),
                    std::min(probeCount, maxGroups));
}

uint32_t cachePathsFor(const DdgiOptions& options) {
    return options.surfaceCache ? static_cast<uint32_t>(CACHE_PATHS_PER_RAY * static_cast<float>(options.rayBudget))
                                : 0;
}

} // namespace

Passes::Passes(gpu::Recorder& recorder, const probes::Field& field, const DdgiOptions& options, uint32_t probeCount)
    : field_(field), storage_(recorder, options, probeCount), options_(options),
      cache_(recorder, field.scene(), cachePathsFor(options)), probeCount_(storage_.probeCount()),
      listSizes_(listSizesFor(options, probeCount_)), dirtyBoxes_(recorder.device(), "ddgi.schedule") {
    const auto buffer = [&](const char* name, size_t bytes, bool needed = true) {
        gpu::Buffer made(recorder.device(), name, needed ? bytes : 0);
        recorder.clear(made);
        return made;
    };
    const bool guided = options.raySampling == RaySampling::Guided;
    const bool restir = options.raySampling == RaySampling::Restir;
    const size_t probes = probeCount_;
    const size_t jobs = listSizes_[UPDATE_JOBS];
    const size_t rays = jobs * options.raysPerProbe;

    frame_ = buffer("ddgi.schedule", sizeof(FrameConstants));
    schedule_ = buffer("ddgi.schedule", sizeof(Schedule));
    packing_ = buffer("ddgi.schedule", sizeof(Packing) + (options.packRays ? rays * sizeof(uint32_t) : 0));
    requests_ = buffer("ddgi.schedule", probes * sizeof(uint32_t));
    histograms_ = buffer("ddgi.schedule", (probes / SCHEDULE_GROUP_SIZE + 1) * HISTOGRAM_BINS * sizeof(uint32_t));
    jobs_ = buffer("ddgi.schedule", (jobs + listSizes_[RELOCATION_JOBS] + listSizes_[CELL_JOBS]) * sizeof(uint32_t));
    foundPockets_ = buffer("ddgi.schedule", listSizes_[CELL_JOBS] * sizeof(probes::AglowCell));
    states_ = buffer("ddgi.states", probes * sizeof(ProbeState));
    guides_ =
        buffer("ddgi.guides", probes * GROUP_SIZE * sizeof(uvec2), guided || options.raySampling == RaySampling::Ris);
    guideSamples_ = buffer("ddgi.guides", probes * GUIDE_SAMPLE_COUNT * sizeof(GuideSample), guided);
    mergedSamples_ = buffer("ddgi.guides", jobs * GUIDE_SAMPLE_COUNT * sizeof(GuideSample), guided);
    reservoirs_ = buffer("ddgi.reservoirs", probes * options.raysPerProbe * sizeof(Reservoir), restir);
    newReservoirs_ = buffer("ddgi.reservoirs", rays * sizeof(Reservoir), restir);
    bundles_ = buffer("ddgi.rays", jobs * sizeof(RayBundle));
    rays_ = buffer("ddgi.rays", rays * sizeof(Ray));
    hits_ = buffer("ddgi.rays", rays * hitBytes, options.packRays);
    results_ = buffer("ddgi.rays", rays * sizeof(RayResult));
    normals_ = buffer("ddgi.rays", rays * sizeof(uint32_t), guided || restir);
    unlitAlbedos_ = buffer("ddgi.rays", rays * sizeof(uint32_t));
}

// Every pass reads the probes through the lookup, and has the frame's constants as its binding 0.
gpu::Pass Passes::pass(gpu::Recorder& recorder, const gpu::Shader& shader) const {
    gpu::Pass pass = recorder.pass(shader);
    pass.uses(field_.bindings()).specialise(withOwnSpecConstants({})).reads(frame_);
    return pass;
}

gpu::SpecConstants Passes::withOwnSpecConstants(gpu::SpecConstants all) const {
    all[SPEC_SAMPLING] = static_cast<uint32_t>(options_.raySampling);
    all[SPEC_RAYS_PER_PROBE] = options_.raysPerProbe;
    all[SPEC_SHARED_BLEND] = options_.sharedBlend ? 1 : 0;
    all[SPEC_PACKED] = options_.packRays ? 1 : 0;
    all[SPEC_READS_CACHE] = options_.surfaceCache ? 1 : 0;
    all[SPEC_SAMPLES_LIGHTS] = samplesLights_ ? 1 : 0;
    return all;
}

void Passes::generateRays(gpu::Recorder& recorder, const gpu::SharedSet& scene, FrameConstants frame, bool rescan,
                          std::vector<DirtyBox> dirtyBoxes) {
    // The large shaders are compiled together, in parallel, and not one by one as each is first used.
    const gpu::SpecConstants specConstants = withOwnSpecConstants(scene.specConstants);
    if (std::exchange(compiledFor_, specConstants) != specConstants) {
        using namespace shaders;
        recorder.device().compile(
            {&relocate, &cells, &trace, &generate, &update_guiding, &prioritise, &shaders::select, &shaders::blend},
            specConstants);
    }
    frame.groupSize = GROUP_SIZE;
    frame.listSizes = allFinished_ ? uvec3(0, 0, listSizes_[UPDATE_JOBS]) : listSizes_;
    frame.listStarts = {0, listSizes_.x, listSizes_.x + listSizes_.y};
    recorder.uploadValue(frame_, frame);
    dirtyBoxes_.assign(std::move(dirtyBoxes));
    dirtyBoxes_.upload(recorder);
    scheduleJobs(recorder, rescan);
    if (!allFinished_) {
        placeProbes(recorder, scene);
    }
    pass(recorder, shaders::generate)
        .uses(scene)
        .reads(jobs_, states_, guides_, guideSamples_)
        .writes(bundles_, rays_, mergedSamples_, normals_)
        .runIndirect(schedule_, updateJobs);
}

void Passes::scheduleJobs(gpu::Recorder& recorder, bool rescan) {
    if (rescan) {
        pass(recorder, shaders::scroll).writes(states_, storage_.resources.records).run(probeCount_);
    }
    if (const auto boxCount = static_cast<uint32_t>(dirtyBoxes_.items().size()); boxCount != 0) {
        pass(recorder, shaders::mark_dirty)
            .reads(dirtyBoxes_.buffer())
            .writes(states_)
            .constants(boxCount)
            .runGroups(std::min(boxCount, maxGroups));
    }
    pass(recorder, shaders::prioritise)
        .writes(states_, storage_.resources.records, requests_, histograms_)
        .run(probeCount_);
    pass(recorder, shaders::select).reads(requests_, histograms_).writes(jobs_, schedule_, packing_).run(probeCount_);
}

void Passes::placeProbes(gpu::Recorder& recorder, const gpu::SharedSet& scene) {
    pass(recorder, shaders::relocate)
        .uses(scene)
        .reads(jobs_, storage_.offsetTable)
        .writes(states_, storage_.resources.records, storage_.resources.offsets, storage_.resources.distances)
        .runIndirect(schedule_, relocationJobs);
    if (!isClassic(options_)) {
        pass(recorder, shaders::cells)
            .uses(scene)
            .reads(jobs_)
            .writes(states_, storage_.resources.records, storage_.resources.cells, foundPockets_)
            .runIndirect(schedule_, cellJobs);
        pass(recorder, shaders::pockets)
            .reads(schedule_, foundPockets_)
            .writes(states_, storage_.resources.records, storage_.resources.cells)
            .runGroups(1);
    }
}

void Passes::traceAndShade(gpu::Recorder& recorder, const gpu::SharedSet& scene) {
    // Its bindings begin as update/shade_hit.glsl has them.
    const auto shadingPass = [&](const gpu::Shader& shader) {
        gpu::Pass shading = pass(recorder, shader);
        cache_.bindForReading(shading.uses(scene).reads(bundles_).writes(rays_, results_, normals_, unlitAlbedos_));
        return shading;
    };
    if (options_.surfaceCache) {
        cache_.begin(recorder, field_.scene(), cachePathsFor(options_), false);
    }
    shadingPass(shaders::trace).writes(hits_).runIndirect(schedule_, allRays);
    if (options_.packRays) {
        pass(recorder, shaders::compact)
            .uses(scene)
            .reads(bundles_, rays_, hits_)
            .writes(results_, packing_)
            .runIndirect(schedule_, allRays);
        shadingPass(shaders::shade).reads(hits_, packing_).runIndirect(packing_, 0);
    }
    if (options_.surfaceCache) {
        cache_.advancePaths(recorder, scene, field_.bindings());
        cache_.end(recorder);
    }
}

ProbeRays Passes::exportRays(gpu::Recorder& recorder, const gpu::SharedSet& scene) {
    const uint32_t capacity = listSizes_[UPDATE_JOBS] * options_.raysPerProbe;
    if (!importedResults_) {
        exportedRays_ = gpu::Buffer(recorder.device(), "ddgi.rays", capacity * sizeof(AglowRay));
        importedResults_ = gpu::Buffer(recorder.device(), "ddgi.rays", capacity * sizeof(AglowRayResult));
    }
    pass(recorder, shaders::export_rays)
        .uses(scene)
        .reads(bundles_, rays_)
        .writes(exportedRays_)
        .runIndirect(schedule_, allRays);
    recorder.device().hold(importedResults_.resource());
    return {exportedRays_.handle(), importedResults_.handle(), capacity, schedule_.handle(), allRays};
}

void Passes::importResults(gpu::Recorder& recorder) {
    pass(recorder, shaders::import_results)
        .reads(exportedRays_, importedResults_)
        .writes(results_, normals_, unlitAlbedos_)
        .runIndirect(schedule_, allRays);
}

void Passes::blend(gpu::Recorder& recorder, const gpu::SharedSet& scene) {
    if (!allFinished_ && !isClassic(options_)) {
        pass(recorder, shaders::close_bounces)
            .reads(rays_, unlitAlbedos_)
            .writes(results_)
            .runIndirect(schedule_, updateJobs);
    }
    if (options_.raySampling == RaySampling::Guided || options_.raySampling == RaySampling::Ris) {
        pass(recorder, shaders::update_guiding)
            .reads(jobs_, rays_, results_, normals_, mergedSamples_)
            .writes(states_, guides_, guideSamples_)
            .runIndirect(schedule_, updateJobs);
    } else if (options_.raySampling == RaySampling::Restir) {
        pass(recorder, shaders::resample)
            .uses(scene)
            .reads(jobs_, states_, normals_, reservoirs_)
            .writes(rays_, results_, newReservoirs_)
            .runIndirect(schedule_, allRays);
        pass(recorder, shaders::store_reservoirs)
            .reads(jobs_, newReservoirs_)
            .writes(reservoirs_)
            .runIndirect(schedule_, allRays);
    }
    if (isClassic(options_)) {
        pass(recorder, shaders::blend_distances)
            .reads(jobs_, rays_, results_, states_)
            .writes(storage_.resources.distances)
            .runIndirect(schedule_, updateJobs);
    }
    pass(recorder, shaders::blend)
        .reads(jobs_, rays_, results_)
        .writes(states_, storage_.resources.records, storage_.resources.irradiance)
        .runIndirect(schedule_, updateJobs);
}

} // namespace aglow::ddgi
