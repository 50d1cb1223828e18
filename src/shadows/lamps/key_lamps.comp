#version 460
// Traces a ray from each texel to each of its tile's key lamps. Their light is known without noise, so the denoiser
// takes it as it is.
#include "gpu/pass.glsl"

#include "shadows/lamps/lamp_light.glsl"
#include "shadows/lamps/tiles.glsl"
#include "shadows/lamps/visibility.glsl"

READS(3, LampTile tiles[]);
WRITES(4, uint keyRecords[]);
WRITES(5, uvec2 knownVisible[]);
WRITES(6, uvec2 knownBlocked[]);

void main() {
    if (!isInGrid(THREAD_COORD, texelCount())) {
        return;
    }
    uint tile = tileIndexOf(THREAD_COORD);
    Pixel pixel = pixelAt(pixelOfTexel(THREAD_COORD));
    LampLight sum = NO_LAMP_LIGHT;
    uint visibleKeys = 0u;
    if (!isSky(pixel) && tiles[tile].keyCount != 0u) {
        Surface surface = surfaceOf(pixel);
        [[dont_unroll]] for (uint key = 0u; key < tiles[tile].keyCount; ++key) {
            LocalLight lamp = sceneLocalLights[tiles[tile].lamps[key].light];
            vec3 unshadowed = unshadowedIrradiance(lamp, surface);
            vec3 visibility =
                unshadowed != vec3(0.0) ? traceVisibility(lamp, surface, 2u + key, 1u).fraction : vec3(0.0);
            addLamp(sum, unshadowed, visibility);
            visibleKeys |= uint(visibility != vec3(0.0)) << key;
            visibleKeys |=
                sceneHasTransparency && visibility != vec3(0.0) && visibility != vec3(1.0) ? KEY_IS_TINTED : 0u;
        }
    }
    uint index = gridIndex(THREAD_COORD, texelCount());
    keyRecords[index] = keyRecord(tiles[tile].label, visibleKeys);
    knownVisible[index] = packKnownLight(finiteOrBlack(sum.visible), tiles[tile].label);
    if (wantsRatio) {
        knownBlocked[index] = packKnownLight(finiteOrBlack(sum.blocked), tiles[tile].label);
    }
}
