#include "assets/surface_points.h"

#include <glm/gtc/color_space.hpp>

#include <numbers>

namespace aglow::assets {
namespace {

constexpr size_t maxVisitedTriangles = 1U << 20U;

template <typename T>
T interpolated(const Model& model, const SurfacePoint& point, std::vector<T> ModelMesh::*attribute, const T& fallback) {
    const ModelMesh& mesh = model.meshes[model.instances[point.instance].mesh];
    const std::vector<T>& values = mesh.*attribute;
    const auto at = [&](int k) { return values[mesh.indices[3 * point.triangle + k]] * point.barycentrics[k]; };
    return values.empty() ? fallback : at(0) + at(1) + at(2);
}

uint32_t texelIndex(float u, Wrap wrap, uint32_t size) {
    const float mirrored = 1 - std::abs(1 - 2 * glm::fract(u / 2));
    const float wrapped = wrap == Wrap::Repeat ? glm::fract(u) : u;
    const float texel = (wrap == Wrap::Mirror ? mirrored : wrapped) * static_cast<float>(size);
    return static_cast<uint32_t>(std::fmin(std::fmax(texel, 0.0F), static_cast<float>(size - 1)));
}

// In sRGB, as it is stored.
vec4 texelAt(const Model& model, std::optional<size_t> texture, const TextureUse& use, vec2 uv) {
    if (!texture) {
        return vec4(1);
    }
    const ByteImage& image = model.textures[*texture].image;
    const std::array<float, 6>& m = use.textureFromUv;
    const size_t x = texelIndex(m[0] * uv.x + m[1] * uv.y + m[2], use.wrapU, image.width);
    const size_t y = texelIndex(m[3] * uv.x + m[4] * uv.y + m[5], use.wrapV, image.height);
    const uint8_t* texel = &image.pixels[4 * (y * image.width + x)];
    return vec4(texel[0], texel[1], texel[2], texel[3]) / 255.0F;
}

const ModelMaterial& entryAt(const Model& model, const SurfacePoint& point) {
    return model.materials[model.instances[point.instance].material];
}

vec4 albedoTexelAt(const Model& model, const SurfacePoint& point) {
    const ModelMaterial& entry = entryAt(model, point);
    return texelAt(model, entry.albedoTexture, entry.material.albedoTexture,
                   interpolated(model, point, &ModelMesh::uvs, vec2(0)));
}

} // namespace

std::array<dvec3, 3> cornersOf(const Model& model, size_t instance, size_t triangle) {
    const dmat4& worldFromMesh = model.instances[instance].worldFromMesh;
    const ModelMesh& mesh = model.meshes[model.instances[instance].mesh];
    const auto corner = [&](size_t k) {
        return transformPoint(worldFromMesh, mesh.positions[mesh.indices[3 * triangle + k]]);
    };
    const bool mirrors = glm::determinant(dmat3(worldFromMesh)) < 0;
    return {corner(0), corner(mirrors ? 2 : 1), corner(mirrors ? 1 : 2)};
}

SurfacePoint pointOn(const Model& model, size_t instance, size_t triangle, const vec3& barycentrics) {
    SurfacePoint point{instance, triangle, barycentrics};
    const auto [a, b, c] = cornersOf(model, instance, triangle);
    point.position = transformPoint(model.instances[instance].worldFromMesh,
                                    interpolated(model, point, &ModelMesh::positions, vec3(0)));
    point.normal = glm::normalize(glm::cross(b - a, c - a));
    return point;
}

const Material& materialAt(const Model& model, const SurfacePoint& point) {
    return entryAt(model, point).material;
}

vec3 albedoAt(const Model& model, const SurfacePoint& point) {
    return toGlm(materialAt(model, point).albedo) * vec3(interpolated(model, point, &ModelMesh::colors, vec4(1))) *
           glm::convertSRGBToLinear(vec3(albedoTexelAt(model, point)));
}

vec3 emissionAt(const Model& model, const SurfacePoint& point) {
    const ModelMaterial& entry = entryAt(model, point);
    const vec2 uv =
        interpolated(model, point, &ModelMesh::emissiveUvs, interpolated(model, point, &ModelMesh::uvs, vec2(0)));
    return toGlm(entry.material.emission) *
           glm::convertSRGBToLinear(vec3(texelAt(model, entry.emissiveTexture, entry.material.emissiveTexture, uv)));
}

bool isSeeThrough(const Model& model, const SurfacePoint& point) {
    const ModelMaterial& entry = entryAt(model, point);
    const Material& material = entry.material;
    const auto alpha = [&] {
        return material.alpha * interpolated(model, point, &ModelMesh::colors, vec4(1)).a *
               albedoTexelAt(model, point).a;
    };
    const auto texel = [&](TextureUse Material::*slot) {
        const auto map = std::ranges::find(entry.maps, slot, &FinishMap::slot);
        if (map == entry.maps.end()) {
            return vec4(1);
        }
        const vec2 uv = interpolated(model, point, &ModelMesh::uvs, vec2(0));
        return texelAt(model, map->texture, material.*slot,
                       (material.*slot).usesEmissiveUvs ? interpolated(model, point, &ModelMesh::emissiveUvs, uv) : uv);
    };
    const float cutoff = material.blendsAlpha ? 0.5F : material.alphaCutoff;
    return (cutoff > 0 && alpha() < 0.999F * cutoff) ||
           (material.transmission > 0 && isGlass(material.transmission * texel(&Material::transmissionTexture).r,
                                                 material.metallic * texel(&Material::metallicTexture).b));
}

glm::dvec2 r2Point(size_t index) {
    return glm::fract(0.5 + static_cast<double>(index + 1) * glm::dvec2(0.7548776662, 0.5698402910));
}

dvec3 spherePoint(const glm::dvec2& u) {
    const double height = 2 * u.x - 1;
    const double radius = std::sqrt(1 - height * height);
    const double azimuth = 2 * std::numbers::pi * u.y;
    return {radius * std::cos(azimuth), height, radius * std::sin(azimuth)};
}

SurfaceSamples sampleSurfaces(const Model& model, std::span<const size_t> instances, size_t count,
                              const std::function<double(size_t, const dvec3&)>& weightOf) {
    const auto trianglesOf = [&](size_t instance) {
        return model.meshes[model.instances[instance].mesh].indices.size() / 3;
    };
    size_t triangles = 0;
    std::ranges::for_each(instances, [&](size_t instance) { triangles += trianglesOf(instance); });

    // In a very large model one triangle stands for a run of them. Meshes of few triangles are walls, and stay whole.
    const size_t longRun = triangles / maxVisitedTriangles + 1;
    const auto forEachTriangle = [&](const auto& visit) {
        for (const size_t instance : instances) {
            const size_t run = std::min(longRun, trianglesOf(instance) / 16 + 1);
            for (size_t triangle = 0; triangle < trianglesOf(instance); triangle += run) {
                const auto [a, b, c] = cornersOf(model, instance, triangle);
                const dvec3 doubled = glm::cross(b - a, c - a);
                if (const double area = glm::length(doubled) / 2; area > 0) {
                    visit(instance, triangle,
                          static_cast<double>(run) * area * weightOf(instance, doubled / (2 * area)));
                }
            }
        }
    };
    SurfaceSamples samples;
    forEachTriangle([&](size_t, size_t, double weight) { samples.total += weight; });

    // Systematic sampling: a point wherever the running sum passes another equal step.
    const double step = samples.total / static_cast<double>(count);
    double sum = 0;
    forEachTriangle([&](size_t instance, size_t triangle, double weight) {
        for (sum += weight;
             samples.points.size() < count && sum > step * (static_cast<double>(samples.points.size()) + 0.5);) {
            const vec2 u = r2Point(samples.points.size());
            const vec2 folded = u.x + u.y > 1 ? 1.0F - u : u;
            samples.points.push_back(pointOn(model, instance, triangle, {1 - folded.x - folded.y, folded}));
        }
    });
    return samples;
}

} // namespace aglow::assets
