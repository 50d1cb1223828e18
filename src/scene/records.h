// The scene as the GPU holds it. Positions are relative to the scene's origin.
#ifndef AGLOW_SCENE_RECORDS_H
#define AGLOW_SCENE_RECORDS_H

#include "bvh/records.h"

AGLOW_SHARED_BEGIN(scene)

#ifdef __cplusplus
using bvh::Quad, bvh::Triangle;
#endif

// Specialisation constants, which spare a simple scene the code for what it lacks.
const uint SPEC_GEOMETRY = 0; // These flags:
const uint HAS_INSTANCES = 1;
const uint READS_TEXELS = 2;     // A buffer of geometry has outgrown a storage buffer's reach.
const uint SPEC_SEE_THROUGH = 1; // 0 if every surface is opaque, or one of these:
const uint MASKS = 1;
const uint MASKS_AND_TRANSPARENCY = 2;
const uint SPEC_LOCAL_LIGHTS = 2; // 0 for none, or one of these:
const uint PUNCTUAL_LIGHTS = 1;
const uint PUNCTUAL_AND_AREA_LIGHTS = 2;

// Kinds of ray. On a triangle or an instance they are flags that hide it from that kind.
const uint CAMERA_RAY = 1;
const uint SHADOW_RAY = 2;
const uint INDIRECT_RAY = 4;
const uint ANY_RAY = 7;
const uint ALPHA_MASKED = 8;
const uint MOVED = 16;        // The instance has moved since the last frame.
const uint STATIC_RAY = 32;   // Added to a kind, it passes through dynamic instances.
const uint DEFORMS = 64;      // The instance's mesh deforms.
const uint MIRRORS = 128;     // The instance's transform reverses the winding.
const uint TRANSPARENT = 256; // Its material lets a part of the light through.
const uint MERGED = 512;      // The instance's triangles are in a chunk.
// Added to INDIRECT_RAY, it passes through props: the dynamic instances that are no walls (MoverKind).
const uint WALL_RAY = 1024;
const uint LAYER_RAY = 2048;   // Added to a kind, it stops at every transparent surface, however clear.
const uint CULLING_RAY = 4096; // Added to a kind, it passes through the back faces of materials that cull them.
const uint CHUNK = 8192;       // The record is no instance's, and places a chunk.

const uint NO_INSTANCE = 0xFFFFFFFFU;
const uint NO_LIGHT_INDEX = 0xFFFFFFFFU; // In place of the index of a light, an emitter or a node of a light BVH.

const uint WRAP_REPEAT = 0;
const uint WRAP_CLAMP = 1;
const uint WRAP_MIRROR = 2;
const uint NEAREST_FILTER = 16;
const uint USES_EXTRA_UVS = 32;
const uint WEIGHTED_BY_ALPHA = 64; // Its smaller levels leave out the colour of its holes.

// A mesh with emissive coordinates or tangents has an extra vertex for each of its own. That holds them as its `uv` and
// its `normal`, and in `color` whether the bitangent is mirrored.
struct Vertex {
    vec2 uv;
    uint normal; // Three signed 10-bit numbers; 0 for none.
    uint color;  // Eight bits each: the square roots of RGB, and alpha.
};

// The rows of an affine matrix.
struct Affine {
    vec4 x, y, z;
};

struct InstanceRecord {
    Affine worldFromMesh;
    Affine meshFromWorld;
    uint root; // Of its BLAS. If it is MERGED, the number of its chunk.
    uint material;
    uint flags;
    uint extraVertexStep; // From a vertex to its extra one, or 0. For a CHUNK, the number of its opaque quads.
};

struct TextureRecord {
    vec3 uRow;
    uint sampling; // Two bits of wrap mode for u, two for v, and the flags above.
    vec3 vRow;
    uint blocks;  // If the tile holds each texel as a block: how many across, and from bit 16 on how many down. Else 0.
    vec3 corner;  // Of its tile: uv and layer.
    float texels; // Along the tile's side; 0 for no texture.
};

// The flags of a material.
const uint DOUBLE_SIDED = 1;
const uint BLENDS_ALPHA = 2;
const uint UNLIT = 4;
const uint CULLS_BACK_FACES = 8;

struct MaterialRecord {
    vec3 albedo;
    float alphaThreshold; // Cutoff over the material's own alpha.
    vec3 emission;
    uint flags;
    TextureRecord albedoTexture;
    TextureRecord emissiveTexture;

    // A diffuse bounce reads the rest only of a transparent material.
    float alpha;
    float transmission;
    float metallic;
    float roughness;
    vec3 dielectricF0;
    float specular;
    vec3 unused;
    float normalScale;
    TextureRecord metallicTexture, roughnessTexture, transmissionTexture, normalTexture;
    TextureRecord specularTexture, specularColorTexture;
};

const uint LOBE_TABLE_SIZE = 32; // Texels a side.

// A sun or a directional light.
struct DistantLight {
    vec3 toLight;
    float versine; // 1 - cos of its angular radius.
    vec3 irradiance;
    float bounce;
    uvec3 unused;
    uint castsShadow;
};

// The shapes of local lights. A spot light is a point with a cone.
const uint POINT_SHAPE = 0;
const uint RECTANGLE_SHAPE = 1;
const uint DISC_SHAPE = 2;
const uint TUBE_SHAPE = 3;

const float CASTS_NO_SHADOW = 1e30F; // As a fixture's radius.

// A light that has a position. Its index is that of its handle, so it never changes. A free index holds a black light.
struct LocalLight {
    vec3 position;
    float inverseRange;
    vec3 intensity;
    float bounce;
    // A point's is scaled so that its cone's factor is dot(axis, direction) + coneOffset. For an area light it is the
    // unit normal, or a tube's axis.
    vec3 axis;
    float coneOffset;
    vec3 widthAxis; // Of unit length, and perpendicular to `axis`.
    uint shape;
    float radius; // For a rectangle, half of its width.
    float halfLength;
    float fixtureRadius;
    uint revision; // Differs from one frame to the next if anything above does.
};

// A node of a light BVH bounds the positions of some lights by a sphere, and their normals by a cone. Siblings lie side
// by side, from an even index on. A tree is named by its topmost pair.
struct LightBvhNode {
    vec3 centre;
    float radius;
    float intensity;        // The sum of their luminous intensities.
    float bouncedIntensity; // The same, with each multiplied by its `bounce`.
    float range;            // From the centre.
    uint index;             // Of the first child. With LIGHT_BVH_LEAF, of the leaf's light or emitter.
    // Four signed 16-bit fractions: the cone's axis, and the cosine of the angle from a normal within which light
    // leaves.
    uvec2 axisAndCosEmission;
    float cosCone; // Of the cone's half angle.
    uint parent;   // NO_LIGHT_INDEX at the top.
};

const uint LIGHT_BVH_LEAF = 0x80000000U;

// An emissive triangle. An instance has two places for each quad of its mesh, in order.
struct Emitter {
    vec3 a;
    uint indices; // As in its Triangle.
    vec3 b;
    uint instance;
    vec3 c;
    uint leaf; // Its node in the light BVH.
};

// Up to so many local lights that shine are listed, so that each can get shadow rays of its own.
const uint FEW_LIGHTS = 8;

struct SceneConstants {
    vec3 skyRadiance;
    float skyTurns;
    vec3 staticAnchor; // Of the chunk that rays enter without the TLAS.
    float anchorError; // The rounding error that the chunks' anchors add to a position.
    uint staticRoot;   // That chunk's, or bvh::NO_CHILD if there is none.
    uint tlasRoot;
    uint distantLightCount; // The first is the sun, even if it is dark.
    uint localLightCount;   // Of those that shine.
    uint localLightRoot;    // In the light BVH. NO_LIGHT_INDEX if there is no such light.
    uint emitterRoot;
    uint skyColumns; // Of the cells that the sky is sampled by; 0 if it is uniform or an atmosphere.
    uint skyRows;
    float atlasTexels;
    uint staticOpaqueCount; // With ray queries: that chunk's opaque quads.
    // Where the emitters hold a copy of each listed instance's first one, by rising instance, and how many those are.
    uint firstEmitterCopy;
    uint emitterCopyCount;
    vec2 skySunward; // Under an atmosphere, the unit vector in XZ toward its sun.
    uint skyIsAtmosphere;
    uint unused;
    uvec4 fewLights[FEW_LIGHTS / 4]; // The indices of the local lights that shine, if they are few.
};

const uint STATIC_BLAS_INDEX = 0xFFFFFF; // With ray queries, in place of an instance's.
const uint QUADS_PER_GEOMETRY = 16384;   // With ray queries: as many as 16-bit indices reach.
const uint WALL_RAY_MASK = 64;           // With ray queries, the bit of an instance's mask that WALL_RAY tests.

struct DeformConstants {
    vec3 min;
    uint firstQuad;
    vec3 max;
    uint quadCount;
    uvec2 positions; // The first word, and the stride.
    uvec2 normals;   // A stride of 0 for none.
    uint firstVertex;
    uint vertexCount;
};

struct RefitConstants {
    uint first; // In the list of nodes.
    uint count;
};

struct ChunkFlagsConstants {
    uint firstQuad;
    uint quadCount;
    uint chunk;
};

struct TileConstants {
    uvec2 sourceSize; // 0 to halve the level before.
    uint size;
    uint first; // Of this level's texels.
    uint isData;
    uint hasCoverage;
    uint isSrgbInUnorm;
};

// A cell of the sky that is no brighter than the mean is sampled as if it had this fraction of its luminance.
const float MIN_SKY_WEIGHT = 0.01F;

// What is kept of an application's cube map.
const uint CUBE_COLUMNS = 128; // Of cells. There are half as many rows.
const uint CUBE_CELL_TEXELS = 2;

AGLOW_SHARED_END

#endif
