#include "lighting.h"

#include <bit>

static aglow::ImageView viewOf(const Image& image) {
    return {image.view, image.layout};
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

Lighting::Lighting(const Gpu& gpu, const Level& level, const RunTask& runTask)
    : context(*must(aglow::Context::create({.instance = gpu.instance,
                                            .physicalDevice = gpu.physicalDevice,
                                            .device = gpu.device,
                                            .getInstanceProcAddr = vkGetInstanceProcAddr,
                                            .framesInFlight = Gpu::framesInFlight,
                                            .runTask = runTask}))),
      scene(*must(aglow::Scene::create(context))), ddgi(*must(aglow::Ddgi::create(scene, {.spacing = 1}))),
      resolve(*must(aglow::Resolve::create(scene, {.gather = true}))),
      reflections(*must(aglow::Reflections::create(scene))),
      shadows(*must(aglow::Shadows::create(scene, {.taps = 16, .animated = false}))) {
    const aglow::MeshHandle cube = *must(scene.addMesh({.positions = level.cube}));
    for (const Block& block : level.blocks) {
        instances.push_back(*must(scene.addInstance({cube, addPaint(block), poseOf(block), block.moves})));
    }
    const float sun = level.sunIrradiance;
    must(scene.setSun({.toSun = std::bit_cast<aglow::Vec3>(level.toSun), .irradiance = {sun, sun, sun}}));
    must(scene.setSky({.radiance = std::bit_cast<aglow::Rgb>(level.sky)}));
}

aglow::MaterialHandle Lighting::addPaint(const Block& block) {
    return *must(scene.addMaterial({.albedo = std::bit_cast<aglow::Rgb>(block.albedo),
                                    .metallic = block.isMirror ? 1.0F : 0.0F,
                                    .roughness = block.isMirror ? 0.0F : 1.0F}));
}

void Lighting::describeFrame(const Level& level, const Targets& targets) {
    const aglow::Camera camera = cameraOf(level.camera);
    const VkExtent2D size = targets.depth.size;
    const aglow::ImageView depth = viewOf(targets.depth);
    const aglow::ImageView normals = viewOf(targets.normals);
    const aglow::ImageChannel roughness{normals, 3};
    resolveFrame = {camera, size, depth, normals, viewOf(targets.irradiance)};
    reflectionFrame = {camera, size, depth, normals, roughness, viewOf(targets.reflections), 1, resolveFrame.output};
    cascade = {cameraOf(level.sun), {{0, 0}, targets.shadowMap.size}};
    const aglow::ShadowMap map{viewOf(targets.shadowMap), {&cascade, 1}};
    shadowFrame = {camera, size, depth, normals, viewOf(targets.sunMask), map};
}

VkDescriptorSet Lighting::record(VkCommandBuffer commands, const Level& level, const Targets& targets) {
    describeFrame(level, targets);
    const aglow::Position eye = resolveFrame.camera.worldFromView.origin;
    must(context.beginFrame());
    for (size_t i = 0; i < instances.size(); ++i) {
        must(scene.setTransform(instances[i], poseOf(level.blocks[i])));
    }
    must(scene.record(commands));
    must(ddgi.record(commands, eye));
    must(resolve.record(commands, ddgi, resolveFrame));
    must(reflections.record(commands, ddgi, reflectionFrame));
    must(reflections.recordRadianceMap(commands, ddgi, {eye, viewOf(targets.radianceMap)}));
    must(shadows.record(commands, shadowFrame));
    return *must(ddgi.descriptorSet());
}
