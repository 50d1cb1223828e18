#include "lighting.h"

#include <bit>

template <typename Outcome>
static Outcome must(Outcome outcome) {
    if (!outcome) {
        fail(outcome.error().message.c_str());
    }
    return outcome;
}

static aglow::Transform poseOf(const Block& block) {
    const glm::vec3 size = block.halfSize;
    return {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, {block.centre.x, block.centre.y, block.centre.z}};
}

static aglow::Camera cameraOf(const View& view) {
    const auto axis = [&](int i) { return std::bit_cast<aglow::Vec3>(glm::vec3(view.worldFromView[i])); };
    return {.worldFromView = {axis(0), axis(1), axis(2), {axis(3).x, axis(3).y, axis(3).z}},
            .clipFromView = std::bit_cast<std::array<float, 16>>(view.clipFromView)};
}

Lighting::Lighting(const Gpu& gpu, const Level& level)
    : context(*must(aglow::Context::create({.instance = gpu.instance,
                                            .physicalDevice = gpu.physicalDevice,
                                            .device = gpu.device,
                                            .getInstanceProcAddr = vkGetInstanceProcAddr,
                                            .framesInFlight = Gpu::framesInFlight}))),
      scene(*must(aglow::Scene::create(context))), ddgi(*must(aglow::Ddgi::create(scene, {.spacing = 1}))),
      resolve(*must(aglow::Resolve::create(scene, {.gather = true}))),
      reflections(*must(aglow::Reflections::create(scene))),
      shadows(*must(aglow::Shadows::create(scene, {.taps = 16, .animated = false}))) {
    const aglow::MeshHandle cube = *must(scene.addMesh({.positions = level.cube}));
    for (const Block& block : level.blocks) {
        const auto paint = *must(scene.addMaterial({.albedo = std::bit_cast<aglow::Rgb>(block.albedo),
                                                    .metallic = block.isMirror ? 1.0F : 0.0F,
                                                    .roughness = block.isMirror ? 0.0F : 1.0F}));
        instances.push_back(*must(scene.addInstance({cube, paint, poseOf(block), block.moves})));
    }
    const float sun = level.sunIrradiance;
    must(scene.setSun({.toSun = std::bit_cast<aglow::Vec3>(level.toSun), .irradiance = {sun, sun, sun}}));
    must(scene.setSky({.radiance = std::bit_cast<aglow::Rgb>(level.sky)}));
}

VkDescriptorSet Lighting::record(VkCommandBuffer commands, const Level& level, const Targets& targets) {
    const aglow::Camera camera = cameraOf(level.camera);
    must(context.beginFrame());
    for (size_t i = 0; i < instances.size(); ++i) {
        must(scene.setTransform(instances[i], poseOf(level.blocks[i])));
    }
    must(scene.record(commands));
    must(ddgi.record(commands, camera));

    const auto viewOf = [](const Image& image) { return aglow::ImageView{image.view, image.layout}; };
    const VkExtent2D size = targets.depth.size;
    const aglow::ImageView depth = viewOf(targets.depth);
    const aglow::ImageView normals = viewOf(targets.normals);
    must(resolve.record(commands, ddgi, {camera, size, depth, normals, viewOf(targets.irradiance)}));
    const aglow::ImageChannel roughness{normals, 3};
    must(reflections.record(
        commands, ddgi,
        {camera, size, depth, normals, roughness, viewOf(targets.reflections), 1, viewOf(targets.irradiance)}));
    must(reflections.recordRadianceMap(commands, ddgi, {camera.worldFromView.origin, viewOf(targets.radianceMap)}));

    const aglow::ShadowCascade cascade{cameraOf(level.sun), {{0, 0}, targets.shadowMap.size}};
    const aglow::ShadowMap map{viewOf(targets.shadowMap), {&cascade, 1}};
    must(shadows.record(commands, {camera, size, depth, normals, viewOf(targets.sunMask), map}));
    return *must(ddgi.descriptorSet());
}
