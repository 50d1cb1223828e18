// Small scenes whose light is known.
#pragma once

#include "support/color.h"

#include "assets/shapes.h"
#include "renderer/points.h"

#include <glm/gtc/matrix_transform.hpp>

namespace aglow::tests {

using assets::Model;
using assets::ModelMesh;
using renderer::Point;

ModelMesh box(const vec3& min, const vec3& max);                  ///< Facing outward.
ModelMesh room(const vec3& min, const vec3& max);                 ///< Facing inward.
ModelMesh quad(const vec3& corner, const vec3& u, const vec3& v); ///< Facing along cross(u, v).

constexpr vec3 roomSize(4, 3, 5);

/// A closed room from the origin to `roomSize`, whose walls emit `warm`. Its light is `furnaceIrradiance(albedo)`.
Model coloredFurnace(const dmat4& worldFromRoom = dmat4(1), const vec3& albedo = wallAlbedo);

/// The same room in grey, emitting 1, as the stored bakes hold it. Prefer `coloredFurnace` for a test of light.
Model furnace(float albedo, const dmat4& worldFromRoom = dmat4(1));

/// An 8 x 8 floor around the origin beside a glowing wall, so that its light depends on both position and normal.
Model floorAndWall();
constexpr double floorHalfWidth = 4;

/// A square floor around the origin.
Model floorOnly(float halfWidth, const Material& material = {.albedo = rgb(wallAlbedo)});

/// A lamp of intensity 10 `warm` in the middle of a sphere of radius 2. Its indirect light is `sphereIrradiance()`.
Model lampInSphere(bool facingInward);

/// The texture in one of a material's other slots. It throws if there is none.
const assets::ModelTexture& finishMapOf(const Model& model, size_t material, TextureUse Material::*slot);

/// Nine points on each wall of a room that starts at the origin, the outer ones `inset` from its edges.
std::vector<Point> wallPoints(const vec3& size, float inset, const dmat4& worldFromRoom = dmat4(1));

} // namespace aglow::tests
