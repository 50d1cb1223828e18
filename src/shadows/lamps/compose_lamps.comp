#version 460
// Writes the light of many lamps for each pixel: that of its tile's key lamps and of the directional lights, computed
// here, plus the denoised light of all others.
//
// A pixel takes a key lamp's visibility from the texels around it, if they lie on its surface and agree. Otherwise it
// traces a ray of its own. So a hard shadow's edge is exact, and costs rays only along that edge.
//
// The highlights of a glossy pixel come from a denoiser of their own. A rough one has those of its key lamps, and takes
// the others' light as if it came from all around.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 6
#define DENOISE_KNOWN_BINDING 7
#define DENOISE_SECOND_BINDING 8
#define DENOISE_SPECULAR_BINDING 10
#define GLOSS_BINDING 11

#include "denoise/upsample.glsl"
#include "scene/materials/finish.glsl"
#include "shadows/lamps/lamp_highlight.glsl"
#include "shadows/lamps/lamp_light.glsl"
#include "shadows/lamps/tiles.glsl"

WRITES_IMAGE(3, target);
READS(4, LampTile tiles[]);
READS(5, uint keyRecords[]);
WRITES_IMAGE(14, highlights);

// A bit for each key lamp about which some of `side` x `side` texels, from `first` on, differ from `own`.
uint disputedKeys(uint own, ivec2 first, int side) {
    uint differences = own & KEY_IS_TINTED;
    for (int i = 0; i < side * side; ++i) {
        ivec2 texel = clamp(first + ivec2(i % side, i / side), ivec2(0), texelCount() - 1);
        differences |= own ^ keyRecords[gridIndex(texel, texelCount())];
    }
    return differences >> MAX_KEY_LAMPS != 0u ? ~0u : differences;
}

// Starts a pixel's highlight with that of the lamps that are no key lamps, whose irradiance is `rest`. Returns the
// weight that is left for the key lamps' own.
float beginHighlight(Pixel pixel, vec3 normal, Lobe lobe, vec3 rest, out vec4 highlight) {
    float sampled = tracedFractionAt(pixel.coord);
    vec3 light = vec3(0.0);
    if (sampled > 0.0) {
        Upsampled glossy = upsample(pixel, normal, SPECULAR_DENOISER);
        sampled = glossy.isFound ? sampled : 0.0;
        light = sampled * glossy.light;
    }
    vec2 albedo = lobeAlbedoOf(lobe);
    light += (1.0 - sampled) * albedo.x * rest / PI;
    highlight = vec4(light, luminance(light) * albedo.y);
    return 1.0 - sampled;
}

LampLight lampLightAt(Pixel pixel, inout vec4 highlight) {
    // The geometric normal takes several reads of the depth, so it is left until a ray needs it.
    vec3 normal = shadingNormalOf(pixel);
    Surface surface = whiteSurface(screen.eye + pixel.offset, normal, normal);
    ivec2 texel = pixel.coord / screen.step;
    uint tile = tileIndexOf(texel);
    LampLight sum = NO_LAMP_LIGHT;
    Upsampled rest = upsample(pixel, normal, FIRST_DENOISER);
    if (rest.isFound) {
        sum = LampLight(rest.light, wantsRatio ? upsample(pixel, normal, SECOND_DENOISER).light : vec3(0.0));
    }

    Lobe lobe = wantsHighlights ? filteredLobeOf(pixel, normal) : Lobe(vec3(0.0), vec3(0.0), 1.0);
    float ofKeys = wantsHighlights ? beginHighlight(pixel, normal, lobe, sum.visible, highlight) : 0.0;

    uint keys = keyRecords[gridIndex(texel, texelCount())];
    uint keyCount = rest.isFound ? tiles[tile].keyCount : 1u;
    uint disputed = rest.isInterior && keyCount != 0u ? disputedKeys(keys, firstTexelAround(pixel), 2) : ~0u;
    [[dont_unroll]] for (uint i = 0u; i < keyCount + scene.distantLightCount - 1u; ++i) {
        PickedLight picked = PickedLight(tiles[tile].lamps[min(i, MAX_KEY_LAMPS)].light, 1.0);
        if (!rest.isFound) { // A sliver that no texel comes near picks one of all lamps.
            uint random = hash(uint(pixel.coord.x), uint(pixel.coord.y), screen.frame);
            picked = pickLight(scene.localLightRoot, FOR_DIRECT_LIGHT, surface, squareSample(1u, 0u, 1u).x, random);
        }
        LocalLight lamp = loadLamp(i < keyCount, i < keyCount ? picked.index : i - keyCount);
        lamp.intensity *= i >= keyCount ? 1.0 : picked.probability > 0.0 ? 1.0 / picked.probability : 0.0;
        vec3 unshadowed = unshadowedIrradiance(lamp, surface);
        if (unshadowed != vec3(0.0)) {
            // In a penumbra four texels often agree by chance.
            bool isDisputed =
                i >= keyCount || (disputed >> i & 1u) != 0u ||
                (castsSoftShadow(lamp) && (disputedKeys(keys, firstTexelAround(pixel) - 1, 4) >> i & 1u) != 0u);
            vec3 visibility =
                isDisputed ? traceVisibility(lamp, surfaceOf(pixel), 8u + i, 1u).fraction : vec3(keys >> i & 1u);
            addLamp(sum, unshadowed, visibility);
            float weight = i < keyCount ? ofKeys : 1.0;
            if (wantsHighlights && weight > 0.0 && visibility != vec3(0.0)) {
                highlight += weight * tinted(unshadowedHighlight(lamp, surface, lobe, i).light, visibility);
            }
        }
    }
    return sum;
}

void main() {
    if (isOnScreen(THREAD_COORD)) {
        Pixel pixel = pixelAt(THREAD_COORD);
        vec4 highlight = vec4(0.0);
        imageStore(target, inImage(THREAD_COORD),
                   outputOf(isSky(pixel) ? NO_LAMP_LIGHT : lampLightAt(pixel, highlight)));
        if (wantsHighlights) {
            imageStore(highlights, inImage(THREAD_COORD), highlightOutputOf(highlight));
        }
    }
}
