// Textures and skies that the application keeps on the GPU.
#include "support/cube_map.h"

#include "base/access.h"
#include "support/support.h"

namespace aglow::tests {
namespace {

gpu::Device& device() {
    return *implOf(vulkan().context());
}

gpu::Image textureOf(VkFormat format, uvec2 size, std::span<const std::byte> bytes) {
    gpu::Image image(device(), "tests.images", {.format = format, .width = size.x, .height = size.y, .storage = false});
    vulkan().frame(
        [&](VkCommandBuffer commands) { gpu::Recorder(device(), commands, "tests.upload").upload(image, bytes); });
    return image;
}

using AddTexture = std::function<Result<TextureHandle>(Scene&)>;

// Renders the albedo of a wall that the texture covers once, at `pixels` x `pixels`.
std::vector<vec3> seen(const AddTexture& add, uint32_t pixels, float cutoff = 0) {
    ModelMesh wall;
    wall.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}};
    const std::vector<vec2> uvs{{0, 1}, {2, 1}, {0, -1}};
    TestScene setup({}, Gi::None);
    const MaterialHandle material = orThrow(setup.scene.addMaterial(
        {.albedo = grey(1), .albedoTexture = {orThrow(add(setup.scene))}, .alphaCutoff = cutoff}));
    orThrow(
        setup.scene.addInstance({orThrow(setup.scene.addMesh({.positions = wall.positions, .uvs = uvs})), material}));
    const renderer::ViewParams viewParams{{.eye = {0, 0, 1}, .target = dvec3(0), .fovDegrees = 90},
                                          renderer::Aov::Albedo};
    return pixelsOf(setup.render(viewParams, uvec2(pixels), 1, {.taa = false}));
}

TEST(ApplicationImages, ATextureLooksAsItsPixelsWouldFromNearAndFar) {
    constexpr uvec2 size(100, 40);
    Random random(5);
    std::vector<uint8_t> bytes(size_t{size.x} * size.y * 4);
    std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random.between(0, 256)); });
    const gpu::Image image = textureOf(VK_FORMAT_R8G8B8A8_SRGB, size, std::as_bytes(std::span(bytes)));
    const AddTexture fromGpu = [&](Scene& scene) {
        return scene.addGpuTexture({size.x, size.y, {image.view(), VK_IMAGE_LAYOUT_GENERAL}});
    };
    const AddTexture fromBytes = [&](Scene& scene) { return scene.addTexture({size.x, size.y, bytes}); };
    const gpu::Image unorm = textureOf(VK_FORMAT_R8G8B8A8_UNORM, size, std::as_bytes(std::span(bytes)));
    const AddTexture fromUnorm = [&](Scene& scene) {
        return scene.addGpuTexture({.width = size.x,
                                    .height = size.y,
                                    .image = {unorm.view(), VK_IMAGE_LAYOUT_GENERAL},
                                    .isSrgbInUnorm = true});
    };
    for (const uint32_t pixels : {64, 4}) {
        EXPECT_THAT(maxError(seen(fromUnorm, pixels), seen(fromBytes, pixels)), rgbAtMost(0.02F)) << pixels;
        EXPECT_THAT(maxError(seen(fromGpu, pixels), seen(fromBytes, pixels)), rgbAtMost(0.02F)) << pixels;
    }
}

TEST(ApplicationImages, TheColourOfAMasksHolesDoesNotShowFromAfar) {
    std::vector<uint8_t> bytes(size_t{64} * 64 * 4, 255);
    for (size_t i = 0; i < bytes.size(); i += 4) { // Green stripes, between white holes.
        const bool isLeaf = i / 4 % 16 < 12;
        bytes[i] = bytes[i + 2] = isLeaf ? 0 : 255;
        bytes[i + 3] = isLeaf ? 255 : 0;
    }
    const std::vector<vec3> albedo = seen([&](Scene& scene) { return scene.addTexture({64, 64, bytes}); }, 3, 0.99F);
    EXPECT_THAT(albedo, allBelow(vec3(0.02F, 1.001F, 0.02F)));
    EXPECT_GT(meanOf(albedo).g, 0.3F);
}

TEST(ApplicationImages, ATextureMayBeBlockCompressed) {
    const std::array<uint64_t, 2> redThenGreen{0xF800, 0x07E0};
    const gpu::Image image = textureOf(VK_FORMAT_BC1_RGB_SRGB_BLOCK, {8, 4}, std::as_bytes(std::span(redThenGreen)));
    const std::vector<vec3> albedo = seen(
        [&](Scene& scene) {
            return scene.addGpuTexture({8, 4, {image.view(), VK_IMAGE_LAYOUT_GENERAL}});
        },
        16);
    EXPECT_EQ(albedo.front(), vec3(1, 0, 0));
    EXPECT_EQ(albedo.back(), vec3(0, 1, 0));
}

TEST(ApplicationImages, ACubeMapLightsEachWayAndCanBeRedrawn) {
    constexpr size_t copies = 64;
    const TestCubeMap cube(vulkan());
    TestScene setup({}, Gi::Reference);
    orThrow(setup.scene.setSky({rgb(cool)}));
    // A normal along an axis receives `ahead` from the face in front of it. Four side faces share the rest of pi.
    const double ahead = 4 * cornerIrradiance(1, 1, 1);
    for (const std::array<float, 6>& faces : {std::array<float, 6>{9, 1, 2, 0, 4, 0}, {0, 3, 0, 1, 0, 8}}) {
        orThrow(setup.scene.setSkyCube(cube.paint(rgb(wallAlbedo), faces)));
        std::vector<Point> points(6 * copies);
        for (size_t i = 0; i < points.size(); ++i) {
            const auto face = static_cast<int>(i / copies);
            points[i].normal = dmat3(face % 2 == 0 ? 1 : -1)[face / 2];
        }
        setup.measureAt(points);
        const std::vector<vec3> light = setup.run(32);
        for (size_t face = 0; face < 6; ++face) {
            const double sides = 6 * meanOf(faces) - faces.at(face) - faces.at(face ^ 1U);
            const dvec3 expected = dvec3(cool * wallAlbedo) * (ahead * faces.at(face) + (pi - ahead) / 4 * sides);
            EXPECT_THAT(meanOf(std::span(light).subspan(face * copies, copies)), rgbNear(expected, 0.05F)) << face;
        }
    }
}

} // namespace
} // namespace aglow::tests
