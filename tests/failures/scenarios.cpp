// Scenarios whose light is known. It must come out the same, whichever call has failed once and been retried.
#include "fixture.h"
#include "support/closed_forms.h"
#include "support/cube_map.h"

#include "base/shared.h"

#include <aglow/bakefile.h>

namespace aglow::tests {
namespace {

#include <aglow/shaders/probe_rays.glsl>

} // namespace

// Uses most of the API. Every surface emits `warm` and reflects nothing, so on the floor E = pi Le.
void Failures::lightARoom(const std::function<void()>& afterCompiling) {
    const std::vector<Vec3> walls = roomOf({4, 3, 5});
    const std::vector<Vec3> crate = roomOf({0.3F, 0.3F, 0.3F});
    const std::vector<uint8_t> white(4, 255);
    const std::vector<float> sky(24, 1);
    const std::filesystem::path path = AGLOW_SOURCE_DIR "/tests/bakes/version-1.bake";
    std::array<gpu::Image, 6> images;
    std::ranges::generate(images, [&] { return imageOf(0.5F); });

    Scene scene = retry([&] { return Scene::create(*context, {.textureSize = 16, .specialise = false}); });
    const TextureHandle texture = retry([&] { return scene.addTexture({1, 1, white}); });
    const MaterialHandle glow = retry([&] {
        return scene.addMaterial(
            {.albedo = {}, .emission = rgb(warm), .emissiveTexture = {texture}, .doubleSided = true});
    });
    const MaterialHandle spare = retry([&] { return scene.addMaterial({}); });
    retry([&] { return scene.setMaterial(spare, {.albedoTexture = {texture}}); });
    const MeshHandle room = retry([&] { return scene.addMesh({.positions = crate}); });
    retry([&] { return scene.addInstance({room, glow}); });
    retry([&] { return scene.setMesh(room, {.positions = walls}); });
    const PreparedMesh prepared = retry([&] { return PreparedMesh::create({.positions = crate}); });
    const MeshHandle small = retry([&] { return scene.addMesh(prepared); });
    const InstanceHandle mover = retry([&] { return scene.addInstance({small, glow, {.origin = {3, 2, 4}}, true}); });
    const LightHandle lamp = retry([&] {
        return scene.addLight({.intensity = rgb(cool), .position = {1, 1, 1}, .bounce = 0});
    });
    for (int i = 0; i < 8; ++i) { // So many that the shadows sample them.
        retry([&] {
            return scene.addLight({.intensity = {1e-5F, 0, 0}, .position = {1, 2, 0.5 * i + 0.5}, .bounce = 0});
        });
    }
    retry([&] { return scene.setSun({.irradiance = {1, 1, 1}, .bounce = 0}); });
    retry([&] { return scene.setSkyImage({4, 2, sky}); });
    Ddgi ddgi = retry([&] {
        return Ddgi::create(scene, {.spacing = 4, .maxProbes = 512, .rayBudget = 16384, .surfaceCache = true});
    });
    const BakeFile file = retry([&] { return BakeFile::open(path); });
    const Bake bake = retry([&] { return file.all(); });
    Prt prt = retry([&] { return Prt::create(scene, bake, {.bounceStrength = 0}); });
    retry([&] { return prt.unload(0); });
    retry([&] { return prt.load(bake.blocks.front()); });
    Resolve plain = retry([&] { return Resolve::create(scene, {.resolution = Resolution::Half}); });
    Resolve gather = retry([&] { return Resolve::create(scene, {.gather = true}); });
    Shadows shadows = retry([&] { return Shadows::create(scene); });
    Shadows filtered = retry([&] { return Shadows::create(scene, {.sun = SunShadows::Filtered}); });

    const auto view = [&](size_t i) { return viewOf(images.at(i)); };
    if (afterCompiling) {
        const ShadowFrame shadowed{camera, size, view(0), {}, view(3)};
        for (const Status& status :
             {scene.compile(), ddgi.compile(), prt.compile(), plain.compile(ddgi, {camera, size, view(0), {}, view(1)}),
              gather.compile(prt, {camera, size, view(0), {}, view(2)}), shadows.compile(shadowed),
              filtered.compile(shadowed)}) {
            orThrow(status);
        }
        afterCompiling();
    }
    for (int number = 0; number < 3; ++number) {
        if (number == 1) {
            retry([&] { return scene.deformMesh(small, crate); });
            retry([&] { return scene.setTransform(mover, {.origin = {3, 2, 4.01}}); });
            retry([&] { return scene.setLight(lamp, {.intensity = rgb(cool), .position = {2, 2.5, 2}, .bounce = 0}); });
            retry([&] { return scene.setOrigin({2, 0, 2}); });
            retry([&] { return ddgi.invalidate({{3, 2, 4}, {4, 3, 5}}); });
        }
        frame([&](VkCommandBuffer commands) {
            return guarded([&] {
                orThrow(scene.record(commands));
                orThrow(ddgi.record(commands, camera));
                orThrow(prt.record(commands, camera));
                orThrow(plain.record(commands, ddgi, {camera, size, view(0), {}, view(1)}));
                orThrow(gather.record(commands, prt, {camera, size, view(0), {}, view(2)}));
                orThrow(shadows.record(commands, lamp, {camera, size, view(0), {}, view(3)}));
                orThrow(filtered.record(commands, {camera, size, view(0), {}, view(4)}));
                orThrow(shadows.record(commands, {camera, size, view(0), {}, view(4)}));
                orThrow(shadows.recordLamps(commands, {camera, size, view(0), {}, view(5)}));
            });
        });
    }
    retry([&] { return scene.removeInstance(mover); });
    retry([&] { return scene.removeMesh(small); });
    retry([&] { return scene.removeLight(lamp); });
    retry([&] { return scene.removeMaterial(spare); });
    EXPECT_THAT(meanOf(images[1]), rgbWithin(pi * warm, 0.1F * warm));
    EXPECT_THAT(meanOf(images[2]), rgbWithin(pi * warm, 0.3F * warm));
    EXPECT_THAT(meanOf(images[3]), rgbNear(1, 0.01F));                       // The lamp is visible.
    EXPECT_EQ(meanOf(images[4]), vec3(0));                                   // The ceiling hides the sun.
    EXPECT_THAT(meanOf(images[5]), rgbWithin(0.154F * cool, 0.003F * cool)); // The pixels' mean of I cos(theta) / d^2.
}

// The walls, the sky and the application's rays each have the radiance `warm`, so E = pi `warm`. That holds only if the
// application's texture (0.5), vertices (which turn the walls inward) and cube map (0.25) have all been read.
void Failures::lightAYardFromTheApplicationsGpu() {
    const DdgiOptions few{.spacing = 4, .maxProbes = 512, .rayBudget = 16384};
    std::vector<Vec3> outward = roomOf({4, 3, 5});
    outward.erase(outward.begin() + 18, outward.begin() + 24); // The ceiling.
    const gpu::Buffer skinned = bufferOf(std::vector(outward.rbegin(), outward.rend()));
    const gpu::Buffer misses =
        bufferOf(std::vector(few.rayBudget, AglowRayResult{.radiance = warm, .distance = AGLOW_MISS}));
    const TestCubeMap cube(*vulkan);
    const SkyCube sky = cube.paint({0.25F, 0.25F, 0.25F}, {1, 1, 1, 1, 1, 1});
    std::array<gpu::Image, 4> images;
    std::ranges::generate(images, [&] { return imageOf(0.5F); });
    const auto view = [&](size_t i) { return viewOf(images.at(i)); };

    Scene scene = retry([&] { return Scene::create(*context, {.textureSize = 16, .specialise = false}); });
    const TextureHandle texture = retry([&] { return scene.addGpuTexture({size.width, size.height, view(0)}); });
    const MaterialHandle glow = retry(
        [&] { return scene.addMaterial({.albedo = {}, .emission = rgb(warm, 2), .emissiveTexture = {texture}}); });
    const MeshHandle yard = retry([&] { return scene.addMesh({.positions = outward}); });
    retry([&] { return scene.addInstance({yard, glow}); });
    retry([&] { return scene.deformMesh(yard, {.positions = {skinned.handle()}, .bounds = {{}, {4, 3, 5}}}); });
    retry([&] { return scene.setSky({rgb(warm, 4)}); });
    retry([&] { return scene.setSkyCube(sky); });
    Ddgi fed = retry([&] { return Ddgi::create(scene, few); });
    Ddgi traced = retry([&] { return Ddgi::create(scene, few); });
    Resolve resolve = retry([&] { return Resolve::create(scene, {.resolution = Resolution::Half}); });
    Reflections reflections = retry([&] { return Reflections::create(scene); });
    for (int number = 0; number < 3; ++number) {
        frame([&](VkCommandBuffer commands) {
            return guarded([&] {
                orThrow(scene.record(commands));
                const ProbeRays rays = orThrow(fed.recordRays(commands, camera.worldFromView.origin));
                {
                    const CodeScope test(Code::Test);
                    const VkBufferCopy all{.size = rays.capacity * sizeof(AglowRayResult)};
                    vkCmdCopyBuffer(commands, misses.handle(), rays.results, 1, &all);
                }
                orThrow(fed.recordBlend(commands));
                orThrow(traced.record(commands, camera));
                orThrow(resolve.record(commands, fed, {camera, size, view(0), {}, view(1)}));
                orThrow(resolve.record(commands, traced, {camera, size, view(0), {}, view(2)}));
                orThrow(reflections.record(commands, traced, {camera, size, view(0), {}, {view(0)}, view(3)}));
            });
        });
    }
    EXPECT_THAT(meanOf(images[1]), rgbWithin(pi * warm, 0.1F * warm));
    EXPECT_THAT(meanOf(images[2]), rgbWithin(pi * warm, 0.1F * warm));
    EXPECT_THAT(meanOf(images[3]), rgbWithin(warm, 0.2F * warm));
}

} // namespace aglow::tests
