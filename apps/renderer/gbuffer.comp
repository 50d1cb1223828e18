#version 460
// Fills the G-buffer and the motion vectors by tracing one camera ray for each pixel. An engine would rasterise them.
//
// The G-buffer holds the first opaque surface, with its colours dimmed by the transparent ones in front. layers.glsl
// shades those afterwards. For the path tracer it holds any one of them all, at random.
#include "gpu/pass.glsl"

#define RAYS_ARE_COHERENT true

#include "renderer/displacement.glsl"
#include "renderer/seen.glsl"
#include "scene/lights/sky.glsl"

WRITES(3, uvec4 rayOrigins[]); // Where the path tracer's rays start; see gbuffer.glsl.
WRITES_IMAGE(4, normals); // Alpha holds the depth value that the point had in the last frame, over its present one.
WRITES_IMAGE(5, depths);
// The diffuse colour, or what the output shows of the material. Alpha is the metalness, or for a transparent sky the
// transmittance of the layers in front.
WRITES_IMAGE(6, albedos);
WRITES_IMAGE(7, radiances); // The emission, if it is shown. Alpha counts the transparent layers in front.
WRITES_IMAGE(8, motions);
// If any material has a finish, which is a specular lobe, a normal map or transparency:
WRITES_IMAGE(9, mappedNormals); // Alpha holds the roughness.
WRITES_IMAGE(10, f0s);          // These two hold Reflectance's specular part, with its `lobeAlbedo` in their alphas.
WRITES_IMAGE(11, f90s);
// With reflecting layers, the nearest one's:
WRITES_IMAGE(12, layerDepths);
WRITES_IMAGE(13, layerNormals); // Alpha holds the roughness.

layout(constant_id = SPEC_REFERENCE) const bool isReference = false;
layout(constant_id = SPEC_FINISHES) const bool hasFinishes = false;
layout(constant_id = SPEC_REFLECTING_LAYERS) const bool hasReflectingLayers = false;

struct Visible {
    Hit hit;
    SeenSurface seen; // All zeros for the sky.
    vec3 weight;
    uint layers; // In front of it.
};

vec4 mappedNormalAndRoughness(Finish finish) {
    return vec4(finish.normal, finish.isSpecular ? finish.roughness : 1.0);
}

// An output that is not radiance shows the first surface that hides most of what is behind it.
bool fillsGBuffer(SeenSurface seen, inout float u, inout vec3 weight) {
    if (!showsRadiance()) {
        return dot(seen.transmittance, vec3(1.0 / 3.0)) < 0.5;
    }
    if (isReference) {
        return stopsAtRandom(seen, u, weight);
    }
    bool isOpaque = largest(seen.transmittance) < OPAQUE_TRANSMITTANCE;
    weight *= isOpaque ? vec3(1.0) : seen.transmittance;
    return isOpaque;
}

Visible findVisible(ViewRay ray) {
    vec3 origin = view.eye + ray.start;
    Visible visible;
    visible.hit.t = 0.0;
    visible.weight = vec3(1.0);
    visible.layers = 0u;
    float u = goldenPoint(view.frame, hash(pixelIndex(PIXEL), 2u));
    vec4 layerNormal = vec4(0.0);
    float layerDepth = 0.0;
    bool goesOn = true;
    [[dont_unroll]] while (goesOn) {
        visible.hit = traceLayer(origin, ray.direction, FAR_AWAY, hasFinishes ? CAMERA_RAY | CULLING_RAY : CAMERA_RAY,
                                 false, visible.hit.t);
        visible.seen.surface = Surface(vec3(0.0), ray.direction, vec3(0.0), vec3(0.0), vec3(0.0), 0u, false);
        visible.seen.finish = lambertFinish(visible.seen.surface);
        if (isHit(visible.hit) && hasFinishes) {
            visible.seen = seenSurfaceAt(origin, ray.direction, visible.hit, footprintAt(visible.hit.t));
        } else if (isHit(visible.hit)) {
            visible.seen.interaction = interactionAt(origin, ray.direction, visible.hit);
            visible.seen.surface = surfaceOf(visible.seen.interaction, ray.direction, footprintAt(visible.hit.t));
            visible.seen.finish = lambertFinish(visible.seen.surface);
        }
        goesOn = hasFinishes && isTransparent(visible.hit) && visible.layers < MAX_LAYERS &&
                 !fillsGBuffer(visible.seen, u, visible.weight);
        if (goesOn && visible.layers++ == 0u && visible.seen.finish.isSpecular) {
            layerNormal = mappedNormalAndRoughness(visible.seen.finish);
            layerDepth = depthAt(ray, visible.hit.t);
        }
    }
    if (hasReflectingLayers) {
        imageStore(layerDepths, PIXEL, vec4(layerDepth));
        imageStore(layerNormals, PIXEL, layerNormal);
    }
    return visible;
}

void storeMaterial(Visible visible) {
    Finish finish = visible.seen.finish;
    weigh(finish, visible.weight);
    Reflectance reflectance = finish.reflectance;
    vec3 albedo = view.aov == AOV_ALBEDO || view.aov >= AOV_CASCADES ? visible.seen.surface.albedo
                  : view.aov == AOV_ROUGHNESS                        ? vec3(isHit(visible.hit) ? finish.roughness : 0.0)
                  : view.aov == AOV_METALNESS                        ? vec3(finish.metallic)
                                                                     : reflectance.diffuse;
    // Any strong reflection counts as a metal's, so that it gets rays however rough it is.
    float metalness = max(finish.metallic, min(largest(reflectance.f0), 1.0));
    bool isTransparentSky = (view.flags & TRANSPARENT_SKY) != 0u && !isHit(visible.hit);
    float transmittance = 1.0 - dot(1.0 - visible.weight, vec3(1.0 / 3.0));
    imageStore(albedos, PIXEL, vec4(albedo, isTransparentSky ? transmittance : metalness));
    imageStore(radiances, PIXEL, vec4(showsEmission() ? finish.emission : vec3(0.0), visible.layers));
    if (hasFinishes) {
        imageStore(mappedNormals, PIXEL, mappedNormalAndRoughness(finish));
        imageStore(f0s, PIXEL, vec4(reflectance.f0, reflectance.lobeAlbedo.x));
        imageStore(f90s, PIXEL, vec4(reflectance.f90, reflectance.lobeAlbedo.y));
    }
}

void main() {
    if (!isInImage(PIXEL)) {
        return;
    }
    ViewRay ray = pixelRay(PIXEL);
    Visible visible = findVisible(ray);
    Surface surface = visible.seen.surface;
    vec4 lastPosition = isOrthographic() ? vec4(ray.start, 1.0) : vec4(ray.direction, 0.0);
    float depth = 0.0;
    // The instance's index plus 1, negated if it has moved. 0 is the sky.
    float instanceId = 0.0;
    if (isHit(visible.hit)) {
        depth = depthAt(ray, visible.hit.t);
        lastPosition = vec4(ray.start + ray.direction * visible.hit.t, 1.0);
        instanceId = float(surface.instance + 1u);
        if (sceneHasInstances && (sceneInstances[surface.instance].flags & MOVED) != 0u) {
            lastPosition.xyz += displacementToLastFrame(visible.hit.triangle, visible.seen.interaction);
            instanceId = -instanceId;
        }
    } else if ((view.flags & TRANSPARENT_SKY) == 0u) {
        visible.seen.finish.emission = seenSkyRadiance(ray.direction);
    }
    if (isReference) {
        rayOrigins[pixelIndex(PIXEL)] = uvec4(floatBitsToUint(surface.position), packDirection(surface.faceNormal));
    }
    vec3 lastPixel = lastPixelOf(lastPosition);
    bool hasLastDepth = depth > 0.0 && lastPixel.z > 0.0 && !isOrthographic();
    imageStore(normals, PIXEL, vec4(surface.normal, hasLastDepth ? NEAR_PLANE / lastPixel.z / depth : 1.0));
    imageStore(depths, PIXEL, vec4(depth));
    imageStore(motions, PIXEL, vec4(motionTo(lastPixel), depth, instanceId));
    storeMaterial(visible);
}
