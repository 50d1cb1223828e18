#include "cli/town.h"

#include "assets/shapes.h"
#include "base/failure.h"

#include <chrono>

namespace aglow::app {
namespace {

// In metres.
constexpr float blockWidth = 40;
constexpr float houseWidth = 14;
constexpr float storeyHeight = 3;
constexpr double loadingDistance = 110; // To a block's middle, along either axis.
constexpr double distancePerFrame = 0.25;
constexpr double originStep = 128;

constexpr uint32_t variantCount = 5;
constexpr int windowsPerWall = 7;

// A frame of four bars, which stands out from the wall. `along` and `out` are axes.
void addWindow(assets::ModelMesh& trim, const vec3& centre, const vec3& along, const vec3& out) {
    const vec3 up(0, 1, 0);
    for (const float side : {-1.0F, 1.0F}) {
        for (const auto& [offset, half] :
             {std::pair(0.55F * along, 0.06F * along + 0.8F * up), std::pair(0.86F * up, 0.7F * along + 0.06F * up)}) {
            const vec3 reach = glm::abs(half) + 0.15F * glm::abs(out);
            assets::addBox(trim, centre + side * offset - reach, centre + side * offset + reach);
        }
    }
}

void addHouse(assets::ModelMesh& walls, assets::ModelMesh& trim, const vec3& foot, uint32_t storeys) {
    const vec3 half(houseWidth / 2, 0, houseWidth / 2);
    assets::addBox(walls, foot - half - vec3(0, 0.2F, 0),
                   foot + half + vec3(0, storeyHeight * static_cast<float>(storeys), 0));
    for (const vec3& out : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        const vec3 along(out.z, 0, out.x);
        for (uint32_t window = 0; window < storeys * windowsPerWall; ++window) {
            const vec2 at = vec2(uvec2(window % windowsPerWall, window / windowsPerWall)) + 0.5F;
            const vec3 centre = foot + houseWidth * (out / 2.0F + (at.x / windowsPerWall - 0.5F) * along);
            addWindow(trim, centre + vec3(0, at.y * storeyHeight, 0), along, out);
        }
    }
}

dvec3 middleOf(std::pair<int, int> place) {
    return (dvec3(place.first, 0, place.second) + dvec3(0.5, 0, 0.5)) * double{blockWidth};
}

double distanceOf(std::pair<int, int> place, const dvec3& eye) {
    const dvec3 offset = glm::abs(middleOf(place) - eye);
    return std::max(offset.x, offset.z);
}

} // namespace

// Around its middle: four houses, with streets along its sides.
Town::Design Town::designOf(uint32_t variant) {
    Design design;
    auto& [ground, walls, trim, trees] = design;
    assets::addSheet(ground, {32, 32}, [](vec2 at) { return blockWidth * vec3(at.y - 0.5F, 0, at.x - 0.5F); });
    for (uint32_t house = 0; house < 4; ++house) {
        const vec3 side(house % 2 == 0 ? -1 : 1, 0, house < 2 ? -1 : 1);
        addHouse(walls, trim, 8.5F * side, 3 + (variant + 2 * house) % 5);
        for (const vec3& foot : {vec3(17.5F, 0, 4), vec3(17.5F, 0, 12), vec3(4, 0, 17.5F), vec3(12, 0, 17.5F)}) {
            assets::addBox(trim, side * foot - vec3(0.15F, 0, 0.15F), side * foot + vec3(0.15F, 3, 0.15F));
            assets::addSphere(trees, side * foot + vec3(0, 4, 0), 1.5F, 42);
        }
    }
    return design;
}

Town::Town(Scene& scene) : scene_(scene) {
    const std::array<Rgb, partCount> albedos{
        {{0.35F, 0.35F, 0.35F}, {0.75F, 0.5F, 0.35F}, {0.8F, 0.8F, 0.75F}, {0.15F, 0.4F, 0.1F}}};
    std::ranges::transform(albedos, materials_.begin(),
                           [&](const Rgb& albedo) { return orThrow(scene.addMaterial({albedo})); });
    for (uint32_t variant = 0; variant < variantCount; ++variant) {
        designs_.push_back(designOf(variant));
    }
    while (addNearestBlock(viewpointAt(0).eye)) {
    }
}

const Town::Design& Town::designAt(Place place) const {
    return designs_[static_cast<uint32_t>(place.first + 3 * place.second) % variantCount];
}

// It follows a street, and climbs from among the houses to above their roofs and back.
assets::Viewpoint Town::viewpointAt(uint32_t frame) {
    const double flown = distancePerFrame * frame;
    const dvec3 eye(flown, 16 - 11 * std::cos(flown / 60), 0);
    return {.eye = eye, .target = {eye.x + 30, 4, 6}};
}

uint64_t Town::triangleCount() const {
    uint64_t count = 0;
    for (const auto& [place, block] : blocks_) {
        std::ranges::for_each(designAt(place),
                              [&](const assets::ModelMesh& mesh) { count += mesh.indices.size() / 3; });
    }
    return count;
}

// Returns whether one was missing.
bool Town::addNearestBlock(const dvec3& eye) {
    const ivec3 own = glm::floor(eye / double{blockWidth});
    const int reach = static_cast<int>(loadingDistance / blockWidth) + 1;
    std::optional<Place> nearest;
    for (int x = own.x - reach; x <= own.x + reach; ++x) {
        for (int z = own.z - reach; z <= own.z + reach; ++z) {
            if (!blocks_.contains({x, z}) &&
                distanceOf({x, z}, eye) < (nearest ? distanceOf(*nearest, eye) : loadingDistance)) {
                nearest = Place(x, z);
            }
        }
    }
    if (!nearest) {
        return false;
    }
    Block& block = blocks_[*nearest];
    for (size_t part = 0; const assets::ModelMesh& mesh : designAt(*nearest)) {
        block.meshes.at(part) =
            orThrow(scene_.addMesh({.positions = mesh.positions, .normals = mesh.normals, .indices = mesh.indices}));
        block.instances.at(part) = orThrow(scene_.addInstance(
            {block.meshes.at(part), materials_.at(part), {.origin = toPosition(middleOf(*nearest))}}));
        ++part;
    }
    return true;
}

void Town::removeFarBlock(const dvec3& eye) {
    const auto far = std::ranges::find_if(
        blocks_, [&](const auto& entry) { return distanceOf(entry.first, eye) > loadingDistance; });
    if (far != blocks_.end()) {
        for (size_t part = 0; part < partCount; ++part) {
            orThrow(scene_.removeInstance(far->second.instances.at(part)));
            orThrow(scene_.removeMesh(far->second.meshes.at(part)));
        }
        blocks_.erase(far);
    }
}

double Town::fly(uint32_t frame) {
    const dvec3 eye = viewpointAt(frame).eye;
    const auto start = std::chrono::steady_clock::now();
    removeFarBlock(eye);
    addNearestBlock(eye);
    orThrow(scene_.setOrigin(toPosition(originStep * glm::round(eye / originStep))));
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace aglow::app
