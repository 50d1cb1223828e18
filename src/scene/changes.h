// What can happen to a scene, as facts: the state before and the state after.
//
// How much a change matters to light elsewhere, each technique decides for itself, with the constants of its own
// tuning.h. They share only the measure of a distant light's change, which reaches every place alike.
#pragma once

#include <aglow/scene.h>

#include "base/math.h"

#include <array>
#include <variant>

namespace aglow::scene {

/// An instance at one moment.
struct InstanceSnapshot {
    WorldBox bounds{};
    float area = 0;      ///< Of its triangles, in the world.
    float emission = 0;  ///< Its material's emitted radiance, in the strongest channel.
    bool isProp = false; ///< It is dynamic, and no wall: see MoverKind.
};

struct InstanceAdded {
    InstanceSnapshot instance;
};

struct InstanceRemoved {
    InstanceSnapshot instance;
};

/// Also reports, without a displacement, that a prop has become a wall or the reverse.
struct InstanceMoved {
    InstanceSnapshot before, after;
    double displacement = 0; ///< No point of it moved further than this.

    /// Whether it moved by more than its own size, so that the space between the two positions is untouched.
    bool isJump() const { return displacement > largest(after.bounds.size()); }
};

/// An instance's mesh finished uploading, or its vertices moved.
struct MeshChanged {
    InstanceSnapshot before, after;
    bool isNextPose = false; ///< The mesh was deforming already, so this is one more step of an animation.
};

/// One for each instance that uses the material.
struct MaterialChanged {
    WorldBox bounds{};
    float area = 0;
    vec3 albedoBefore{}, albedoAfter{};
    vec3 emissionBefore{}, emissionAfter{};
    bool onlyColours = false; ///< Its textures, alpha and sidedness are as they were, so rays stop where they did.
    uint32_t instance = 0;    ///< Its index.
};

/// Both are of the same kind. A light that was added has no intensity before, and one that was removed none after.
struct LightChanged {
    Light before, after;
    uint32_t light = 0; ///< Its index.
};

struct SunChanged {
    Sun before, after;
};

struct SkyChanged {
    Sky before, after;
    bool hasImage = false; ///< Without one, rotating the sky changes nothing.
};

struct SkyImageChanged {
    float fraction = 1; ///< Of its light that is new. A cube map comes with it, and an atmosphere's is estimated.
};

/// The reader fell so far behind that the log no longer holds what it missed. Anything may have changed.
struct ChangesLost {};

using Change = std::variant<ChangesLost, InstanceAdded, InstanceRemoved, InstanceMoved, MeshChanged, MaterialChanged,
                            LightChanged, SunChanged, SkyChanged, SkyImageChanged>;

/// |after - before| over the stronger of the two, in the strongest channel: 0 to 1.
float relativeChange(const vec3& before, const vec3& after);

/// Whether it now shines through other things than it did.
bool changesShadows(const Light& before, const Light& after);

/// The intensity that takes part in indirect light. It is capped, so that sums of it stay finite.
vec3 bouncedIntensity(const Light& light);

/// The boxes in which surfaces appeared, vanished or moved. A jump has two, and those that are not needed are empty.
std::array<WorldBox, 2> changedGeometry(const Change& change);

/// The same, without props.
std::array<WorldBox, 2> changedWalls(const Change& change);

/// Whether an emitter or a local light appeared, vanished, jumped, or changed the light that it bounces. One that
/// merely moves or deforms does not count.
bool switchesLight(const Change& change);

/// False for a change of a light, the sun or the sky.
bool changesInstances(const Change& change);

/// False for a local light that takes no part in indirect light, before or after.
bool affectsIndirectLight(const Change& change);

/// Turning a distant light by a radian counts as replacing its light so many times. With more, every history lags less
/// behind a moving sun, and has more noise.
constexpr float changePerRadian = 2;

/// How the sun, a directional light or the sky differs. All is 0 for a change of anything else.
struct DistantLightDelta {
    float relativeIntensity = 0; ///< As `relativeChange` measures it.
    float turnRadians = 0;
    float wideningRadians = 0; ///< Of the sun's disc.

    /// All three as the fraction of the light that is new. It may exceed 1.
    float fraction() const { return relativeIntensity + changePerRadian * turnRadians + wideningRadians; }
};

DistantLightDelta distantLightDelta(const Change& change);

} // namespace aglow::scene
