#version 460
// Draws a mark for each probe, as a sphere, or for each surfel, as a disc on its surface. Each thread rasterises one
// mark. It runs twice: as a depth pass that finds each pixel's nearest mark, and as a colour pass.
#include "gpu/pass.glsl"

#include "prt/relight/view.glsl"

THREADS(GROUP_SIZE, 1);
READS(5, ProbeRecord probes[]);
READS(6, Surfel surfels[]);
READS(7, SurfelChunk chunks[]);
READS(8, PatchState patchStates[]);

layout(constant_id = SPEC_PAINTS) const bool paints = false;

const float MAX_PIXELS = 48.0; // The largest radius of a mark on screen.

// This and probeAt return the mark's colour, and in alpha its distance, which is negative if it misses the pixel.
vec4 surfelAt(Pixel pixel, uint index, vec3 centre) {
    float toCentre = distance(pixel.offset, centre);
    bool covers =
        toCentre < view.radius && dot(shadingNormalOf(pixel), unpackSnorm4x8(surfels[index].normal).xyz) > 0.5;
    vec3 radiance = patchStates[chunks[index / GROUP_SIZE].firstSlot + index % GROUP_SIZE].radiance;
    return vec4(screen.exposure * radiance, covers && !isSky(pixel) ? toCentre : -1.0);
}

vec4 probeAt(Pixel pixel, uint slot, vec3 centre) {
    vec3 start = viewerOf(pixel);
    vec3 direction = rayOf(pixel.coord);
    float along = dot(centre - start, direction);
    vec3 lateral = (start + along * direction - centre) / view.radius;
    vec3 normal = lateral - sqrt(max(1.0 - dot(lateral, lateral), 0.0)) * direction;
    bool covers = dot(lateral, lateral) < 1.0 && (isSky(pixel) || along - view.radius < distance(pixel.offset, start));

    vec3 offset = abs(unpackSnorm4x8(probes[slot].offset).xyz);
    vec3 label = (offset == vec3(0.0) ? vec3(0.4) : offset / 0.45) * shading(normal);
    bool showsLight = view.view == VIEW_PROBES && aglowBakedProbes[slot].isLit != 0u;
    return vec4(showsLight ? screen.exposure * aglowBakedIrradiance(slot, normal) / PI : label, covers ? along : -1.0);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    bool isSurfel = view.view == VIEW_SURFELS;
    if (index >= view.count ||
        (isSurfel ? index % GROUP_SIZE >= chunks[index / GROUP_SIZE].count : probes[index].isLoaded == 0u)) {
        return;
    }
    vec3 centre = aglowGrid.bake.origin - screen.eye + (isSurfel ? surfels[index].position : probes[index].position);
    vec4 clip = view.pixelFromOffset * vec4(centre, 1.0);
    vec3 projected = clip.xyz / clip.w;
    if (clip.w <= 0.0 || projected.z <= 0.0 || projected.z >= 1.0 || any(greaterThan(abs(projected.xy), vec2(1e5)))) {
        return;
    }
    vec4 beside = screen.offsetFromPixel * vec4(projected + vec3(0.0, 1.0, 0.0), 1.0);
    float radius = 1.5 * view.radius / distance(beside.xyz / beside.w, centre) + 1.0;
    if (radius > MAX_PIXELS && !isSurfel) {
        return; // It would hide the view.
    }
    ivec2 minCoord = max(ivec2(projected.xy - min(radius, MAX_PIXELS)), 0);
    ivec2 maxCoord = min(ivec2(projected.xy + min(radius, MAX_PIXELS)), screen.size - 1);
    for (ivec2 coord = minCoord; coord.y <= maxCoord.y; ++coord.y) {
        for (coord.x = minCoord.x; coord.x <= maxCoord.x; ++coord.x) {
            vec4 mark = isSurfel ? surfelAt(pixelAt(coord), index, centre) : probeAt(pixelAt(coord), index, centre);
            if (!paints && mark.a >= 0.0) {
                atomicMin(nearest[pixelIndex(coord)], floatBitsToUint(mark.a));
            } else if (paints && nearest[pixelIndex(coord)] == floatBitsToUint(mark.a)) {
                imageStore(outputImage, inImage(coord), vec4(mark.rgb, 1.0));
            }
        }
    }
}
