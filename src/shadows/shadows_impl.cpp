// Direct light's shadows from a depth image. docs/shadows.md explains them, and tuning.h has their numbers.
//
//   sun/     traces the sun's, or filters them from a shadow map
//   lamps/   traces those of all other lights: each lamp's while they are few, and samples of them when they are many
//
// All take their taps from the samplers of Heitz, Belcour, Ostromoukhov, Coeurjolly and Iehl 2019, "A Low-Discrepancy
// Sampler that Distributes Monte Carlo Errors as a Blue Noise in Screen Space".
#include "sampling/sampler_table.h"
#include "scene/lights/local_light.h"
#include "shadows/lamps/many_lamps.h"
#include "shadows/shaders.h"
#include "shadows/sun/sun_shadows.h"
#include "view/gbuffer_import.h"

#include <bit>

namespace aglow {
namespace shadows {
namespace {

ShadowOptions checked(const ShadowOptions& options) {
    require(options.sampler >= ShadowSampler::White && options.sampler <= ShadowSampler::Blue,
            "there is no such ShadowSampler");
    require(options.sun == SunShadows::Traced || options.sun == SunShadows::Filtered, "there is no such SunShadows");
    require(options.taps >= 1 && options.taps <= 16, "shadows take 1 to 16 taps");
    require(options.radius.value_or(0) >= 0 && options.radius.value_or(0) <= farthestCoordinate,
            "the shadows' radius must be 0 to 1e12");
    require(options.bias >= 0 && options.bias <= 100, "the shadows' bias must be 0 to 100");
    require(options.mapSize == 0 ||
                (std::has_single_bit(options.mapSize) && options.mapSize >= 256 && options.mapSize <= 4096),
            "the shadow map's size must be a power of two from 256 to 4096, or 0 to fit it");
    require(options.distance >= 0, "the shadows' distance must not be negative or NaN");
    return options;
}

} // namespace

/// The inside of a Shadows.
class ShadowsImpl {
public:
    ShadowsImpl(scene::SceneView scene, const ShadowOptions& options)
        : scene_(std::move(scene)), options_(checked(options)), sun_(scene_, options_),
          light_(scene_.device(), "shadows.constants", sizeof(scene::LocalLight)) {}

    void setOptions(const ShadowOptions& options) { options_ = checked(options); }

    void compile(const ShadowFrame& frame) {
        gpu::PipelineList pipelines;
        gpu::SpecConstants constants = scene_.specConstants() | specConstantsFor(frame);
        const bool mayHaveLocalLights = constants[scene::SPEC_LOCAL_LIGHTS] != 0;
        constants[SPEC_HIGHLIGHTS] = frame.highlights.view != VK_NULL_HANDLE ? 1 : 0;
        view::GBufferImport::listPipelines(pipelines, scene_, frame.gBuffer);
        sun_.listPipelines(pipelines, constants, frame);
        pipelines.add({&shaders::lamps}, constants);
        if (mayHaveLocalLights) {
            pipelines.add({&shaders::lamps, &shaders::share_lamp_rays},
                          constants | gpu::specConstant(SPEC_SHARES_RAYS, true));
            ManyLamps::listPipelines(pipelines, constants);
        }
        if (mayHaveLocalLights || scene_.hasLights()) {
            const uint32_t mostKinds = std::max(constants[scene::SPEC_LOCAL_LIGHTS], scene::PUNCTUAL_LIGHTS);
            for (const uint32_t kinds : {scene::PUNCTUAL_LIGHTS, mostKinds}) {
                constants[scene::SPEC_LOCAL_LIGHTS] = kinds;
                pipelines.add({&shaders::light}, constants);
            }
        }
        scene_.device().compile(pipelines);
    }

    void recordSun(VkCommandBuffer commands, const ShadowFrame& frame) {
        gpu::Recorder recorder(scene_.device(), commands, "shadows.upload");
        ScreenPasses passes = passesFor(recorder, frame);
        GBuffer gBuffer = frame.gBuffer;
        gBuffer.slack = frame.map ? 0.0F : gBuffer.slack;
        import_.record(recorder, scene_, frame.camera, gBuffer, scene::SHADOW_RAY, passes.screen);
        statistics = sun_.record(passes, frame);
    }

    void recordLight(VkCommandBuffer commands, LightHandle handle, const ShadowFrame& frame) {
        const Light& light = scene_.light(handle);
        scene::LocalLight lamp = scene::localLightOf(light, scene_.origin());
        lamp.intensity = vec3(1);
        if (light.kind == LightKind::Directional) {
            lamp = {.intensity = vec3(1),
                    .axis = unitVector(light.direction),
                    .shape = DIRECTIONAL_SHAPE,
                    .fixtureRadius = lamp.fixtureRadius};
        }
        gpu::Recorder recorder(scene_.device(), commands, "shadows.upload");
        ScreenPasses passes = passesFor(recorder, frame);
        import_.record(recorder, scene_, frame.camera, frame.gBuffer, scene::SHADOW_RAY, passes.screen);
        recorder.uploadValue(light_, lamp);
        // The scene may have no light of this kind that shines, or may not have recorded this one yet.
        gpu::SharedSet scene = scene_.bindings();
        scene.specConstants[scene::SPEC_LOCAL_LIGHTS] =
            light.isArea() ? scene::PUNCTUAL_AND_AREA_LIGHTS : scene::PUNCTUAL_LIGHTS;
        passes.withOutput(shaders::light).uses(scene).reads(light_).run(frame.size.width, frame.size.height);
    }

    void recordLamps(VkCommandBuffer commands, const ShadowFrame& frame) {
        require(frame.lampOutput == LampOutput::Irradiance || frame.lampOutput == LampOutput::Ratio,
                "there is no such LampOutput");
        gpu::Recorder recorder(scene_.device(), commands, "shadows.upload");
        ScreenPasses passes = passesFor(recorder, frame);
        if (frame.highlights.view != VK_NULL_HANDLE) {
            passes.screen.setGloss({.roughness = frame.roughness, .maxRoughness = MAX_HIGHLIGHT_ROUGHNESS});
            passes.highlights = view::Screen::target(frame.highlights, "highlights");
            passes.options[SPEC_HIGHLIGHTS] = 1;
        }
        import_.record(recorder, scene_, frame.camera, frame.gBuffer, scene::SHADOW_RAY, passes.screen);
        if (!samplesLamps()) {
            recordFewLamps(passes, frame.size);
            if (manyLamps_) {
                manyLamps_->dropHistory();
            }
            return;
        }
        if (!manyLamps_) {
            manyLamps_.emplace(recorder, scene_);
        }
        manyLamps_->record(passes, frame, options_.taps);
    }

    ShadowStatistics statistics;

private:
    void recordFewLamps(const ScreenPasses& passes, VkExtent2D size) {
        const bool sharesRays = scene_.hasSoftLocalLights() && options_.taps > 1;
        lampSamples_.growTo(scene_.device(), "shadows.lamps",
                            sharesRays ? sizeof(uvec4) * size.width * size.height : 0);
        gpu::Pass lamps = passes.withOutput(shaders::lamps);
        lamps.uses(scene_.bindings()).specialise(gpu::specConstant(SPEC_SHARES_RAYS, sharesRays)).writes(lampSamples_);
        passes.screen.bindGloss(lamps)
            .writes(passes.highlights)
            .tracesRays(scene::FEW_LIGHTS)
            .run(size.width, size.height);
        if (sharesRays) {
            passes.withOutput(shaders::share_lamp_rays).reads(lampSamples_).run(size.width, size.height);
        }
    }

    // A lamp that blinks at the threshold must not drop the history each time.
    bool samplesLamps() {
        const uint32_t count = scene_.shiningLocalLights();
        const uint32_t left = count > scene::FEW_LIGHTS / 2 ? std::max(samplingFramesLeft_, 1U) - 1 : 0;
        samplingFramesLeft_ = count > scene::FEW_LIGHTS ? FRAMES_UNTIL_FEW_LAMPS : left;
        return samplingFramesLeft_ != 0;
    }

    ScreenPasses passesFor(gpu::Recorder& recorder, const ShadowFrame& frame) {
        ScreenPasses passes{
            .recorder = recorder, .screen = {scene_, frame}, .output = view::Screen::target(frame.output, "output")};
        const uint64_t now = scene_.device().frameNumber();
        frame_ += options_.animated && lastRecordedIn_.value_or(now) != now ? 1 : 0;
        lastRecordedIn_ = now;
        passes.screen.constants.frame = frame_;
        if (!table_) {
            const std::span<const std::byte> bytes = std::as_bytes(sampling::samplerTable());
            const gpu::Buffer table(scene_.device(), "shadows.constants", bytes.size());
            recorder.upload(table, bytes);
            table_ = table;
        }
        passes.samplerTable = table_;
        passes.options = specConstantsFor(frame);
        return passes;
    }

    gpu::SpecConstants specConstantsFor(const ShadowFrame& frame) const {
        gpu::SpecConstants constants{};
        constants[SPEC_SAMPLER] = static_cast<uint32_t>(options_.sampler);
        constants[SPEC_TAPS] = options_.taps;
        constants[SPEC_SEARCH] = options_.radius ? 0 : 1;
        constants[SPEC_RATIO] = frame.lampOutput == LampOutput::Ratio ? 1 : 0;
        return constants;
    }

    scene::SceneView scene_; // First, so that the device outlives the buffers.
    ShadowOptions options_;
    view::GBufferImport import_;
    SunPasses sun_;
    std::optional<ManyLamps> manyLamps_;
    gpu::Buffer light_, table_, lampSamples_;
    std::optional<uint64_t> lastRecordedIn_;
    uint32_t frame_ = 0;
    uint32_t samplingFramesLeft_ = 0;
};

} // namespace shadows

Result<Shadows> Shadows::create(Scene& scene, const ShadowOptions& options) {
    return guarded([&] { return Shadows(std::make_shared<shadows::ShadowsImpl>(scene::SceneView(scene), options)); });
}

Status Shadows::setOptions(const ShadowOptions& options) {
    return guarded([&] { impl_->setOptions(options); });
}

Status Shadows::compile(const ShadowFrame& frame) {
    return guarded([&] { impl_->compile(frame); });
}

Status Shadows::record(VkCommandBuffer commands, const ShadowFrame& frame) {
    return guarded([&] { impl_->recordSun(commands, frame); });
}

Status Shadows::record(VkCommandBuffer commands, LightHandle light, const ShadowFrame& frame) {
    return guarded([&] { impl_->recordLight(commands, light, frame); });
}

Status Shadows::recordLamps(VkCommandBuffer commands, const ShadowFrame& frame) {
    return guarded([&] { impl_->recordLamps(commands, frame); });
}

ShadowStatistics Shadows::statistics() const {
    return impl_->statistics;
}

std::span<const uint32_t> shadowSamplerTable() {
    return sampling::samplerTable();
}

} // namespace aglow
