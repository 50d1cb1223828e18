#version 460
// Estimates the highlights of all local lamps for each glossy texel, with one shadow ray. A lamp far off may light a
// surface little and still be mirrored in it, so the candidates come from the light BVH by their place in the lobe. The
// ray goes to one of them, in proportion to its highlight.
#include "gpu/pass.glsl"

#define GLOSS_BINDING 2
#define DENOISE_BINDING 5

#include "denoise/lobes.glsl"
#include "denoise/sampling.glsl"
#include "scene/lights/highlights.glsl"
#include "shadows/records.h"
#include "shadows/surface.glsl"
#include "view/gloss.glsl"

THREADS(8, 8);

void main() {
    SampleRequest request = sampleRequestOf(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);
    if (!request.isWanted || !isInGrid(request.texel, texelCount())) {
        return;
    }
    Pixel pixel = pixelAt(pixelOfTexel(request.texel));
    if (!isGlossy(pixel)) {
        return;
    }
    Surface surface = surfaceOf(pixel);
    float step = float(screen.step);
    Lobe lobe =
        filteredOverPixel(lobeOf(pixel, surface.normal), step * bendPerPixel(pixel), step * pixelAngleOf(pixel));
    uint random = hash(gridIndex(request.texel, texelCount()), screen.frame, 3u);

    Samples samples = NO_SAMPLES;
    [[dont_unroll]] for (uint repeat = 0u; repeat < screen.repeats; ++repeat) {
        vec2 u = samplePoint(request, repeat);
        Highlight sum = NO_HIGHLIGHT;
        [[dont_unroll]] for (uint i = 0u; i < HIGHLIGHT_CANDIDATES; ++i) {
            float stratified = min((float(i) + u.x) / float(HIGHLIGHT_CANDIDATES), ONE_MINUS_EPSILON);
            PickedLight picked = pickPreferredLight(scene.localLightRoot, preferenceFor(lobe), FOR_DIRECT_LIGHT,
                                                    surface, stratified, random);
            picked.probability *= float(HIGHLIGHT_CANDIDATES);
            addHighlight(sum, pickedHighlight(picked, surface, lobe, nextRandom3(random)), u.y);
        }
        Shadow shadow = traceShadowRay(sum.ray, surface, SHADOW_RAY);
        vec3 light = sum.ray.irradiance * (luminance(sum.light.rgb) / max(luminance(sum.ray.irradiance), 1e-37));
        addSample(samples, finiteOrBlack(light * shadow.transmittance), parallaxOf(pixel, sum.ray.distance),
                  isMover(shadow.blocker));
    }
    submitSamples(request, samples, NO_FORECAST);
}
