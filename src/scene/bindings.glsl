// The scene's descriptor set, in the order of bindings.cpp.
#ifndef AGLOW_SCENE_BINDINGS_GLSL
#define AGLOW_SCENE_BINDINGS_GLSL

#include "scene/records.h"

layout(constant_id = SPEC_HAS_INSTANCES) const bool sceneHasInstances = true;
layout(constant_id = SPEC_SEE_THROUGH) const uint sceneSeeThroughKinds = MASKS_AND_TRANSPARENCY;
layout(constant_id = SPEC_LOCAL_LIGHTS) const uint sceneLocalLightKinds = PUNCTUAL_AND_AREA_LIGHTS;
const bool sceneHasMasks = sceneSeeThroughKinds >= MASKS;
const bool sceneHasTransparency = sceneSeeThroughKinds >= MASKS_AND_TRANSPARENCY;
const bool sceneHasLocalLights = sceneLocalLightKinds >= PUNCTUAL_LIGHTS;
const bool sceneHasAreaLights = sceneLocalLightKinds >= PUNCTUAL_AND_AREA_LIGHTS;

// clang-format off
#define SCENE_BUFFER(n, member) layout(set = SCENE_SET, binding = n, std430) readonly buffer SceneBuffer##n { member; }

layout(set = SCENE_SET, binding = 0) uniform SceneUniforms { SceneConstants scene; };
// clang-format on
SCENE_BUFFER(1, vec4 sceneNodeRows[]); // BvhNodes, as rows, so that a ray can pick its near and far planes by address.
SCENE_BUFFER(2, Triangle sceneTriangles[]);
SCENE_BUFFER(3, InstanceRecord sceneInstances[]);
SCENE_BUFFER(4, uint sceneIndices[]);
SCENE_BUFFER(5, Vertex sceneVertices[]);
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
layout(set = SCENE_SET, binding = 17) uniform accelerationStructureEXT sceneStructure;
#endif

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
