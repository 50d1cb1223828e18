// The scene's descriptor set, in the order of bindings.cpp.
#ifndef AGLOW_SCENE_BINDINGS_GLSL
#define AGLOW_SCENE_BINDINGS_GLSL

#include "scene/geometry/rows.glsl"

layout(constant_id = SPEC_SEE_THROUGH) const uint sceneSeeThroughKinds = MASKS_AND_TRANSPARENCY;
layout(constant_id = SPEC_LOCAL_LIGHTS) const uint sceneLocalLightKinds = PUNCTUAL_AND_AREA_LIGHTS;
const bool sceneHasInstances = (sceneGeometryKinds & HAS_INSTANCES) != 0u;
const bool sceneHasMasks = sceneSeeThroughKinds >= MASKS;
const bool sceneHasTransparency = sceneSeeThroughKinds >= MASKS_AND_TRANSPARENCY;
const bool sceneHasLocalLights = sceneLocalLightKinds >= PUNCTUAL_LIGHTS;
const bool sceneHasAreaLights = sceneLocalLightKinds >= PUNCTUAL_AND_AREA_LIGHTS;

// clang-format off
#define SCENE_BUFFER(n, member) layout(set = SCENE_SET, binding = n, std430) readonly buffer SceneBuffer##n { member; }

layout(set = SCENE_SET, binding = 0) uniform SceneUniforms { SceneConstants scene; };
READS_ROWS(SCENE_SET, 1, 17, sceneNodeRow)
READS_ROWS(SCENE_SET, 2, 18, sceneQuadRow)
READS_ROWS(SCENE_SET, 4, 19, sceneIndexRow)
READS_ROWS(SCENE_SET, 5, 20, sceneVertexRow)
// clang-format on
SCENE_BUFFER(3, InstanceRecord sceneInstances[]);
SCENE_BUFFER(6, MaterialRecord sceneMaterials[]);
SCENE_BUFFER(7, DistantLight sceneDistantLights[]);
SCENE_BUFFER(8, LocalLight sceneLocalLights[]);
SCENE_BUFFER(9, LightBvhNode sceneLightBvh[]);
SCENE_BUFFER(10, Emitter sceneEmitters[]);
SCENE_BUFFER(11, float sceneSkyCdf[]);
layout(set = SCENE_SET, binding = 12) uniform texture2DArray sceneAtlas;
layout(set = SCENE_SET, binding = 13) uniform texture2D sceneSkyImage;
layout(set = SCENE_SET, binding = 14) uniform sampler sceneSampler;
layout(set = SCENE_SET, binding = 15) uniform texture2DArray sceneDataAtlas; // The same bytes, read as linear.
layout(set = SCENE_SET, binding = 16) uniform texture2D sceneLobeAlbedos;
#ifdef RAY_QUERY
layout(set = SCENE_SET, binding = 21) uniform accelerationStructureEXT sceneStructure;
#endif

// A triangle's number is twice its quad's, plus 1 for the second of the two.
Triangle sceneTriangle(uint number) {
    uvec4 a = sceneQuadRow(2u * number);
    uvec4 b = sceneQuadRow(2u * number + 1u);
    uvec4 c = sceneQuadRow(2u * (number ^ 1u));
    bool isSecond = (number & 1u) != 0u;
    return Triangle(cornerIn(a), isSecond ? 2u * c.w + 1u : 2u * a.w, cornerIn(b), isSecond ? a.w : c.w, cornerIn(c),
                    b.w);
}

// From a Triangle's `indices` to the numbers of its three vertices.
uvec3 sceneCorners(uint indices) {
    uvec4 ofQuad = sceneIndexRow(indices >> 1);
    return (indices & 1u) != 0u ? ofQuad.zwx : ofQuad.xyz;
}

Vertex sceneVertex(uint number) {
    uvec4 row = sceneVertexRow(number);
    return Vertex(uintBitsToFloat(row.xy), row.z, row.w);
}

vec3 transformPoint(Affine m, vec3 p) {
    return vec4(p, 1.0) * mat3x4(m.x, m.y, m.z);
}

vec3 transformVector(Affine m, vec3 v) {
    return v * mat3(m.x.xyz, m.y.xyz, m.z.xyz);
}

// Takes the inverse of the transform that the points go through.
vec3 transformNormal(Affine inverse, vec3 n) {
    return mat3(inverse.x.xyz, inverse.y.xyz, inverse.z.xyz) * n;
}

#endif
