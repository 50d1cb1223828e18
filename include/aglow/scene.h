#pragma once

#include <aglow/context.h>
#include <aglow/images.h>
#include <aglow/result.h>
#include <aglow/types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace scene {
class SceneImpl;
struct PackedMesh;
} // namespace scene

struct Atmosphere;

using MeshHandle = Handle<struct MeshTag>;
using TextureHandle = Handle<struct TextureTag>;
using MaterialHandle = Handle<struct MaterialTag>;
using InstanceHandle = Handle<struct InstanceTag>;
using LightHandle = Handle<struct LightTag>;

/// `count` vertices that each begin with `Floats` floats, `stride` bytes apart.
template <size_t Floats>
struct Attribute {
    const void* data = nullptr;
    size_t count = 0;
    size_t stride = Floats * sizeof(float);

    Attribute() = default;
    Attribute(const void* first, size_t vertexCount, size_t strideBytes = Floats * sizeof(float))
        : data(first), count(vertexCount), stride(strideBytes) {}

    /// From an array of floats, or of vectors or vertices that begin with the attribute.
    template <typename Array, typename Element = std::remove_cvref_t<decltype(*std::data(std::declval<Array&>()))>>
    Attribute(const Array& array) : data(std::data(array)), count(std::size(array)) {
        if constexpr (std::is_same_v<Element, float>) {
            count /= Floats;
        } else {
            if constexpr (requires { typename Element::value_type; }) {
                static_assert(!std::is_same_v<typename Element::value_type, double>, "attributes are floats");
            }
            static_assert(sizeof(Element) >= Floats * sizeof(float), "the elements are too small for this attribute");
            stride = sizeof(Element);
        }
    }
};

/// Three indices to a triangle, of 16 or 32 bits.
struct Indices {
    const void* data = nullptr;
    size_t count = 0;
    size_t bytesEach = sizeof(uint32_t);

    Indices() = default;
    Indices(const uint16_t* first, size_t indexCount) : data(first), count(indexCount), bytesEach(sizeof(uint16_t)) {}
    Indices(const uint32_t* first, size_t indexCount) : data(first), count(indexCount) {}

    template <typename Array, typename = decltype(std::data(std::declval<Array&>()))>
    Indices(const Array& array) : Indices(std::data(array), std::size(array)) {}
};

/// Triangles, counter-clockwise seen from the front. Only `positions` is required.
struct Mesh {
    Attribute<3> positions{};
    Attribute<3> normals{};     ///< Without them the mesh is flat-shaded.
    Attribute<2> uvs{};         ///< (0, 0) is a texture's first pixel.
    Attribute<4> colors{};      ///< Linear RGBA, 0 to 1; multiplies albedo and alpha.
    Indices indices{};          ///< Without them each three vertices are a triangle.
    Attribute<2> emissiveUvs{}; ///< For the emissive texture, if not `uvs`, and for any other that asks for them.
    /// For a normal map, as in glTF: W is the sign of the bitangent. Without them, or once the mesh deforms, they are
    /// derived from the texture's coordinates.
    Attribute<4> tangents{};
    /// For a mesh in arrays that it shares with others, as a draw call's vertexOffset. Its vertices are then those from
    /// this one to the last that `indices` names, and `deformMesh` takes only those.
    std::optional<uint32_t> baseVertex{};
};

/// A mesh that is checked and packed, with its BVH built. Any thread may make or use one, at any time. It is made on
/// the calling thread alone. A scene lets go of most of it once it is on the GPU.
class AGLOW_API PreparedMesh {
public:
    static Result<PreparedMesh> create(const Mesh& mesh);

private:
    friend struct detail::Access;
    explicit PreparedMesh(std::shared_ptr<const scene::PackedMesh> packed) : impl_(std::move(packed)) {}

    std::shared_ptr<const scene::PackedMesh> impl_;
};

/// Three floats for each vertex, in a storage buffer of yours. The offset and the stride are multiples of 4.
struct GpuAttribute {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    uint32_t stride = 3 * sizeof(float);
};

/// A mesh's vertices as your GPU has skinned them.
struct GpuVertices {
    GpuAttribute positions{};
    GpuAttribute normals{}; ///< Optional.
    Box bounds{};           ///< In mesh space. A position outside it, or NaN, is moved into it.
};

enum class TextureFilter { Linear, Nearest };

/// What a texture's pixels mean.
enum class TextureContent {
    Color,            ///< In sRGB, beside a linear alpha that may mean anything.
    ColorAndCoverage, ///< Alpha says where the colour is, so smaller mip levels weigh the colour by it.
    Data,             ///< Four linear channels: a normal map, roughness, metalness or transmission.
};

struct Texture {
    uint32_t width = 0, height = 0;
    std::span<const uint8_t> pixels{};               ///< RGBA rows without padding.
    TextureFilter magFilter = TextureFilter::Linear; ///< From afar, every texture is filtered.
    TextureContent content = TextureContent::Color;
};

/// A texture of yours, in any format that can be sampled with a linear filter.
struct GpuTexture {
    uint32_t width = 0, height = 0;
    ImageView image{}; ///< A 2D view. Its smaller levels are used, if it has them.
    TextureContent content = TextureContent::Color;
    bool isSrgbInUnorm = false; ///< The view gives sRGB values, as one of a UNORM format does, and not linear light.
};

enum class Wrap { Repeat, Clamp, Mirror };

struct TextureUse {
    TextureHandle texture{};
    Wrap wrapU = Wrap::Repeat, wrapV = Wrap::Repeat;
    std::array<float, 6> textureFromUv{1, 0, 0, 0, 1, 0}; ///< The two rows of an affine map.
    bool usesEmissiveUvs = false; ///< In place of `uvs`. The emissive texture always does, and the albedo's never.
    bool operator==(const TextureUse&) const = default;
};

/// glTF's metallic-roughness material, which blocks and reflects light on both sides. By default it is a Lambert
/// surface. Light that has bounced diffusely takes every material for one, apart from its transparency.
/// docs/materials.md has the formulas.
struct Material {
    Rgb albedo{0.5F, 0.5F, 0.5F}; ///< The base colour, 0 to 1.
    TextureUse albedoTexture{};
    float alpha = 1;       ///< Multiplies the albedo texture's and the vertices' alpha.
    float alphaCutoff = 0; ///< Alpha below it is a hole to every ray; 0 is opaque.
    Rgb emission{};        ///< Radiance that leaves the front face.
    TextureUse emissiveTexture{};
    bool doubleSided = false; ///< Both faces count as the front.

    // Each of these is 0 to 1, and is multiplied by its texture below.
    float metallic = 0;
    float roughness = 1; ///< 0 is a mirror.
    float specular = 0;  ///< The strength of a non-metal's reflection. glTF's default is 1.
    /// This part of the diffuse light passes straight through instead, tinted by the albedo: thin glass.
    float transmission = 0;

    float ior = 1.5F;           ///< 1 or more. It sets a non-metal's reflectance head-on: 0.04 here, and 1 for 0.
    Rgb specularColor{1, 1, 1}; ///< Multiplies that reflectance.
    float normalScale = 1;      ///< Multiplies the normal map's slopes.

    // These four must be TextureContent::Data. They are read as glTF packs them, so one texture may serve several.
    TextureUse metallicTexture{};     ///< Blue.
    TextureUse roughnessTexture{};    ///< Green.
    TextureUse transmissionTexture{}; ///< Red.
    TextureUse normalTexture{};       ///< In tangent space. Red is to the right of the image, and green is up.

    TextureUse specularTexture{};      ///< Alpha.
    TextureUse specularColorTexture{}; ///< Colour.

    bool blendsAlpha = false;    ///< 1 - alpha of all light passes straight through.
    bool unlit = false;          ///< Cameras and reflections see the albedo itself as its radiance.
    bool cullsBackFaces = false; ///< The command's camera skips them, as a rasteriser would. Light does not.

    bool operator==(const Material&) const = default;
};

/// What a dynamic instance is to probes. Both kinds block and bounce light; a static instance is always a wall.
enum class MoverKind {
    Automatic, ///< A wide sheet, or something as large as the scene's rooms, is a wall. Anything else is a prop.
    Wall,      ///< It may part light from dark, as a door or a lift does. DDGI probes are placed anew around it.
    Prop,      ///< A person or a crate. Probes ignore it when they are placed, so moving it costs little.
};

struct Instance {
    MeshHandle mesh{};
    MaterialHandle material{}; ///< None gives the default Material.
    Transform worldFromMesh{};
    bool dynamic = false; ///< Static instances trace faster. One that moves after the first `record` turns dynamic.
    bool castsShadow = true;
    bool inIndirectLight = true; ///< Off hides it from bounces and from the sky's light, as a sky dome needs.
    MoverKind moverKind = MoverKind::Automatic;
    bool operator==(const Instance&) const = default;
};

enum class LightKind {
    Point,
    Spot,
    Directional,
    Rectangle, ///< `width` by `length`. It shines toward `direction`.
    Disc,      ///< Of `radius`. It shines toward `direction`.
    Tube,      ///< Of `radius`, and `length` along `direction`. Its side shines, and its ends do not.
};

/// A light other than the sun. The API, the command and the manual also call any of these a lamp.
/// Range and cone fall off as in glTF's KHR_lights_punctual. No camera sees a lamp, and it blocks no light.
///
/// Rectangles, discs and tubes are area lights, centred on `position`. They emit evenly, as a Lambert surface does.
/// From far in front one is as bright as a point light of the same `intensity`, whatever its size.
struct Light {
    LightKind kind = LightKind::Point;
    Rgb intensity{1, 1, 1}; ///< Irradiance at distance 1, or everywhere if directional.
    Position position{};
    Vec3 direction{0, -1, 0}; ///< The direction in which the light travels; any length.
    float range = 0;          ///< From `position`. 0 is unlimited.
    float radius = 0;         ///< For a point or spot light it only softens the shadows.
    float innerConeRadians = 0;
    float outerConeRadians = 0.785398F;
    float bounce = 1; ///< Multiplies the indirect light that it gives.
    float width = 1, length = 1;
    Vec3 widthAxis{1, 0, 0}; ///< Turns a rectangle about `direction`. Any length, and at any angle to that.
    bool castsShadow = true; ///< Off lets it shine through everything, and spares its rays.
    float fixtureRadius = 0; ///< Nothing this near to it blocks its light, so it can sit inside the mesh of a bulb.

    bool isArea() const { return kind == LightKind::Rectangle || kind == LightKind::Disc || kind == LightKind::Tube; }
    bool operator==(const Light&) const = default;
};

struct Sun {
    Vec3 toSun{0, 1, 0}; ///< Any length.
    Rgb irradiance{};    ///< On a surface that faces it.
    float diameterRadians = 0.00925F;
    float bounce = 1;
    bool operator==(const Sun&) const = default;
};

struct Sky {
    Rgb radiance{};            ///< Multiplies the sky's image or atmosphere, if it has one.
    float rotationRadians = 0; ///< About Y. An atmosphere stays with its sun.
    bool operator==(const Sky&) const = default;
};

/// Equirectangular: the first row is at +Y and the middle column at -Z.
struct SkyImage {
    uint32_t width = 0, height = 0;
    std::span<const float> pixels{}; ///< Linear RGB rows without padding.
};

/// A cube map of yours, of radiance by direction in the world. Aglow keeps 256 x 128 half floats of it.
struct SkyCube {
    ImageView image{}; ///< A cube view.
    float change = 1;  ///< The fraction of its light that is new since the last call, 0 to 1. Probes follow by as much.
};

struct SceneOptions {
    uint32_t textureSize = 1024;           ///< Larger textures are shrunk to this power of two, 16 to 4096.
    uint64_t textureBytes = 512ULL << 20U; ///< Once they are used up, further textures are shrunk until they fit.

    /// Shaders leave out what the scene lacks, and are compiled again when it gains its first lamp, alpha mask,
    /// transparent surface or moving instance. Switch it off if that pause matters more than speed.
    bool specialise = true;

    /// In a frame, of prepared meshes and of the BVHs that were built in the background. 4,096 or more.
    uint64_t uploadBytes = 8U << 20U;

    /// The first `record` makes room for about so many triangles, and for uploads in every frame. Otherwise memory is
    /// allocated as they come, which makes some frames longer. It is for scenes that stream: others trace faster
    /// without.
    uint64_t reservedTriangles = 0;
};

/// The geometry, materials and lights that every technique reads. Like all of Aglow's objects, its copies are the same
/// object.
///
/// A mutator checks and copies its arguments, wholly or not at all; the next `record` takes the change to the GPU.
/// A buffer or an image of yours is read by the next `record` that succeeds, and must last until that frame has
/// finished.
class AGLOW_API Scene {
public:
    static Result<Scene> create(Context& context, const SceneOptions& options = {});

    /// After the first `record` it gets a BVH that is quick to build, until a task has built a better one.
    Result<MeshHandle> addMesh(const Mesh& mesh);
    /// It reaches the GPU within `uploadBytes` a frame, and its instances appear once all of it has. They keep its
    /// BLAS, so they trace a little slower than other static ones, and never cause a rebuild.
    Result<MeshHandle> addMesh(const PreparedMesh& mesh);
    Status setMesh(MeshHandle handle, const Mesh& mesh);
    Status removeMesh(MeshHandle handle); ///< Fails while an instance uses it.

    /// Moves a mesh's vertices, and refits its BLAS on the GPU. Its instances turn dynamic. Without normals it keeps
    /// those that it has. Triangles that had no area when it was added stay out.
    Status deformMesh(MeshHandle handle, const Attribute<3>& positions, const Attribute<3>& normals = {});
    Status deformMesh(MeshHandle handle, const GpuVertices& vertices);

    Result<TextureHandle> addTexture(const Texture& texture);
    Result<TextureHandle> addGpuTexture(const GpuTexture& texture); ///< It is copied, shrunk as others are.
    Status removeTexture(TextureHandle handle);                     ///< Fails while a material uses it.

    Result<MaterialHandle> addMaterial(const Material& material);
    Status setMaterial(MaterialHandle handle, const Material& material);
    Status removeMaterial(MaterialHandle handle); ///< Fails while an instance uses it.

    Result<InstanceHandle> addInstance(const Instance& instance);
    /// If more than its transform and `dynamic` differ, it counts as a new instance, which has not moved.
    Status setInstance(InstanceHandle handle, const Instance& instance);
    Status setTransform(InstanceHandle handle, const Transform& worldFromMesh);
    Status removeInstance(InstanceHandle handle);

    Result<LightHandle> addLight(const Light& light);
    Status setLight(LightHandle handle, const Light& light);
    Status removeLight(LightHandle handle);

    Status setSun(const Sun& sun);
    Status setSky(const Sky& sky);
    Status setSkyImage(const SkyImage& image); ///< An empty image makes the sky uniform again.
    Status setSkyCube(const SkyCube& cube);    ///< In place of an image. Call it again whenever you redraw it.

    /// In place of an image or a cube, until one of those is set. It holds no sun: give `sunThrough` to `setSun`.
    /// It may change in every frame, and costs nothing while it does not. See <aglow/atmosphere.h>.
    Status setAtmosphere(const Atmosphere& atmosphere);
    /// What <aglow/shaders/sky.glsl> samples. It fails before the first `setAtmosphere`, and is filled by the `record`
    /// after each. The view stays the same for as long as the scene lives.
    Result<ImageView> atmosphereImage() const;

    /// The GPU works in floats, relative to this point; so do shaders that read probes. Keep it near the camera in a
    /// large world. Moving it loses no light, and takes time for each instance and each emissive triangle.
    Status setOrigin(Position origin);
    Position origin() const; ///< The one in force: as of the last `record`.

    /// The prepared meshes that have not wholly reached the GPU yet.
    uint32_t arrivingMeshes() const;

    /// The BVHs that are being built in the background or uploaded. Rays are right meanwhile, but a little slower.
    uint32_t pendingBuilds() const;

    /// Around all instances, if there are any.
    std::optional<Box> bounds() const;

    /// Compiles all that `record` may need. The techniques' `compile` is for the scene as its last `record` left it, or
    /// for any scene if `specialise` is off.
    Status compile();

    /// Uploads what has changed. Once a frame, before any technique records.
    Status record(VkCommandBuffer commands);

private:
    friend struct detail::Access;
    explicit Scene(std::shared_ptr<scene::SceneImpl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<scene::SceneImpl> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
