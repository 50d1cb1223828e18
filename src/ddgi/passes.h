// Dynamic diffuse global illumination (DDGI). docs/ddgi.md explains the whole, and tuning.h has its numbers.
//
//   schedule/    which probes get rays in this frame, and how much history each keeps
//   placement/   where the cascades and their probes are, and which probes a point can see
//   update/      one update of a probe: generate, trace and shade, blend
//
// It is based on:
// - Majercik, Guertin, Nowrouzezahrai and McGuire 2019, "Dynamic Diffuse Global Illumination with Ray-Traced
//   Irradiance Fields": octahedral irradiance, distance moments, and bounces through the probes themselves.
// - Majercik, Marrs, Spjut and McGuire 2021, "Scaling Probe-Based Real-Time Dynamic Global Illumination for
//   Production": relocation, probe states and scrolling cascades.
// - Veach 1997, "Robust Monte Carlo Methods for Light Transport Simulation": multiple importance sampling (MIS).
// - Clarberg, Jarosz, Akenine-Moller and Jensen 2005, "Wavelet Importance Sampling": hierarchical sample warping.
// - Talbot, Cline and Egbert 2005, "Importance Resampling for Global Illumination": RIS.
// - Ouyang, Liu, Kettunen, Pharr and Pantaleoni 2021, "ReSTIR GI: Path Resampling for Real-Time Path Tracing".
#pragma once

#include <aglow/ddgi.h>

#include "cache/cache.h"
#include "ddgi/probe_storage.h"
#include "ddgi/records.h"
#include "gpu/mirrored_buffer.h"

#include <optional>

namespace aglow::ddgi {

/// The buffers and passes that bring a field of probes up to date by one frame.
class Passes {
public:
    /// The passes read the probes through `field`, in which the caller publishes `storage()`.
    Passes(gpu::Recorder& recorder, const probes::Field& field, const DdgiOptions& options, uint32_t probeCount);

    /// Throws if so many probes, or their rays, would not fit the device's buffers.
    static void requireRoom(const gpu::Device& device, const DdgiOptions& options, uint32_t probeCount);
    static void listPipelines(gpu::PipelineList& pipelines, const probes::Field& field, const DdgiOptions& options);

    static void listExportPipelines(gpu::PipelineList& pipelines, const probes::Field& field,
                                    const DdgiOptions& options);

    /// They must agree with the present ones on all that decides what a probe stores.
    void setOptions(gpu::Recorder& recorder, const DdgiOptions& options);

    /// A frame calls these in order. If the application traces the rays, `exportRays` and `importResults` replace
    /// `traceAndShade`. `generateRays` first schedules the jobs and places the probes; its `rescan` must be set if a
    /// cascade has scrolled or there are dirty boxes. A boosted frame repeats them all, in further rounds.
    void generateRays(gpu::Recorder& recorder, const gpu::SharedSet& scene, FrameConstants frame, bool rescan,
                      std::vector<DirtyBox> dirtyBoxes);
    void traceAndShade(gpu::Recorder& recorder, const gpu::SharedSet& scene);
    ProbeRays exportRays(gpu::Recorder& recorder, const gpu::SharedSet& scene);
    void importResults(gpu::Recorder& recorder);
    void blend(gpu::Recorder& recorder, const gpu::SharedSet& scene);

    /// Once all probes are known to be placed and lit, relocate, cells, pockets and close_bounces are left out.
    void setAllFinished(bool allFinished) { allFinished_ = allFinished; }

    /// Whether rays may come from the light sampler, which needs Aglow's own tracer.
    void setSamplesLights(bool samples) { samplesLights_ = samples; }

    const ProbeStorage& storage() const { return storage_; }
    const gpu::Buffer& states() const { return states_; }
    const gpu::Buffer& schedule() const { return schedule_; }

private:
    gpu::Pass pass(gpu::Recorder& recorder, const gpu::Shader& shader) const;
    void makeRoomForRays(gpu::Recorder& recorder, const DdgiOptions& options);
    void scheduleJobs(gpu::Recorder& recorder, bool rescan);
    void placeProbes(gpu::Recorder& recorder, const gpu::SharedSet& scene);

    const probes::Field& field_;
    ProbeStorage storage_;
    DdgiOptions options_;
    cache::Cache cache_;
    uint32_t probeCount_;
    uint32_t cachePaths_;
    uint32_t rayBudget_ = 0; // Of the update that is being recorded.
    uvec3 listSizes_{0};
    bool allFinished_ = false;
    bool samplesLights_ = false;
    std::optional<gpu::SpecConstants> compiledFor_;

    gpu::MirroredBuffer<DirtyBox> dirtyBoxes_;
    gpu::Buffer frame_, schedule_, packing_;
    gpu::Buffer states_, requests_, histograms_, guides_, guideSamples_, reservoirs_; // By probe.
    gpu::Buffer jobs_, bundles_, mergedSamples_, foundPockets_;                       // By job.
    gpu::Buffer rays_, hits_, results_, normals_, newReservoirs_;                     // By ray.
    gpu::Buffer unlitAlbedos_;                   // By ray, for the hits whose probes have no light yet.
    gpu::Buffer exportedRays_, importedResults_; // The same, for the application's tracer.
};

} // namespace aglow::ddgi
