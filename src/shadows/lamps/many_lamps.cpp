#include "shadows/lamps/many_lamps.h"

#include "shadows/shaders.h"

namespace aglow::shadows {
namespace {

using denoise::Denoiser;

constexpr Denoiser::Options denoiserOptions{
    .name = "shadows.denoise", .hasKnownLight = true, .maxFilterPasses = MAX_LAMP_FILTER_PASSES};
constexpr Denoiser::Options highlightOptions{
    .name = "shadows.denoise", .maxFilterPasses = MAX_LAMP_FILTER_PASSES, .isSpecular = true};
constexpr const char* memoryName = "shadows.lamps";

} // namespace

ManyLamps::ManyLamps(gpu::Recorder& recorder, const scene::SceneView& scene)
    : scene_(scene),
      visible_(recorder.device(), denoiserOptions), tiles_{gpu::Buffer(recorder.device(), memoryName, 0)},
      constants_(recorder.device(), memoryName, sizeof(LampConstants)), reports_(recorder.device(), memoryName, 0),
      unused_(recorder.device(), memoryName, 0), changeCursor_(scene.changes().newest()) {}

void ManyLamps::listPipelines(gpu::PipelineList& pipelines, const gpu::SpecConstants& constants) {
    pipelines.add({&shaders::lamp_tiles, &shaders::key_lamps, &shaders::sample_lamps, &shaders::compose_lamps},
                  constants);
    Denoiser::listPipelines(pipelines, denoiserOptions);
    if (constants[SPEC_HIGHLIGHTS] != 0) {
        pipelines.add({&shaders::sample_highlights}, constants);
        Denoiser::listPipelines(pipelines, highlightOptions);
    }
}

// In any way that could move a lamp's shadows.
bool ManyLamps::sceneHasChanged() {
    bool hasChanged = false;
    scene_.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
        hasChanged |= std::holds_alternative<scene::LightChanged>(change) || !scene::changedGeometry(change)[0].empty();
    });
    changeCursor_ = scene_.changes().newest();
    return hasChanged;
}

void ManyLamps::rememberLights(gpu::Recorder& recorder) {
    lastLights_.growTo(recorder.device(), memoryName, scene_.localLights().size());
    recorder.copy(scene_.localLights(), lastLights_);
    lastOrigin_ = scene_.origin();
}

void ManyLamps::recordTiles(gpu::Recorder& recorder, const view::Screen& screen, const Denoiser::Frame& frame) {
    const uvec2 tiles = Denoiser::tileCount(screen);
    const size_t tileCount = size_t{tiles.x} * tiles.y;
    const Reprojection reprojection = reprojector_.advance(frame.view);
    const int lastStep = std::exchange(lastStep_, 0);
    recorder.uploadValue(constants_, LampConstants{.reprojection = reprojection,
                                                   .originShift = lastOrigin_ - scene_.origin(),
                                                   .lastStep = frame.isCut ? 0 : lastStep});
    tiles_[1].growTo(recorder.device(), memoryName, tileCount * sizeof(LampTile));
    screen.pass(recorder, shaders::lamp_tiles)
        .reads(constants_, frame.motion, tiles_[0], reports_)
        .writes(tiles_[1])
        .runGroups(tiles.x, tiles.y);
    std::swap(tiles_[0], tiles_[1]);
    reports_.growTo(recorder.device(), memoryName,
                    tileCount * denoise::TILE_SIDE * denoise::TILE_SIDE * sizeof(uint32_t));
}

// Returns the denoisers that this frame needs. Their passes are independent, and run together.
std::vector<Denoiser*> ManyLamps::beginDenoising(gpu::Recorder& recorder, const view::Screen& screen,
                                                 Denoiser::Frame frame) {
    std::vector<Denoiser*> denoisers{&visible_};
    visible_.begin(recorder, screen, frame);
    if (blocked_) {
        denoisers.emplace_back(&*blocked_)->begin(recorder, screen, frame);
    }
    if (highlights_) {
        frame.minRate = MIN_HIGHLIGHT_RATE;
        denoisers.emplace_back(&*highlights_)->begin(recorder, screen, frame);
    }
    return denoisers;
}

void ManyLamps::record(ScreenPasses passes, const ShadowFrame& frame, uint32_t taps) {
    gpu::Recorder& recorder = passes.recorder;
    const gpu::SharedSet scene = scene_.bindings();
    passes.screen.reduceBy(Denoiser::stepFor(frame.size, MAX_LAMP_TEXELS));
    // The denoiser needs new samples in every frame, even if the pixels' own taps stand still.
    view::Screen screen = passes.screen;
    screen.constants.frame = ++frameCount_;
    // In a small picture a texel is one pixel, and the filter has fewer of them to draw on.
    screen.constants.repeats = screen.constants.step > 1 ? ceilDiv(taps, TAPS_PER_RAY) : taps;
    const uvec2 texels = Denoiser::texelCount(screen);
    const uvec2 tiles = Denoiser::tileCount(screen);

    Denoiser::Frame denoising = Denoiser::frameOf(frame);
    denoising.isCut |= lastStep_ == 0;
    denoising.change = sceneHasChanged() ? std::optional(0.0F) : std::nullopt;
    if (frame.lampOutput != LampOutput::Ratio) {
        blocked_.reset();
    } else if (!blocked_) {
        blocked_.emplace(recorder.device(), denoiserOptions);
    }
    if (passes.options[SPEC_HIGHLIGHTS] == 0) {
        highlights_.reset();
    } else if (!highlights_) {
        highlights_.emplace(recorder.device(), highlightOptions);
    }
    if (!lastLights_) {
        rememberLights(recorder);
    }
    recordTiles(recorder, screen, denoising);

    keyRecords_.growTo(recorder.device(), memoryName, size_t{texels.x} * texels.y * sizeof(uint32_t));
    passes.withTaps(shaders::key_lamps)
        .uses(scene)
        .reads(tiles_[0])
        .writes(keyRecords_, visible_.nextKnownLight(screen), blocked_ ? blocked_->nextKnownLight(screen) : unused_)
        .run(texels.x, texels.y);

    const std::vector<Denoiser*> denoisers = beginDenoising(recorder, screen, denoising);
    recorder.waitForAll(); // So that the two passes that sample start together.
    gpu::Pass rays = screen.pass(recorder, shaders::sample_lamps);
    rays.uses(scene).specialise(passes.options).reads(tiles_[0], keyRecords_, visible_.knownLight(), lastLights_);
    visible_.bind(rays.writes(reports_))
        .writes(blocked_ ? blocked_->histories() : unused_)
        .reads(constants_)
        .runGroups(tiles.x * denoise::MAX_RATE, tiles.y);
    if (highlights_) {
        highlights_->runSamples(screen.bindGloss(screen.pass(recorder, shaders::sample_highlights).uses(scene)));
    }
    Denoiser::end(recorder, screen, denoisers);

    const Denoiser& second = blocked_ ? *blocked_ : visible_;
    gpu::Pass compose = passes.withOutput(shaders::compose_lamps);
    compose.uses(scene)
        .reads(tiles_[0], keyRecords_, visible_.result(), visible_.knownLight(), second.result(), second.knownLight())
        .reads(highlights_ ? highlights_->result() : unused_);
    passes.screen.bindGloss(compose).writes(passes.highlights).run(frame.size.width, frame.size.height);
    rememberLights(recorder);
    lastStep_ = screen.constants.step;
}

} // namespace aglow::shadows
