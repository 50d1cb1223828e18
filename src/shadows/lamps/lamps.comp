#version 460
// The light of a scene's lamps, while they are so few that each gets rays of its own in every pixel.
#include "gpu/pass.glsl"

#define GLOSS_BINDING 5

#include "sampling/packed_light.glsl"
#include "shadows/lamps/lamp_highlight.glsl"
#include "shadows/lamps/lamp_light.glsl"

WRITES_IMAGE(3, target);
// For share_lamp_rays.comp: half floats of the ratio and of the penumbra's radius in pixels, and the unshadowed light.
WRITES(4, uvec4 lampSamples[]);
WRITES_IMAGE(8, highlights);

layout(constant_id = SPEC_SHARES_RAYS) const bool sharesRays = false;

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    LampLight sum = NO_LAMP_LIGHT;
    vec4 highlight = vec4(0.0);
    float penumbra = 0.0;
    if (!isSky(pixel)) {
        penumbra = FAR_AWAY;
        Surface surface = surfaceOf(pixel);
        Lobe lobe = wantsHighlights ? filteredLobeOf(pixel, surface.normal) : Lobe(vec3(0.0), vec3(0.0), 1.0);
        uint localCount = hasLocalLights() ? scene.localLightCount : 0u;
        [[dont_unroll]] for (uint i = 0u; i < localCount + scene.distantLightCount - 1u; ++i) {
            LocalLight lamp = loadLamp(i < localCount, i < localCount ? fewLightsIndex(i) : i - localCount);
            vec3 unshadowed = unshadowedIrradiance(lamp, surface);
            if (unshadowed != vec3(0.0)) {
                Visibility visibility = traceVisibility(lamp, surface, 2u + i, max(taps / max(localCount, 1u), 1u));
                addLamp(sum, unshadowed, visibility.fraction);
                penumbra = min(penumbra, visibility.penumbra);
                highlight +=
                    wantsHighlights ? shadowedHighlight(lamp, surface, lobe, visibility.fraction, i) : vec4(0.0);
            }
        }
        penumbra = penumbraInPixels(penumbra, pixel, surface);
    }
    if (wantsHighlights) {
        imageStore(highlights, inImage(THREAD_COORD), highlightOutputOf(highlight));
    }
    if (!sharesRays) {
        imageStore(target, inImage(THREAD_COORD), outputOf(sum));
        return;
    }
    vec3 unshadowed = finiteOrBlack(sum.visible + sum.blocked);
    vec3 ratio = ratioOf(sum);
    lampSamples[pixelIndex(THREAD_COORD)] =
        uvec4(packHalf2x16(ratio.rg), packHalf2x16(vec2(ratio.b, unshadowed != vec3(0.0) ? penumbra : 0.0)),
              packLight(WeightedLight(unshadowed, 1.0)));
}
