// Reflections from a depth image. docs/reflections.md explains them, and tuning.h has their numbers.
//
//   mirrors.comp         traces a ray for each pixel of a mirror
//   glossy.comp          samples wider lobes at a lower resolution, for the denoiser
//   shading.glsl         lights what either kind of ray hits
//   compose.comp         upsamples the denoised light, and gives rough surfaces the diffuse light instead
//   radiance_rays.comp   traces the radiance map for forward passes,
//   radiance_blur.comp   and this blurs it for each roughness
//
// It is based on:
// - Heitz 2018, "Sampling the GGX Distribution of Visible Normals".
// - Stachowiak and Uludag 2015, "Stochastic Screen-Space Reflections": the lobe's mean radiance, apart from the
// material.
// - Wright, Narkowicz and Kelly 2022, "Lumen: Real-time Global Illumination in Unreal Engine 5": no rays where it is
// rough.
#include <aglow/reflections.h>

#include "base/access.h"
#include "denoise/denoiser.h"
#include "probes/field.h"
#include "reflections/records.h"
#include "reflections/shaders.h"
#include "view/gbuffer_import.h"

namespace aglow {
namespace reflections {
namespace {

using denoise::Denoiser;

constexpr Denoiser::Options denoiserOptions{
    .name = "reflections.denoise", .maxFilterPasses = MAX_GLOSSY_FILTER_PASSES, .isSpecular = true};

ReflectionOptions checked(const ReflectionOptions& options) {
    require(options.rays != 0, "the reflections' rays must not be 0");
    require(options.maxRoughness >= 0 && options.maxRoughness <= 1, "the reflections' maxRoughness must be 0 to 1");
    require(options.bounces >= 1 && options.bounces <= 8, "reflections take 1 to 8 bounces");
    return options;
}

} // namespace

/// The inside of a Reflections.
class ReflectionsImpl {
public:
    ReflectionsImpl(scene::SceneView scene, const ReflectionOptions& options)
        : scene_(std::move(scene)), options_(checked(options)), denoiser_(scene_.device(), denoiserOptions),
          projection_(scene_.device(), "reflections.constants", sizeof(mat4)),
          changeCursor_(scene_.changes().newest()) {}

    void setOptions(const ReflectionOptions& options) { options_ = checked(options); }

    void compile(const probes::Field& field, const ReflectionFrame& frame) {
        field.requireScene(scene_);
        gpu::PipelineList pipelines;
        pipelines.add(
            {&shaders::glossy, &shaders::mirrors, &shaders::compose, &shaders::radiance_rays, &shaders::radiance_blur},
            field.specConstants() | specConstants() |
                gpu::specConstant(SPEC_HAS_IRRADIANCE, frame.irradiance.view != VK_NULL_HANDLE));
        Denoiser::listPipelines(pipelines, denoiserOptions);
        view::GBufferImport::listPipelines(pipelines, scene_, frame.gBuffer);
        scene_.device().compile(pipelines);
    }

    void record(VkCommandBuffer commands, const probes::Field& field, const ReflectionFrame& frame) {
        field.requireScene(scene_);
        view::Screen screen(scene_, frame);
        screen.setGloss({frame.roughness, frame.metallic, frame.mappedNormal, options_.maxRoughness, true});
        screen.reduceBy(Denoiser::stepFor(frame.size, options_.rays));
        const Denoiser::Budget budget =
            Denoiser::budgetFor(screen, SETTLED_RAY_FRACTION * static_cast<float>(options_.rays), MAX_RAYS_PER_TEXEL);
        screen.constants.frame = ++frameCount_;
        screen.constants.repeats = budget.raysPerTexel;
        const gpu::Binding output = view::Screen::target(frame.output, "output");
        const bool hasIrradiance = frame.irradiance.view != VK_NULL_HANDLE;
        const gpu::Binding irradiance = gpu::bindingOf(hasIrradiance ? frame.irradiance : frame.depth, "irradiance");
        Denoiser::Frame denoising = Denoiser::frameOf(frame);
        denoising.minRate = budget.minRate;
        denoising.change = scene::indirectChangeSince(scene_.changes(), changeCursor_);

        gpu::Recorder recorder(scene_.device(), commands, "reflections.upload");
        import_.record(recorder, scene_, frame.camera, frame.gBuffer, scene::INDIRECT_RAY, screen);
        // Its bindings begin as pixels.glsl has them.
        const auto pass = [&](const gpu::Shader& shader) {
            gpu::Pass begun = screen.pass(recorder, shader);
            screen.bindGloss(begun.uses(scene_.bindings()).uses(field.bindings()))
                .reads(irradiance)
                .specialise(specConstants())
                .specialise(gpu::specConstant(SPEC_HAS_IRRADIANCE, hasIrradiance));
            return begun;
        };
        recorder.uploadValue(projection_, mat4(glm::inverse(view::offsetFromPixel(frame.camera, frame.size))));
        const uvec2 squares = ceilDiv(uvec2(screen.constants.size), 8U);
        mirrors_.growTo(scene_.device(), "reflections.mirrors",
                        sizeof(MirrorLaunch) + sizeof(uint32_t) * squares.x * squares.y);
        recorder.uploadValue(mirrors_, MirrorLaunch{.groups = {0, 0, 1}});

        denoiser_.begin(recorder, screen, denoising);
        denoiser_.runSamples(pass(shaders::glossy).reads(projection_));
        Denoiser::end(recorder, screen, std::array{&denoiser_});
        pass(shaders::compose).reads(denoiser_.result()).writes(output, mirrors_).runGroups(squares.x, squares.y);
        pass(shaders::mirrors).reads(projection_).writes(output).reads(mirrors_).runIndirect(mirrors_, 0);
    }

    void recordRadianceMap(VkCommandBuffer commands, const probes::Field& field, const RadianceMapFrame& frame) {
        field.requireScene(scene_);
        require(isPosition(toGlm(frame.centre)), "the radiance map's centre is NaN or beyond 1e12");
        const gpu::Binding output = view::Screen::target(frame.output, "radiance map");
        constexpr uint32_t side = radianceMapSize.height;
        mapTexels_.growTo(scene_.device(), "reflections.map", sizeof(vec4) * side * side);
        const float frames = frame.isCut ? 1 : std::min(mapFrames_ + 1, RADIANCE_MAP_FRAMES);
        const RadianceMapConstants constants{toGlm(frame.centre) - scene_.origin(), ++mapFrameCount_, 1 / frames};

        gpu::Recorder recorder(scene_.device(), commands, "reflections.upload");
        recorder.pass(shaders::radiance_rays)
            .uses(scene_.bindings())
            .uses(field.bindings())
            .specialise(specConstants())
            .writes(mapTexels_)
            .constants(constants)
            .run(side, side);
        mapFrames_ = frames;
        recorder.pass(shaders::radiance_blur).reads(mapTexels_).writes(output).run(radianceMapSize.width, side);
    }

private:
    gpu::SpecConstants specConstants() const {
        gpu::SpecConstants constants = gpu::specConstant(SPEC_NEXT_EVENT, scene_.needsNextEventEstimation());
        constants[SPEC_BOUNCES] = options_.bounces;
        return constants;
    }

    scene::SceneView scene_; // First, so that the device outlives the buffers.
    ReflectionOptions options_;
    view::GBufferImport import_;
    Denoiser denoiser_;
    gpu::Buffer projection_, mirrors_, mapTexels_;
    uint64_t changeCursor_;
    uint32_t frameCount_ = 0, mapFrameCount_ = 0;
    float mapFrames_ = 0; // The length of the map's history.
};

} // namespace reflections

Result<Reflections> Reflections::create(Scene& scene, const ReflectionOptions& options) {
    return guarded([&] {
        return Reflections(
            std::make_shared<reflections::ReflectionsImpl>(scene::SceneView::withEmitterList(scene), options));
    });
}

Status Reflections::setOptions(const ReflectionOptions& options) {
    return guarded([&] { impl_->setOptions(options); });
}

Status Reflections::compile(const Probes& probes, const ReflectionFrame& frame) {
    return guarded([&] { impl_->compile(*implOf(probes), frame); });
}

Status Reflections::record(VkCommandBuffer commands, const Probes& probes, const ReflectionFrame& frame) {
    return guarded([&] { impl_->record(commands, *implOf(probes), frame); });
}

Status Reflections::recordRadianceMap(VkCommandBuffer commands, const Probes& probes, const RadianceMapFrame& frame) {
    return guarded([&] { impl_->recordRadianceMap(commands, *implOf(probes), frame); });
}

} // namespace aglow
