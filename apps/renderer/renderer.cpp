#include "renderer/renderer.h"

#include "base/access.h"
#include "probes/field.h"
#include "renderer/capacity.h"
#include "renderer/shaders.h"
#include "renderer/tuning.h"

namespace aglow::renderer {
namespace {

static_assert(static_cast<uint32_t>(Aov::Cascades) == AOV_CASCADES &&
              static_cast<uint32_t>(Aov::ProbeTiers) == AOV_PROBE_TIERS);

bool showsDirect(Aov aov) {
    return aov == Aov::Color || aov == Aov::Direct || aov == Aov::Specular || aov >= Aov::Cascades;
}

bool showsIndirect(Aov aov) {
    return aov == Aov::Color || aov == Aov::Indirect || aov == Aov::Irradiance || aov == Aov::Specular ||
           aov >= Aov::Cascades;
}

bool showsSpecular(Aov aov) {
    return aov == Aov::Color || aov == Aov::Direct || aov == Aov::Indirect || aov == Aov::Specular;
}

bool hasTransparentSky(const ViewParams& viewParams) {
    return viewParams.look.hasTransparentSky && viewParams.aov < Aov::Cascades;
}

uint32_t displayEncodingOf(Aov aov) {
    if (aov == Aov::Shadow || aov == Aov::Albedo) {
        return ENCODES_COLOR;
    }
    if (aov == Aov::Roughness || aov == Aov::Metalness) {
        return ENCODES_DATA;
    }
    return aov == Aov::Normal ? ENCODES_NORMAL : ENCODES_LIGHT;
}

ShadowOptions shadowOptionsOf(const RendererOptions& options) {
    ShadowOptions shadows = options.shadows;
    shadows.animated = options.taa;
    return shadows;
}

} // namespace

bool canShow(Gi gi, Aov aov) {
    const bool isDdgiView = aov >= Aov::Cascades && aov <= Aov::ProbeTiers;
    const bool isPrtView = aov == Aov::Probes || aov == Aov::ProbeOffsets || aov >= Aov::Leaves;
    return aov < Aov::Cascades || (gi == Gi::Ddgi && (isDdgiView || aov == Aov::Fallbacks)) ||
           (gi == Gi::Prt && isPrtView);
}

Renderer::Renderer(Lighting& lighting, uvec2 size, const RendererOptions& options)
    : lighting_(lighting), device_(lighting.sceneView().device()), size_(checkedImageSize(size)), taa_(options.taa),
      slack_(options.slack), resolve_(orThrow(Resolve::create(
                                 lighting.scene(), lighting.probes() != nullptr ? options.resolve : ResolveOptions()))),
      fallbacks_(orThrow(Resolve::create(lighting.scene(), {.resolution = Resolution::Half, .marksFallbacks = true}))),
      shadows_(orThrow(Shadows::create(lighting.scene(), shadowOptionsOf(options)))),
      reflectionOptions_(options.reflections), poseHistory_(device_), cutDetector_(device_), display_(device_, size_),
      images_(createFrameImages(size)), current_(createHistoryImages(size)), last_(createHistoryImages(size)) {}

FrameImages Renderer::createFrameImages(uvec2 size) const {
    return {device_, size, isReference(), lighting_.sceneView().materialFeatures()};
}

Renderer::HistoryImages Renderer::createHistoryImages(uvec2 size) const {
    const auto create = [&] {
        return gpu::Image(device_, "renderer.images", {VK_FORMAT_R32G32B32A32_SFLOAT, size.x, size.y});
    };
    return {create(), create(), create()};
}

void Renderer::resize(uvec2 size) {
    if (size != size_) {
        images_ = createFrameImages(checkedImageSize(size));
        size_ = size;
        hasImage_ = false;
    }
}

std::optional<PrtView> Renderer::prtViewOf(Aov aov) const {
    const std::map<Aov, PrtView> views{{Aov::Leaves, PrtView::Leaves},
                                       {Aov::Probes, PrtView::Probes},
                                       {Aov::ProbeOffsets, PrtView::ProbeOffsets},
                                       {Aov::Surfels, PrtView::Surfels},
                                       {Aov::Contributors, PrtView::Contributors}};
    return lighting_.gi() == Gi::Prt && views.contains(aov) ? std::optional(views.at(aov)) : std::nullopt;
}

// The debug views that the library draws are written to the irradiance image, and are shown as irradiance.
Aov Renderer::composedAs(Aov aov) const {
    return aov == Aov::Fallbacks || prtViewOf(aov) ? Aov::Irradiance : aov;
}

// An orthographic far plane lies beyond the whole scene. It is a power of two, so that it seldom changes.
CameraModel Renderer::cameraModelOf(const assets::Viewpoint& viewpoint, glm::dvec2 jitter) const {
    const WorldBox bounds = lighting_.sceneView().bounds();
    const double farthest = glm::length(glm::max(bounds.max - viewpoint.eye, viewpoint.eye - bounds.min));
    return {viewpoint, size_, jitter, bounds.empty() ? 1 : std::exp2(std::ceil(std::log2(1.01 * farthest)))};
}

// Chooses the longest history that TAA may keep, as the blend weight 1 / n, and how it is validated. The path tracer
// averages all frames since the last change. The other techniques keep their history through changes, and cap it.
void Renderer::chooseHistory(const ViewParams& viewParams, ViewConstants& view) {
    const bool moved = !hasImage_ || viewParams.viewpoint != lastViewParams_->viewpoint;
    const bool changed = moved || lighting_.sceneChanged();
    const bool restarts = !lastViewParams_ || wasCut_ || viewParams.aov != lastViewParams_->aov ||
                          hasTransparentSky(viewParams) != hasAlpha() || (isReference() ? changed : !taa_);
    framesSinceRestart_ = restarts ? 0 : framesSinceRestart_ + 1;
    framesSinceChange_ = changed ? 0 : framesSinceChange_ + 1;
    framesSinceSceneChange_ = wasCut_ || lighting_.sceneChanged() ? 0 : framesSinceSceneChange_ + 1;
    framesAveraged_ = restarts ? 1 : framesAveraged_ + 1;
    if (isReference()) {
        view.blendWeight = 1 / static_cast<float>(framesAveraged_);
        return;
    }

    const uint32_t whileCameraRests = changed ? TAA_FRAMES_WHILE_CHANGING : TAA_FRAMES_WHILE_STILL;
    framesAveraged_ = std::min(framesAveraged_, moved ? TAA_FRAMES_WHILE_MOVING : whileCameraRests);
    auto frames = static_cast<float>(framesAveraged_);
    if (lighting_.probes() != nullptr && showsIndirect(viewParams.aov)) {
        // Indirect light is still converging, so the later frames are the better ones.
        const auto grownOver = [](uint32_t age) { return 1 + TAA_GROWTH_WHILE_CONVERGING * static_cast<float>(age); };
        frames = std::min({frames, grownOver(framesSinceRestart_),
                           std::max<float>(grownOver(framesSinceSceneChange_), TAA_FRAMES_WHILE_CHANGING)});
    }
    view.blendWeight = 1 / frames;
    view.flags |= (framesSinceChange_ < TAA_CLAMPED_FRAMES ? CLAMPS_HISTORY : 0) |
                  (framesSinceSceneChange_ < TAA_CLAMPED_FRAMES ? FOLLOWS_LIGHT : 0) |
                  (lighting_.emitterWentOut() ? BREAKS_LOCKS : 0);
}

void Renderer::record(VkCommandBuffer commands, const ViewParams& viewParams) {
    require(canShow(lighting_.gi(), viewParams.aov), "this technique has no such view");
    const glm::dvec2 jitter = jitterOf(taa_ ? lighting_.frame() - 1 : 0);
    const CameraModel cameraModel = cameraModelOf(viewParams.viewpoint, jitter);
    const dmat3 rays = cameraModel.rayFromPixel();

    // Reproject with this frame's jitter in both cameras, so that a still point has a motion vector of zero.
    const assets::Viewpoint last = lastViewParams_.value_or(viewParams).viewpoint;
    const glm::dmat3x4 lastRows = glm::transpose(cameraModelOf(last, jitter).pixelFromPoint(viewParams.viewpoint.eye));

    ViewConstants view{.eye = viewParams.viewpoint.eye - lighting_.sceneView().origin(),
                       .frame = lighting_.frame(),
                       .corner = rays[2],
                       .flags = (viewParams.viewpoint.height > 0 ? ORTHOGRAPHIC : 0) |
                                (poseHistory_.isEmpty() ? 0 : HAS_LAST_POSES) |
                                (hasTransparentSky(viewParams) ? TRANSPARENT_SKY : 0),
                       .right = rays[0],
                       .pixelSpread = isReference() ? 0 : static_cast<float>(cameraModel.pixelAngle() / 2),
                       .down = rays[1],
                       .aov = static_cast<uint32_t>(composedAs(viewParams.aov)),
                       .lastX = lastRows[0],
                       .lastY = lastRows[1],
                       .lastW = lastRows[2],
                       .size = size_};
    wasCut_ = cutDetector_.isCut(last, viewParams.viewpoint);
    chooseHistory(viewParams, view);
    if (last_.size() != size_) {
        last_ = createHistoryImages(size_);
    }
    std::swap(current_, last_);
    if (images_.features != lighting_.sceneView().materialFeatures()) {
        images_ = createFrameImages(size_);
        hasImage_ = false;
    }

    recordRayPasses(commands, view);
    if (!isReference()) {
        recordDirectLight(commands, cameraModel.camera(), jitter, viewParams.aov);
        recordIndirectLight(commands, cameraModel.camera(), jitter, viewParams.aov);
        if (showsSpecular(viewParams.aov)) {
            recordSpecularAndLayers(commands, view);
        }
    }
    recordPostProcessing(commands, viewParams, view);
    lastViewParams_ = viewParams;
    hasImage_ = true;
}

void Renderer::recordRayPasses(VkCommandBuffer commands, const ViewConstants& view) {
    gpu::Recorder recorder(device_, commands, "renderer.upload");
    const gpu::SharedSet scene = lighting_.sceneView().bindings();
    if (!hasImage_) {
        for (const gpu::Image& image : {images_.sunMask, images_.direct, images_.indirect, images_.highlights,
                                        images_.reflections, images_.layerReflections}) {
            recorder.clear(image);
        }
    }
    if (!lastViewParams_) {
        for (const gpu::Image& image : {last_.motions, last_.colors, last_.states}) {
            recorder.clear(image);
        }
        display_.prepare(recorder);
    }
    recorder.pass(shaders::gbuffer)
        .uses(scene)
        .reads(poseHistory_.ranges(), poseHistory_.triangles(), transformHistory_.last(lighting_.sceneView()))
        .specialise(gpu::specConstant(SPEC_REFERENCE, isReference()))
        .specialise(gpu::specConstant(SPEC_FINISHES, images_.features.any()))
        .specialise(gpu::specConstant(SPEC_REFLECTING_LAYERS, images_.hasReflectingLayers))
        .writes(images_.rayOrigins, images_.normals, images_.depths, images_.albedos, images_.radiances,
                current_.motions)
        .writes(images_.mappedNormals, images_.f0s, images_.f90s, images_.layerDepths, images_.layerNormals)
        .constants(view)
        .run(size_.x, size_.y);
    transformHistory_.remember(recorder, lighting_.sceneView());
    poseHistory_.remember(recorder, lighting_.sceneView());
    cutDetector_.measure(recorder, images_.depths, view);
    if (isReference()) {
        recordReferencePasses(recorder, view);
    }
    if (view.aov >= AOV_CASCADES) {
        recorder.pass(shaders::probe_view)
            .uses(implOf(*lighting_.probes())->bindings())
            .reads(images_.depths, display_.exposure())
            .writes(images_.albedos, images_.radiances)
            .constants(view)
            .run(size_.x, size_.y);
    }
}

void Renderer::recordReferencePasses(gpu::Recorder& recorder, const ViewConstants& view) {
    const auto pass = [&](const gpu::Shader& shader) {
        gpu::Pass begun = recorder.pass(shader);
        begun.uses(lighting_.sceneView().bindings())
            .tracesRays(RAYS_PER_PATH)
            .reads(images_.rayOrigins, images_.shadingNormals())
            .constants(view);
        return begun;
    };
    const auto aov = static_cast<Aov>(view.aov);
    pass(shaders::direct).writes(images_.direct, images_.sunMask).run(size_.x, size_.y);
    if (showsIndirect(aov) && aov != Aov::Specular) {
        pass(shaders::paths).writes(images_.indirect).run(size_.x, size_.y);
    }
    const auto addSpecular = [&](const gpu::Shader& shader, bool isShown) {
        if (isShown && showsSpecular(aov) && images_.features.specular) {
            pass(shader).reads(images_.f0s, images_.f90s).writes(images_.radiances).run(size_.x, size_.y);
        }
    };
    addSpecular(shaders::highlights, showsDirect(aov));
    addSpecular(shaders::specular_paths, showsIndirect(aov));
}

// The functions from here on light the G-buffer through the public API, as an application would. They skip what the
// output does not show.
template <typename Frame>
Frame Renderer::libraryFrame(const Camera& camera, glm::dvec2 jitter, const gpu::Image& output) const {
    return {.camera = camera,
            .size = {size_.x, size_.y},
            .depth = viewOf(images_.depths),
            .normal = viewOf(images_.normals),
            .output = viewOf(output),
            .motion = viewOf(current_.motions),
            .jitter = {static_cast<float>(-jitter.x), static_cast<float>(-jitter.y)},
            .isCut = wasCut_,
            .gBuffer = {.slack = slack_}};
}

void Renderer::recordDirectLight(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter, Aov aov) {
    const scene::SceneView& scene = lighting_.sceneView();
    auto frame = libraryFrame<ShadowFrame>(camera, jitter, images_.sunMask);
    frame.normal = viewOf(images_.shadingNormals());
    if (aov == Aov::Shadow || (showsDirect(composedAs(aov)) && scene.sun().irradiance != Rgb{})) {
        orThrow(shadows_.record(commands, frame));
    }
    // This runs once more after the last light is removed, to clear the image.
    if (showsDirect(composedAs(aov)) && (std::exchange(hadLights_, scene.hasLights()) || scene.hasLights())) {
        frame.output = viewOf(images_.direct);
        if (images_.features.specular) {
            frame.highlights = viewOf(images_.highlights);
            frame.roughness = {viewOf(images_.mappedNormals), 3};
        }
        orThrow(shadows_.recordLamps(commands, frame));
    }
}

void Renderer::recordIndirectLight(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter, Aov aov) {
    auto frame = libraryFrame<ResolveFrame>(camera, jitter, images_.indirect);
    if (const std::optional<PrtView> view = prtViewOf(aov)) {
        orThrow(lighting_.prt()->recordView(
            commands, *view, {camera, frame.size, frame.depth, frame.normal, frame.output, 1, frame.gBuffer}));
    } else if (lighting_.probes() != nullptr && showsIndirect(aov)) {
        frame.mappedNormal = images_.features.normalMaps ? viewOf(images_.mappedNormals) : ImageView();
        orThrow((aov == Aov::Fallbacks ? fallbacks_ : resolve_).record(commands, *lighting_.probes(), frame));
        if (showsSpecular(aov) && images_.features.specular) {
            recordReflections(commands, camera, jitter);
        }
    }
}

void Renderer::recordReflections(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter) {
    const auto record = [&](std::optional<Reflections>& reflections, const ReflectionFrame& frame) {
        if (!reflections) {
            reflections = orThrow(Reflections::create(lighting_.scene(), reflectionOptions_));
        }
        orThrow(reflections->record(commands, *lighting_.probes(), frame));
    };
    auto opaque = libraryFrame<ReflectionFrame>(camera, jitter, images_.reflections);
    opaque.roughness = {viewOf(images_.mappedNormals), 3};
    opaque.irradiance = viewOf(images_.indirect);
    opaque.metallic = {viewOf(images_.albedos), 3};
    opaque.mappedNormal = images_.features.normalMaps ? viewOf(images_.mappedNormals) : ImageView();
    record(reflections_, opaque);

    if (images_.hasReflectingLayers) {
        auto layer = libraryFrame<ReflectionFrame>(camera, jitter, images_.layerReflections);
        layer.depth = viewOf(images_.layerDepths);
        layer.normal = viewOf(images_.layerNormals);
        layer.roughness = {layer.normal, 3};
        layer.motion = {}; // Those are the opaque surfaces'.
        record(layerReflections_, layer);
    }
}

void Renderer::recordSpecularAndLayers(VkCommandBuffer commands, ViewConstants view) {
    if (!images_.features.specular && !images_.features.transparency) {
        return;
    }
    const scene::SceneView& scene = lighting_.sceneView();
    const auto aov = static_cast<Aov>(view.aov);
    const Probes* probes = showsIndirect(aov) ? lighting_.probes() : nullptr;
    view.flags |=
        (scene.hasLights() && showsDirect(aov) ? HAS_LAMP_HIGHLIGHTS : 0) | (probes != nullptr ? HAS_REFLECTIONS : 0);
    gpu::Recorder recorder(device_, commands, "renderer.upload");
    if (images_.features.specular) {
        recorder.pass(shaders::specular)
            .uses(scene.bindings())
            .reads(images_.albedos, images_.mappedNormals, images_.f0s, images_.f90s)
            .writes(images_.radiances)
            .reads(images_.sunMask, images_.highlights, images_.reflections)
            .writes(current_.motions)
            .constants(view)
            .run(size_.x, size_.y);
    }
    if (images_.features.transparency) {
        gpu::Pass layers = recorder.pass(probes != nullptr ? shaders::lit_layers : shaders::plain_layers);
        if (probes != nullptr) {
            layers.uses(implOf(*probes)->bindings());
        }
        layers.uses(scene.bindings())
            .writes(images_.radiances)
            .reads(images_.layerReflections, images_.depths, images_.indirect)
            .constants(view)
            .run(size_.x, size_.y);
    }
}

void Renderer::recordPostProcessing(VkCommandBuffer commands, const ViewParams& viewParams, const ViewConstants& view) {
    gpu::Recorder recorder(device_, commands, "renderer.upload");
    recorder.pass(shaders::taa)
        .uses(lighting_.sceneView().bindings())
        .specialise(gpu::specConstant(SPEC_REFERENCE, isReference()))
        .reads(images_.normals, images_.albedos, images_.radiances, images_.sunMask, images_.direct, images_.indirect)
        .reads(images_.shadingNormals(), current_.motions, last_.motions, last_.colors, last_.states)
        .writes(current_.colors, current_.states)
        .constants(view)
        .run(size_.x, size_.y);
    recordAlpha(recorder, view);
    const bool isNewShot = !lastViewParams_ || wasCut_ || viewParams.aov != lastViewParams_->aov;
    display_.record(recorder, {.colors = &current_.colors,
                               .radiances = &images_.radiances,
                               .alphas = hasAlpha() ? &current_.alphas : nullptr,
                               .encoding = displayEncodingOf(viewParams.aov),
                               .look = viewParams.look,
                               .exposureStops = viewParams.exposureStops,
                               .adaptation = isNewShot ? 1 : viewParams.adaptation});
}

void Renderer::recordAlpha(gpu::Recorder& recorder, const ViewConstants& view) {
    if ((view.flags & TRANSPARENT_SKY) == 0) {
        current_.alphas = last_.alphas = {};
        return;
    }
    if (!current_.alphas) {
        current_.alphas = gpu::Image(device_, "renderer.alphas", {VK_FORMAT_R32_SFLOAT, size_.x, size_.y});
    }
    // The first frame has no history, so any image can stand in for it.
    recorder.pass(shaders::alpha)
        .reads(images_.albedos, current_.motions, current_.colors, current_.states)
        .reads(last_.alphas ? last_.alphas : images_.depths)
        .writes(current_.alphas)
        .constants(view)
        .run(size_.x, size_.y);
}

} // namespace aglow::renderer
