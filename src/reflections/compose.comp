#version 460
// Writes the radiance of all pixels but the mirrors: the denoised rays where a surface is glossy, and the diffuse light
// where it is rough. So does a glossy sliver that no texel comes near. It lists the mirrors for mirrors.comp.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 6

#include "denoise/lobes.glsl"
#include "denoise/upsample.glsl"
#include "reflections/pixels.glsl"

WRITES_IMAGE(7, outputs);
WRITES(8, MirrorLaunch launch; uint mirrorSquares[]);

shared bool hasMirror;

// The mean radiance over a cosine lobe. The probes can turn that lobe toward the reflection, and the screen cannot.
vec3 roughRadianceOf(Pixel pixel) {
    if (hasIrradiance) {
        return screenIrradianceAt(pixel.coord) / PI;
    }
    vec3 normal = shadingNormalOf(pixel);
    Lobe lobe = lobeOf(pixel, normal);
    AglowQuery query = aglowQuery(screen.eye + pixel.offset, normal, viewerOf(pixel) - pixel.offset, false);
    query.facing = normalize(mix(mirrorDirection(lobe), lobe.normal, sqrt(lobe.alpha)));
    return aglowIntensity() * aglowLookUp(query).rgb / PI;
}

// Alpha is the parallax.
vec4 reflectionOf(Pixel pixel) {
    vec4 sum = vec4(0.0);
    float traced = tracedFractionAt(pixel.coord);
    if (traced > 0.0) {
        Upsampled glossy = upsample(pixel, shadingNormalOf(pixel), FIRST_DENOISER);
        traced = glossy.isFound ? traced : 0.0;
        sum.rgb = traced * glossy.light;
        if (roughnessAt(pixel.coord) < MAX_IMAGE_ROUGHNESS) {
            sum.a = traced * curvedParallax(pixel, glossy.hitDistance, bendPerPixel(pixel));
        }
    }
    if (traced < 1.0) {
        sum.rgb += (1.0 - traced) * roughRadianceOf(pixel);
    }
    return sum;
}

void main() {
    hasMirror = false;
    barrier();
    if (isOnScreen(THREAD_COORD)) {
        Pixel pixel = pixelAt(THREAD_COORD);
        if (isSky(pixel)) {
            imageStore(outputs, inImage(pixel.coord), vec4(0.0));
        } else if (isMirror(pixel, 1.0)) {
            hasMirror = true;
        } else {
            imageStore(outputs, inImage(pixel.coord), reflectionOf(pixel) * vec4(vec3(screen.exposure), 1.0));
        }
    }
    barrier();
    if (hasMirror && gl_LocalInvocationIndex == 0u) {
        uint index = atomicAdd(launch.count, 1u);
        mirrorSquares[index] = gl_WorkGroupID.y << 16 | gl_WorkGroupID.x;
        atomicMax(launch.groups.x, min(index + 1u, MAX_GROUPS));
        atomicMax(launch.groups.y, index / MAX_GROUPS + 1u);
    }
}
