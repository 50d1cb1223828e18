#include "ddgi/passes.h"

#include "ddgi/shaders.h"

#include <cstddef>

namespace aglow::ddgi {
namespace {

#include <aglow/shaders/probe_rays.glsl>

static_assert(sizeof(AglowRay) == 32 && sizeof(AglowRayResult) == 48, "applications rely on these");
static_assert(sizeof(ProbeState) % 16 == 0, "GLSL rounds a struct that holds an ivec3 up to 16 bytes");
static_assert(SPEC_SAMPLING >= gpu::FIRST_PASS_SPEC_ID && static_cast<uint32_t>(RaySampling::Guided) == GUIDED);

constexpr size_t initialDirtyBoxes = 1024;
constexpr size_t hitBytes = 3 * sizeof(uint32_t);

// Where the indirect dispatches find their arguments in the Schedule.
constexpr VkDeviceSize relocationJobs = offsetof(Schedule, lists) + RELOCATION_JOBS * sizeof(Launch);
constexpr VkDeviceSize cellJobs = offsetof(Schedule, lists) + CELL_JOBS * sizeof(Launch);
constexpr VkDeviceSize updateJobs = offsetof(Schedule, lists) + UPDATE_JOBS * sizeof(Launch);
constexpr VkDeviceSize allRays = offsetof(Schedule, rays);

bool isClassic(const DdgiOptions& options) {
    return options.preset == DdgiPreset::Classic;
}

// The most jobs of each kind that a frame with this budget can have.
uvec3 listSizesFor(const DdgiOptions& options, uint32_t rayBudget, uint32_t probeCount) {
    if (isClassic(options)) {
        return {probeCount, 0, probeCount};
    }
    return glm::min(rayBudget / uvec3(RELOCATION_COST, CELL_COST, options.raysPerProbe),
                    std::min(probeCount, gpu::MAX_GROUPS));
}

uint32_t cachePathsFor(uint32_t rays) {
    return static_cast<uint32_t>(CACHE_PATHS_PER_RAY * static_cast<float>(rays));
}

uint32_t cachePathsFor(const DdgiOptions& options) {
    return options.surfaceCache ? cachePathsFor(options.batchFrames * options.rayBudget) : 0;
}

gpu::SpecConstants specConstantsOf(const DdgiOptions& options, bool samplesLights) {
    gpu::SpecConstants all{};
    all[SPEC_SAMPLING] = static_cast<uint32_t>(options.raySampling);
    all[SPEC_RAYS_PER_PROBE] = options.raysPerProbe;
    all[SPEC_SHARED_BLEND] = options.sharedBlend ? 1 : 0;
    all[SPEC_PACKED] = options.packRays ? 1 : 0;
    all[SPEC_READS_CACHE] = options.surfaceCache ? 1 : 0;
    all[SPEC_SAMPLES_LIGHTS] = samplesLights && options.raySampling == RaySampling::Guided ? 1 : 0;
    return all;
}

// Makes a buffer anew, and clears it, unless it is large enough.
void makeRoom(gpu::Recorder& recorder, gpu::Buffer& buffer, const char* name, size_t bytes, bool isNeeded = true) {
    if (!buffer || (isNeeded && buffer.size() < bytes)) {
        buffer = recorder.clearedBuffer(name, isNeeded ? bytes : 0);
    }
}

} // namespace

Passes::Passes(gpu::Recorder& recorder, const probes::Field& field, const DdgiOptions& options, uint32_t probeCount)
    : field_(field), storage_(recorder, options, probeCount), options_(options),
      cache_(recorder, field.scene(), cachePathsFor(options)), probeCount_(storage_.probeCount()),
      cachePaths_(cachePathsFor(options)), dirtyBoxes_(recorder.device(), "ddgi.schedule") {
    const bool guided = options.raySampling == RaySampling::Guided;
    const size_t probes = probeCount_;
    makeRoom(recorder, frame_, "ddgi.schedule", sizeof(FrameConstants));
    makeRoom(recorder, schedule_, "ddgi.schedule", sizeof(Schedule));
    makeRoom(recorder, requests_, "ddgi.schedule", probes * sizeof(uint32_t));
    makeRoom(recorder, histograms_, "ddgi.schedule",
             (probes / SCHEDULE_GROUP_SIZE + 1) * HISTOGRAM_BINS * sizeof(uint32_t));
    makeRoom(recorder, states_, "ddgi.states", probes * sizeof(ProbeState));
    makeRoom(recorder, guides_, "ddgi.guides", probes * GROUP_SIZE * sizeof(uvec2),
             guided || options.raySampling == RaySampling::Ris);
    makeRoom(recorder, guideSamples_, "ddgi.guides", probes * GUIDE_SAMPLE_COUNT * sizeof(GuideSample), guided);
    makeRoom(recorder, reservoirs_, "ddgi.reservoirs", probes * options.raysPerProbe * sizeof(Reservoir),
             options.raySampling == RaySampling::Restir);
    makeRoomForRays(recorder, options);
    dirtyBoxes_.leaveRoomFor(initialDirtyBoxes);
}

void Passes::requireRoom(const gpu::Device& device, const DdgiOptions& options, uint32_t probeCount) {
    const size_t probes = ProbeStorage::Shape(isClassic(options), probeCount).grid.probeCount;
    if (options.raySampling == RaySampling::Restir) {
        device.requireBufferFits("ReSTIR's reservoirs, for maxProbes times raysPerProbe,",
                                 probes * options.raysPerProbe * sizeof(Reservoir));
    } else if (options.raySampling >= RaySampling::Ris) {
        device.requireBufferFits("the guides of maxProbes", probes * GROUP_SIZE * sizeof(uvec2));
    }
}

void Passes::listPipelines(gpu::PipelineList& pipelines, const probes::Field& field, const DdgiOptions& options) {
    using namespace shaders;
    const gpu::SpecConstants constants =
        field.specConstants() | specConstantsOf(options, field.scene().needsNextEventEstimation());
    pipelines.add({&trace, &relocate, &generate, &prioritise, &shaders::select, &shaders::blend, &scroll, &mark_dirty},
                  constants);
    if (isClassic(options)) {
        pipelines.add({&blend_distances}, constants);
    } else {
        pipelines.add({&cells, &pockets, &close_bounces}, constants);
    }
    if (options.raySampling == RaySampling::Restir) {
        pipelines.add({&resample, &store_reservoirs}, constants);
    } else if (options.raySampling >= RaySampling::Ris) {
        pipelines.add({&update_guiding}, constants);
    }
    if (options.packRays) {
        pipelines.add({&compact, &shade}, constants);
    }
    if (options.surfaceCache) {
        cache::Cache::listPipelines(pipelines, field.scene(), field.specConstants());
    }
}

// What the application's tracer needs besides.
void Passes::listExportPipelines(gpu::PipelineList& pipelines, const probes::Field& field, const DdgiOptions& options) {
    pipelines.add({&shaders::generate, &shaders::export_rays, &shaders::import_results},
                  field.specConstants() | specConstantsOf(options, false));
}

// The buffers only ever grow, so that a budget which changes in every frame allocates nothing.
void Passes::makeRoomForRays(gpu::Recorder& recorder, const DdgiOptions& options) {
    const bool guided = options.raySampling == RaySampling::Guided;
    const bool restir = options.raySampling == RaySampling::Restir;
    const uvec3 sizes = listSizesFor(options, options.batchFrames * options.rayBudget, probeCount_);
    const size_t jobs = sizes[UPDATE_JOBS];
    const size_t rays = jobs * options.raysPerProbe;
    makeRoom(recorder, packing_, "ddgi.schedule", sizeof(Packing) + (options.packRays ? rays * sizeof(uint32_t) : 0));
    makeRoom(recorder, jobs_, "ddgi.schedule", (jobs + sizes[RELOCATION_JOBS] + sizes[CELL_JOBS]) * sizeof(uint32_t));
    makeRoom(recorder, foundPockets_, "ddgi.schedule", sizes[CELL_JOBS] * sizeof(probes::AglowCell));
    makeRoom(recorder, mergedSamples_, "ddgi.guides", jobs * GUIDE_SAMPLE_COUNT * sizeof(GuideSample), guided);
    makeRoom(recorder, newReservoirs_, "ddgi.reservoirs", rays * sizeof(Reservoir), restir);
    makeRoom(recorder, bundles_, "ddgi.rays", jobs * sizeof(RayBundle));
    makeRoom(recorder, rays_, "ddgi.rays", rays * sizeof(Ray));
    makeRoom(recorder, hits_, "ddgi.rays", rays * hitBytes, options.packRays);
    makeRoom(recorder, results_, "ddgi.rays", rays * sizeof(RayResult));
    makeRoom(recorder, normals_, "ddgi.rays", rays * sizeof(uint32_t), guided || restir);
    makeRoom(recorder, unlitAlbedos_, "ddgi.rays", rays * sizeof(uint32_t));
    listSizes_ = sizes;
}

void Passes::setOptions(gpu::Recorder& recorder, const DdgiOptions& options) {
    if (cachePathsFor(options) > 2 * cachePaths_) {
        cache_ = cache::Cache(recorder, field_.scene(), cachePathsFor(options));
        cachePaths_ = cachePathsFor(options);
    }
    makeRoomForRays(recorder, options);
    options_ = options;
}

// Every pass reads the probes through the lookup, and has the frame's constants as its binding 0.
gpu::Pass Passes::pass(gpu::Recorder& recorder, const gpu::Shader& shader) const {
    gpu::Pass pass = recorder.pass(shader);
    pass.uses(field_.bindings()).specialise(specConstantsOf(options_, samplesLights_)).reads(frame_);
    return pass;
}

void Passes::generateRays(gpu::Recorder& recorder, const gpu::SharedSet& scene, FrameConstants frame, bool rescan,
                          std::vector<DirtyBox> dirtyBoxes) {
    // Unless the application has had them compiled ahead, they are compiled together, and not one by one as each is
    // used.
    const gpu::SpecConstants specConstants = scene.specConstants | specConstantsOf(options_, samplesLights_);
    if (compiledFor_ != specConstants) {
        gpu::PipelineList pipelines;
        listPipelines(pipelines, field_, options_);
        recorder.device().compile(pipelines);
        compiledFor_ = specConstants;
    }
    rayBudget_ = frame.rayBudget;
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
            .runGroups(std::min(boxCount, gpu::MAX_GROUPS));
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
        cache_.begin(recorder, field_.scene(), std::min(cachePaths_, cachePathsFor(rayBudget_)), false);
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
        cache_.tracePaths(recorder, scene, field_.bindings());
        cache_.bid(recorder);
        cache_.deposit(recorder);
        cache_.blend(recorder);
    }
}

ProbeRays Passes::exportRays(gpu::Recorder& recorder, const gpu::SharedSet& scene) {
    const uint32_t capacity =
        listSizesFor(options_, options_.rayBudget, probeCount_)[UPDATE_JOBS] * options_.raysPerProbe;
    exportedRays_.growTo(recorder.device(), "ddgi.rays", capacity * sizeof(AglowRay));
    importedResults_.growTo(recorder.device(), "ddgi.rays", capacity * sizeof(AglowRayResult));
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
