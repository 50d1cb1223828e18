#version 460
// Bilateral upsampling: interpolates those of the four samples around a pixel that lie on its surface. If none does,
// the pixel looks up the probes itself.
#include "gpu/pass.glsl"

#include "resolve/occlusion.glsl"
#include "resolve/output.glsl"
#include "resolve/probe_light.glsl"
#include "sampling/color.glsl"

READS(6, ScreenSample samples[]);

layout(constant_id = SPEC_MARKS_FALLBACKS) const bool marksFallbacks = false;

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    if (isSky(pixel)) {
        writeSky();
        return;
    }
    vec3 normal = shadingNormalOf(pixel);
    ivec2 first = (THREAD_COORD - 1) >> 1;
    ivec2 before = pixelOfSample(first);
    vec2 along = vec2(THREAD_COORD - before) / vec2(max(pixelOfSample(first + 1) - before, 1));
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 step = ivec2(i & 1, i >> 1);
        ScreenSample screenSample = samples[sampleIndex(first + step)];
        vec2 bilinear = mix(1.0 - along, along, vec2(step));
        sum += bilinear.x * bilinear.y *
               bilateralWeight(pixel.offset, normal, UPSAMPLE_PLANE_TOLERANCE * pixel.footprint, screenSample) *
               vec4(screenSample.light, 1.0);
    }
    bool fallsBack = sum.a < MIN_UPSAMPLE_WEIGHT;
    vec3 light = ambientOcclusion(pixel, normal) * (fallsBack ? probeLight(pixel, normal) : sum.rgb / sum.a);
    writeIrradiance(pixel, normal,
                    marksFallbacks ? luminance(light) * (fallsBack ? vec3(5.0, 0.0, 0.0) : vec3(1.0)) : light);
}
