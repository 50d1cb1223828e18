#version 460
// The path tracer's indirect specular light: one path for each pixel, which leaves it through its specular lobe.
//
// That path keeps the whole BRDF until it bounces diffusely, and pathIrradiance takes over from there. Emitters and the
// sky are found both by next-event estimation and by the lobe's ray, and MIS weighs the two. lights/highlights.glsl
// does the same for the sun and for area lights.
#include "gpu/pass.glsl"

#include "renderer/gbuffer.glsl"
#include "renderer/paths.glsl"
#include "renderer/seen.glsl"
#include "renderer/speculars.glsl"
#include "scene/lights/direct_radiance.glsl"

// Where a specular ray stops, if anywhere. `weight` is multiplied by what that choice stands for.
Hit traceToSeenSurface(vec3 origin, vec3 direction, float u, out SeenSurface seen, inout vec3 weight) {
    Hit hit = Hit(0.0, NO_TRIANGLE, NO_INSTANCE);
    bool goesOn = true;
    [[dont_unroll]] for (uint layer = 0u; goesOn; ++layer) {
        hit = traceLayer(origin, direction, FAR_AWAY, INDIRECT_RAY, false, hit.t);
        if (isHit(hit)) {
            seen = seenSurfaceAt(origin, direction, hit, 0.0);
        }
        goesOn = isTransparent(hit) && layer < MAX_LAYERS && !stopsAtRandom(seen, u, weight);
    }
    return hit;
}

// `u` picks the first direction, so that the caller can stratify it over frames.
vec3 specularPathRadiance(Surface surface, Lobe lobe, Reflectance reflectance, vec2 u, inout uint random) {
    vec3 radiance = vec3(0.0);
    vec3 throughput = vec3(1.0);
    vec3 diffuseWeight = vec3(0.0); // Of the irradiance at the surface where the path turns diffuse.
    for (uint bounce = 0u; bounce < MAX_SPECULAR_BOUNCES; ++bounce) {
        radiance += throughput *
                    reflectedHighlight(reflectance,
                                       withMeanSchlick(nextEventOverLobe(surface, lobe, nextRandom(random), random)));

        vec3 direction = sampleLobe(lobe, bounce == 0u ? u : nextRandom2(random));
        float pdf = lobePdf(lobe, direction);
        throughput *= lobeWeight(lobe, direction) * fresnel(reflectance, schlickWeight(lobe, direction));
        if (throughput == vec3(0.0)) {
            break;
        }
        SeenSurface seen;
        Hit hit = traceToSeenSurface(surface.position, direction, nextRandom(random), seen, throughput);
        if (!isHit(hit)) {
            radiance += throughput * misWeightedSky(direction, pdf);
            break;
        }
        vec3 unlit = max(seen.finish.emission - seen.emitted, 0.0);
        radiance += throughput * (unlit + misWeightedEmission(surface, direction, hit, seen.emitted, pdf));

        surface = seen.surface;
        surface.normal = seen.finish.normal;
        reflectance = seen.finish.reflectance;
        lobe = lobeOf(surface.normal, -direction, seen.finish.roughness);
        DirectRadiance direct = sampleDirectRadiance(surface, lobe, reflectance, ONE_SAMPLE, random);
        radiance += throughput * (direct.diffuse + direct.specular);

        // Go on by one of the two parts, in proportion to its albedo.
        float diffuse = largest(reflectance.diffuse);
        float specular = largest(specularAlbedo(reflectance));
        if (diffuse + specular == 0.0) {
            break;
        }
        if (nextRandom(random) * (diffuse + specular) < diffuse) {
            diffuseWeight = throughput * reflectance.diffuse / PI * ((diffuse + specular) / diffuse);
            break;
        }
        throughput *= (diffuse + specular) / specular;
    }
    if (diffuseWeight != vec3(0.0)) {
        radiance += diffuseWeight * pathIrradiance(surface, nextRandom2(random), random);
    }
    return radiance;
}

void main() {
    Surface surface;
    Reflectance reflectance;
    if (isInImage(PIXEL) && loadSurface(PIXEL, surface) && loadSpecular(reflectance)) {
        uint key = hash(pixelIndex(PIXEL), 3u);
        uint random = hash(key, view.frame);
        addSpecular(vec3(0.0), specularPathRadiance(surface, loadLobe(PIXEL, surface), reflectance,
                                                    r2Point(view.frame, ~key), random));
    }
}
