#version 460
// Traces a ray for each glossy texel that the denoiser asks for. It estimates the mean radiance over the lobe:
//
//     mean L = (next-event estimate + w_MIS L F D V cos / pdf) / (E1 mean F)
//
// The application multiplies that by E1 mean F. Weighting each direction by its own Fresnel term F matters at a grazing
// angle, where a non-metal reflects what lies low many times as strongly as what lies high.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 7

#include "denoise/lobes.glsl"
#include "denoise/sampling.glsl"
#include "reflections/screen_rays.glsl"

layout(constant_id = SPEC_NEXT_EVENT) const bool usesNextEvent = false; // For emitters, or the sky's image.

void main() {
    SampleRequest request = sampleRequestOf(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);
    if (!request.isWanted || !isInGrid(request.texel, texelCount())) {
        return;
    }
    Pixel pixel = pixelAt(pixelOfTexel(request.texel));
    if (!isGlossy(pixel)) {
        return;
    }
    Surface surface = beginRaysAt(pixel);
    Lobe lobe = lobeOf(surface.normal, toViewer(pixel), roughnessAt(pixel.coord));
    if (lobe.alpha < MAX_FILTERED_ALPHA) { // On a curve one pixel's lobe must stand for its whole texel's.
        lobe = filteredOverPixel(lobe, float(screen.step - 1) * bendPerPixel(pixel), 0.0);
    }
    bool samplesLights = usesNextEvent && lobe.alpha > MIN_NEXT_EVENT_ALPHA;
    float spread = pixelAngleOf(pixel) + CONE_SPREAD_PER_ALPHA * lobe.alpha;
    vec2 lobeAlbedo = lobeAlbedoOf(lobe);
    float f0 = clamp(metallicAt(pixel.coord), TYPICAL_F0, 1.0);
    float albedo = lobeAlbedo.x * mix(f0, 1.0, lobeAlbedo.y);

    uint random = hash(gridIndex(request.texel, texelCount()), screen.frame);
    Samples samples = NO_SAMPLES;
    [[dont_unroll]] for (uint i = 0u; i < screen.repeats; ++i) {
        vec2 u = samplePoint(request, i);
        vec4 nextEvent = samplesLights ? withMeanSchlick(nextEventOverLobe(surface, lobe, u.y, random)) : vec4(0.0);
        vec3 light = nextEvent.rgb * mix(f0, 1.0, nextEvent.a);
        vec3 direction = sampleLobe(lobe, u);
        float weight = lobeWeight(lobe, direction) * mix(f0, 1.0, schlickWeight(lobe, direction));
        Reflection reflection = Reflection(vec3(0.0), 0.0, false);
        if (weight > 0.0) {
            ReflectedRay ray =
                ReflectedRay(direction, samplesLights ? lobePdf(lobe, direction) : 0.0, pixel.footprint, spread);
            reflection = traceReflection(surface, ray, false, random);
        }
        addSample(samples, finiteOrBlack((light + weight * reflection.radiance) / albedo),
                  parallaxOf(pixel, reflection.distance), reflection.sawMover);
    }
    submitSamples(request, samples, NO_FORECAST);
}
