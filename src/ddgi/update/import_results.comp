#version 460
// Replaces trace.comp and shade.comp when the application has traced the rays. Its results hold emission and direct
// light, and this adds the light that the hits get from the probes.
#include "gpu/pass.glsl"

#include "aglow/shaders/probe_rays.glsl"
#include "ddgi/probe_grid.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, AglowRay exportedRays[]);
READS(2, AglowRayResult importedResults[]);
WRITES(3, RayResult results[]);
WRITES(4, uint normals[]);
WRITES(5, uint unlitAlbedos[]); // For close_bounces.comp.

void main() {
    uint ray = gl_GlobalInvocationID.x;
    AglowRayResult imported = importedResults[ray];
    if (floatBitsToUint(imported.distance) >=
        floatBitsToUint(AGLOW_MISS)) { // As bits, NaN and negative are larger too.
        results[ray] = RayResult(finiteOrBlack(imported.radiance), SKY_DISTANCE);
        return;
    }
    vec3 direction = exportedRays[ray].direction;
    float cosine = dot(imported.normal, direction);
    vec3 normal = abs(cosine) > 0.0 ? -sign(cosine) * normalize(imported.normal) : -direction;
    if (sampling == GUIDED || sampling == RESTIR) {
        normals[ray] = packDirection(normal);
    }
    vec3 toHit = direction * imported.distance;
    vec4 indirect = aglowLookUp(
        aglowQuery(exportedRays[ray].origin + toHit, normal, -toHit, imported.distance > frame.farHitDistance));
    vec3 radiance = finiteOrBlack(imported.radiance + clamp(imported.albedo, 0.0, 1.0) / PI * indirect.rgb);
    unlitAlbedos[ray] = packUnorm4x8(vec4(imported.albedo, 0.0));
    results[ray] = RayResult(radiance, indirect.a > 0.0 ? imported.distance : -imported.distance);
}
