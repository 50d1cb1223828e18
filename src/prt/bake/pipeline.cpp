// The baker for precomputed radiance transfer (PRT). It places probes, and records which surfels and which parts of the
// sky each one sees. It stores no light: prt/relight supplies that at run time.
//
// Probes that share surfels and are relit from them follow:
//   Gilabert and Stefanov 2012, "Deferred Radiance Transfer Volumes: Global Illumination in Far Cry 3", GDC.
//   Stefanov 2016, "Global Illumination in 'Tom Clancy's The Division'", GDC.
// Rays are combined by the multiple importance sampling of:
//   Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering", SIGGRAPH.
//
// The first four stages lay out the probes:
//   1. fit                 Chooses the spacing, and subdivides the octrees near surfaces (fit.cpp, octree.cpp).
//   2. relocate            Moves each corner's probe out of solids and clear of surfaces. A corner that walls divide
//                          gets a probe on each side (relocate.comp).
//   3. classifyVisibility  Samples points in each leaf (leaf_samples.cpp), traces from them to the leaf's probes
//                          (visibility.comp), and divides the leaf into regions where walls shut its parts off
//                          from each other (regions.cpp). This is what stops leaks.
//   4. refine              Splits the leaves that hold creases, or surfaces that see no probe, and returns to 2 for the
//                          new corners and leaves (layout_builder.cpp). With too many probes, it returns to 1.
//
// The others compute the transfer. They trace each probe twice, so that no ray is kept beyond its step:
//   5. survey              Traces a few rays from each probe (capture.comp). It merges their hits into surfels that all
//                          probes share (surfel_builder.cpp), and gives the probe a distance map and the normal of
//                          its nearest surface (survey.cpp).
//   6. chooseBounceProbes  Finds the probes that give each surfel its indirect light (bounce_probes.comp).
//   7. cluster             Builds a hierarchy of clusters over the surfels (hierarchy.cpp).
//   8. capture             Traces all of each probe's rays, and at once reduces them to a short list of patches, each
//                          with a direction and a solid angle: the probe's row of the transfer matrix
//                          (transfer_builder.cpp). Stage 6 then runs again, for the surfels that the survey missed.
//   9. assemble            Numbers the patches, and fills the blocks.
//
// The library never submits or waits, so a bake advances in steps. Each `record` consumes the results of the last
// step's pass, and then runs stages until one has recorded the next pass. tuning.h holds the tuned numbers.
#include "prt/bake/pipeline.h"

#include "base/access.h"
#include "base/workers.h"
#include "prt/bake/options.h"
#include "prt/bake/survey.h"
#include "prt/bake/tuning.h"
#include "prt/shaders.h"

#include <glm/packing.hpp>

namespace aglow {
namespace prt {
namespace {

// The offsets from a corner that relocation tries, in leaf widths and nearest first. W is the key by which they are
// sorted. They follow the axes and the diagonals, so that a probe can step off a wall without also sliding along it.
std::vector<vec4> candidatesFor(const BakeOptions& options) {
    std::vector<vec4> offsets{vec4(0)};
    for (const auto& [axes, distance] : CANDIDATE_SHELLS) {
        for (int i = 0; i < 27 && offsets.size() < options.candidates; ++i) {
            if (const vec3 direction = ivec3(i % 3, i / 3 % 3, i / 9) - 1; glm::dot(direction, direction) == axes) {
                offsets.emplace_back(glm::normalize(direction) * distance * options.maxOffset, distance);
            }
        }
    }
    std::ranges::stable_sort(offsets, {}, [](const vec4& offset) { return offset.w; });
    return offsets;
}

template <typename T>
const gpu::Buffer& uploaded(gpu::Recorder& recorder, gpu::Buffer& buffer, std::span<const T> items) {
    buffer.growTo(recorder.device(), "prt.baking", items.size_bytes());
    recorder.upload(buffer, std::as_bytes(items));
    return buffer;
}

template <typename T>
std::span<const T> atMost(std::span<const T> items, size_t count) {
    return items.first(std::min(count, items.size()));
}

} // namespace

BakePipeline::BakePipeline(scene::SceneView scene, const BakeOptions& options)
    : scene_(std::move(scene)), options_(options), instances_(bakedInstancesOf(scene_)),
      staticVersion_(scene_.staticVersion()) {
    requireValid(options);
    require(!instances_.empty(),
            "there is nothing to bake: the scene has no static instance in indirect light. What moves needs DDGI");
    if (instances_.back().instance > ~0U >> KEY_INSTANCE_SHIFT) {
        throw Failure(ErrorCode::LimitExceeded, "a scene that is baked holds at most 2,097,152 instances");
    }
    index_.head.fingerprint = fingerprintOf(instances_);
}

template <typename Result, typename Job, typename Consume>
void BakePipeline::dispatch(gpu::Recorder& recorder, gpu::Pass& pass, std::span<const Job> jobs, size_t resultCount,
                            size_t groups, Consume consume) {
    results_.growTo(recorder.device(), "prt.baking", resultCount * sizeof(Result));
    if (readback_.size() < results_.size()) {
        readback_ = gpu::Buffer(recorder.device(), "prt.baking", results_.size(), gpu::Memory::Readback);
    }
    constants_.origin = index_.head.grid.origin - scene_.origin();
    constants_.count = countOf(jobs);
    pass.uses(scene_.bindings())
        .reads(uploaded(recorder, jobs_, jobs))
        .writes(results_)
        .constants(constants_)
        .runGroups(static_cast<uint32_t>(groups));
    recorder.copy(results_, readback_);
    consumeResults_ = [=, this] { consume(readback_.mapped<const Result>().first(resultCount)); };
}

void BakePipeline::setProgress(float from, float to, size_t done, size_t total) {
    progress_ = std::max(progress_, glm::mix(from, to, static_cast<float>(done) / static_cast<float>(total + 1)));
}

void BakePipeline::fit(gpu::Recorder& /*recorder*/) {
    layout_.emplace(fitOctree(scene_, instances_, options_, minSpacing_), options_);
    index_.head.grid = layout_->grid();
    round_ = 0;
    constants_ = {.clearance = layout_->clearance(),
                  .backFaceShare = options_.backFaceShare,
                  .maxSolidWidth = static_cast<float>(SOLID_WIDTH_PER_FREE_PATH * layout_->freePath()),
                  .maxOffset = options_.maxOffset,
                  .minRoomWidth = MIN_ROOM_SPACINGS * layout_->grid().spacing,
                  .sceneWidth = largest(layout_->grid().max - layout_->grid().min),
                  .surfelsPerEdge = options_.surfelsPerEdge,
                  .surfaceLayer = options_.surfaceLayer};
    stage_ = &BakePipeline::relocate;
}

void BakePipeline::relocate(gpu::Recorder& recorder) {
    const std::span<const vec4> corners = atMost(layout_->pendingCorners(), CORNERS_PER_STEP);
    if (corners.empty()) {
        stage_ = &BakePipeline::classifyVisibility;
        return;
    }
    const std::vector<vec4> candidates = candidatesFor(options_);
    constants_.candidateCount = countOf(candidates);
    dispatch<CornerProbes>(
        recorder, recorder.pass(shaders::relocate).reads(uploaded<vec4>(recorder, sharedInput_, candidates)), corners,
        corners.size(), corners.size(),
        [this](std::span<const CornerProbes> cornerProbes) { layout_->addCornerProbes(cornerProbes); });
    setProgress(0.02F, 0.1F, layout_->cornerProbes().size(),
                layout_->cornerProbes().size() + layout_->pendingCorners().size());
}

void BakePipeline::classifyVisibility(gpu::Recorder& recorder) {
    const std::vector<VisibilitySample> samples = layout_->nextVisibilitySamples(LEAVES_PER_STEP);
    if (samples.empty()) {
        stage_ = &BakePipeline::refine;
        return;
    }
    dispatch<VisibilityResult>(
        recorder, recorder.pass(shaders::visibility).reads(uploaded(recorder, sharedInput_, layout_->cornerProbes())),
        std::span(samples), samples.size(), ceilDiv(samples.size(), GROUP_SIZE),
        [this](std::span<const VisibilityResult> results) { layout_->addVisibilityResults(results); });
    // The number of rounds is not known in advance, so progress approaches the end of its interval geometrically.
    progress_ += std::max(0.3F - progress_, 0.0F) / 8;
}

void BakePipeline::refine(gpu::Recorder& recorder) {
    blocks_ = layout_->blocks(index_.head);
    size_t probes = 0;
    std::ranges::for_each(blocks_, [&](const Block& block) { probes += block.probes.size(); });
    const size_t limit = probeLimitOf(options_);
    // Over the limit, start again: with less refinement if that caused it, and otherwise with a wider spacing.
    if (probes > limit) {
        if (round_ > 0) {
            refinementScale_ = refinementScale_ > MIN_REFINEMENT_SCALE ? refinementScale_ / 2 : 0;
        } else if (options_.spacing == 0) {
            minSpacing_ = RESTART_MARGIN * layout_->grid().spacing *
                          std::sqrt(static_cast<double>(probes) / static_cast<double>(limit));
        } else {
            throw tooManyProbes(options_);
        }
        stage_ = &BakePipeline::fit;
        return;
    }
    // Each round can split a leaf by one layer, so the layers bound the number of rounds.
    const double spareProbes =
        std::min(SPARE_PROBE_FRACTION * static_cast<double>(limit - probes),
                 (round_ == 0 ? FIRST_ROUND_GROWTH : LATER_ROUND_GROWTH) * static_cast<double>(probes));
    if (round_++ < options_.surfaceLayer - options_.finestLayer &&
        layout_->refine(static_cast<size_t>(refinementScale_ * spareProbes))) {
        stage_ = &BakePipeline::relocate;
        return;
    }

    finishLayout(recorder);
}

// Uploads the probes as a bake that has no surfels yet, so that later passes can find regions with the run-time lookup.
void BakePipeline::finishLayout(gpu::Recorder& recorder) {
    layout_.reset();
    bake_ = bind(index_, blocks_);
    stage_ = options_.layoutOnly ? nullptr : &BakePipeline::survey;
    store_.emplace(scene_, implOf(bake_->index));
    for (const BakedBlock& block : bake_->blocks) {
        store_->load(implOf(block));
        for (uint32_t i = 0; const ProbeRecord& probe : implOf(block)->probes) {
            probePositions_.emplace_back(probe.position, 0);
            probeNumbers_.push_back(store_->index().firstProbes[block.number()] + i);
            probePlaces_.emplace_back(&blocks_[block.number()], i++);
        }
    }
    store_->upload(recorder, scene_.origin(), {});
}

template <typename Consume>
bool BakePipeline::traceNextProbes(gpu::Recorder& recorder, uint32_t uniformRays, Consume consume) {
    constants_.uniformRays = uniformRays;
    constants_.emitterRays = roundUp(uniformRays / UNIFORM_RAYS_PER_EMITTER_RAY, GROUP_SIZE);
    const size_t rays = constants_.uniformRays + constants_.emitterRays;
    const size_t first = tracedProbes_;
    const auto probes = atMost<vec4>(std::span(probePositions_).subspan(first), CAPTURE_RAYS_PER_STEP / rays);
    tracedProbes_ = probes.empty() ? 0 : first + probes.size();
    if (probes.empty()) {
        return false;
    }
    dispatch<CaptureHit>(
        recorder, recorder.pass(shaders::capture).uses(store_->field.bindings()), probes, probes.size() * rays,
        probes.size() * rays / GROUP_SIZE, [=, this](std::span<const CaptureHit> captureHits) {
            const std::vector<uint32_t> patches = surfelBuilder_.add(
                captureHits, std::span(probeNumbers_).subspan(first, probes.size()), scene_.device().workers());
            scene_.device().workers().forEach(probes.size(), [&](size_t i) {
                consume(first + i, captureHits.subspan(i * rays, rays), std::span(patches).subspan(i * rays, rays));
            });
        });
    constants_.firstSeed += countOf(probes);
    return true;
}

void BakePipeline::survey(gpu::Recorder& recorder) {
    const auto describeSurroundings = [this](size_t probe, std::span<const CaptureHit> captureHits,
                                             std::span<const uint32_t>) {
        const auto [block, i] = probePlaces_[probe];
        block->distanceMaps[i] = distanceMapOf(block->probes[i], captureHits.first(SURVEY_RAYS));
        block->probes[i].surfaceNormal = surfaceNormalOf(block->probes[i], captureHits.first(SURVEY_RAYS));
    };
    setProgress(0.3F, 0.43F, tracedProbes_, probePositions_.size());
    if (!traceNextProbes(recorder, SURVEY_RAYS, describeSurroundings)) {
        surfelBuilder_.freeze();
        listMaterials();
        stage_ = &BakePipeline::chooseBounceProbes;
    }
}

// Each instance gets a material of its own, so that relighting can follow it if the application gives it another.
void BakePipeline::listMaterials() {
    for (const BakedInstance& baked : instances_) {
        const Material& material = *scene_.materialOf(baked.instance);
        materialNumbers_[baked.instance] = countOf(index_.materials);
        index_.materials.push_back({baked.fingerprint, toGlm(material.albedo), toGlm(material.emission),
                                    scene_.meshFingerprintOf(baked.instance)});
    }
}

void BakePipeline::chooseBounceProbes(gpu::Recorder& recorder) {
    const size_t done = surfels_.size();
    while (surfels_.size() < std::min<size_t>(surfelBuilder_.count(), done + SURFELS_PER_STEP)) {
        surfels_.push_back(surfelBuilder_.surfel(countOf(surfels_)));
        surfels_.back().material = materialNumbers_.at(surfels_.back().material);
    }
    const std::span<Surfel> batch = std::span(surfels_).subspan(done);
    if (batch.empty()) {
        stage_ = transferBuilder_ ? &BakePipeline::assemble : &BakePipeline::cluster;
        return;
    }
    dispatch<BounceProbes>(
        recorder, recorder.pass(shaders::bounce_probes).uses(store_->field.bindings()).reads(store_->probes),
        std::span<const Surfel>(batch), batch.size(), ceilDiv(batch.size(), GROUP_SIZE),
        [batch](std::span<const BounceProbes> bounceProbes) {
            for (size_t i = 0; i < batch.size(); ++i) {
                // A surfel that sees none of its leaf's probes keeps the probe whose ray found it.
                if (bounceProbes[i].weights.x > 0) {
                    batch[i].probes = bounceProbes[i].probes;
                    batch[i].weights = glm::packUnorm4x8(bounceProbes[i].weights / bounceProbes[i].weights.x);
                }
            }
        });
}

void BakePipeline::cluster(gpu::Recorder& /*recorder*/) {
    // Only surfels of one kind share a cluster. A kind is a facing and, for an emitter, an instance. An emissive panel
    // thus stays apart from the ceiling around it, and keeps its own solid angle and direction.
    std::vector<uint32_t> kinds;
    for (const Surfel& surfel : surfels_) {
        const bool emits = surfel.emission != 0 && index_.materials[surfel.material].emission != vec3(0);
        kinds.push_back(surfelBuilder_.facing(countOf(kinds)) +
                        (emits ? (KEY_FACING_MASK + 1) * (surfel.material + 1) : 0));
    }
    transferBuilder_.emplace(index_.head.grid, buildHierarchy(index_.head.grid, surfels_, kinds), countOf(surfels_),
                             options_);
    rows_.resize(probePositions_.size());
    stage_ = &BakePipeline::capture;
}

void BakePipeline::capture(gpu::Recorder& recorder) {
    const auto reduce = [this](size_t probe, std::span<const CaptureHit> captureHits,
                               std::span<const uint32_t> patches) {
        rows_[probe] = transferBuilder_->rowOf(probePositions_[probe], captureHits, patches);
    };
    setProgress(0.45F, 0.98F, tracedProbes_, probePositions_.size());
    if (!traceNextProbes(recorder, options_.raysPerProbe, reduce)) {
        stage_ = &BakePipeline::chooseBounceProbes;
    }
}

void BakePipeline::assemble(gpu::Recorder& /*recorder*/) {
    transferBuilder_->fill(blocks_, surfels_, std::move(rows_), scene_.device().workers());
    bake_ = bind(index_, std::move(blocks_));
    stage_ = nullptr;
}

BakeProgress BakePipeline::record(VkCommandBuffer commands) {
    require(!failed_, "this bake has failed: make a new Baker");
    if (stage_ != nullptr) {
        scene_.requireRecorded(); // The bake can still go on after this failure.
        require(recordedInFrame_ != scene_.device().frameNumber(), "a Baker records once for each Context::beginFrame");
        gpu::Recorder recorder(scene_.device(), commands, "prt.upload");
        failed_ = true; // Stays set if anything below throws.
        require(scene_.staticVersion() == staticVersion_, "static geometry changed while it was being baked");
        recordedInFrame_ = scene_.device().frameNumber();
        if (consumeResults_) {
            std::exchange(consumeResults_, {})();
        }
        while (stage_ != nullptr && !consumeResults_) {
            (this->*stage_)(recorder);
        }
        failed_ = false;
    }
    return {stage_ != nullptr ? progress_ : 1, stage_ == nullptr};
}

Bake BakePipeline::result() const {
    require(stage_ == nullptr && !failed_, "the bake has not finished");
    return *bake_;
}

} // namespace prt

Result<Baker> Baker::create(Scene& scene, const BakeOptions& options) {
    return guarded(
        [&] { return Baker(std::make_shared<prt::BakePipeline>(scene::SceneView::withEmitterList(scene), options)); });
}

Result<BakeProgress> Baker::record(VkCommandBuffer commands) {
    return guarded([&] { return impl_->record(commands); });
}

Result<Bake> Baker::result() const {
    return guarded([&] { return impl_->result(); });
}

} // namespace aglow
