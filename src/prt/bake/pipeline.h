#pragma once

#include "prt/bake/layout_builder.h"
#include "prt/bake/surfel_builder.h"
#include "prt/bake/transfer_builder.h"
#include "prt/data/store.h"

namespace aglow::prt {

/// The implementation of Baker: a state machine over the stages that pipeline.cpp describes.
class BakePipeline {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    BakePipeline(scene::SceneView scene, const BakeOptions& options);

    BakeProgress record(VkCommandBuffer commands);
    Bake result() const;

private:
    using Stage = void (BakePipeline::*)(gpu::Recorder&);

    // The stages, in order. Each call handles one batch. A stage ends the step by setting `consumeResults_`, and hands
    // over to another by setting `stage_`.
    void fit(gpu::Recorder& recorder);
    void relocate(gpu::Recorder& recorder);
    void classifyVisibility(gpu::Recorder& recorder);
    void refine(gpu::Recorder& recorder);
    void survey(gpu::Recorder& recorder);
    void chooseBounceProbes(gpu::Recorder& recorder);
    void cluster(gpu::Recorder& recorder);
    void capture(gpu::Recorder& recorder);
    void assemble(gpu::Recorder& recorder);

    /// Runs a pass that reads `jobs` and writes `resultCount` results. The next step reads those back and hands them to
    /// `consume`.
    template <typename Result, typename Job, typename Consume>
    void dispatch(gpu::Recorder& recorder, gpu::Pass& pass, std::span<const Job> jobs, size_t resultCount,
                  size_t groups, Consume consume);
    /// Traces rays from the next probes. The next step finds their surfels, and calls `consume(probe, hits, patches)`
    /// for each probe, on all cores. Returns false if no probe is left.
    template <typename Consume>
    bool traceNextProbes(gpu::Recorder& recorder, uint32_t uniformRays, Consume consume);
    void finishLayout(gpu::Recorder& recorder);
    void listMaterials();
    /// Maps a stage's `done / total` into its own interval of the whole bake's progress.
    void setProgress(float from, float to, size_t done, size_t total);

    BakeOptions options_;
    std::vector<BakedInstance> instances_;
    uint64_t staticVersion_;
    uint64_t recordedInFrame_ = 0;
    Stage stage_ = &BakePipeline::fit; ///< Null once the bake has finished.
    std::function<void()> consumeResults_;
    bool failed_ = false;
    float progress_ = 0;
    BakeConstants constants_{};
    gpu::Buffer jobs_, results_, readback_, sharedInput_; ///< `sharedInput_` is what all of a pass's jobs read.

    // Laying out the probes. The first two survive a restart, and make the next attempt smaller.
    double minSpacing_ = 0;
    double refinementScale_ = 1; ///< Multiplies the probes that a round may add.
    uint32_t round_ = 0;         ///< Of refinement.
    std::optional<LayoutBuilder> layout_;

    // Computing the transfer.
    Index index_;
    std::vector<Block> blocks_;
    std::unordered_map<uint32_t, uint32_t> materialNumbers_; ///< By instance.
    std::vector<vec4> probePositions_;
    std::vector<uint32_t> probeNumbers_;
    std::vector<std::pair<Block*, uint32_t>> probePlaces_; ///< Each one's block, and its index there.
    size_t tracedProbes_ = 0;                              ///< In the current stage.
    std::optional<Store> store_;
    SurfelBuilder surfelBuilder_;
    std::vector<Surfel> surfels_;
    std::optional<TransferBuilder> transferBuilder_;
    std::vector<TransferBuilder::Row> rows_; ///< For each probe.
    std::optional<Bake> bake_;
};

} // namespace aglow::prt
