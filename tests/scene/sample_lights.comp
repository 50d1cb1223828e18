#version 460
// Each thread takes one stratified sample of a group of lights, and asks for the pdfs of two rays.
#include "gpu/pass.glsl"

#include "scene/lights/light_sampler.glsl"

struct Result {
    vec3 direction;
    float pdf; // For a local light, the probability of having picked it.
    vec3 irradiance;
    float pdfOfRay; // Along `direction`.
    vec3 evenDirection;
    float pdfOfEvenRay;
    uvec3 unused;
    uint light;
};

THREADS(64, 1);
WRITES(0, Result results[]);
CONSTANTS(vec3 position; uint group; vec3 normal; uint count);

const uint LOCAL_LIGHTS = 0u;
const uint EMITTERS = 1u;

float pdfOf(Surface surface, vec3 direction) {
    if (group != EMITTERS) {
        return skyHasImage() ? skyImagePdf(direction) : 0.0;
    }
    Hit hit = traceClosest(position, direction, FAR_AWAY, INDIRECT_RAY);
    return isHit(hit) ? emitterPdf(surface, direction, hit) : 0.0;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    Surface surface = Surface(position, normal, normal, vec3(1.0), vec3(0.0), 0u, false);
    uint random = hash(i);
    float u = (float(i) + 0.5) / float(count);
    vec2 onLight = r2Point(i, 0u);
    LightSample light;
    PickedLight picked = PickedLight(0u, 0.0);
    if (group == LOCAL_LIGHTS) {
        picked = pickLight(scene.localLightRoot, FOR_DIRECT_LIGHT, surface, u, random);
        light = samplePickedLight(picked, FOR_DIRECT_LIGHT, surface, onLight);
        light.pdf = picked.probability;
    } else {
        light = group == EMITTERS ? sampleEmitters(surface, u, onLight, random) : sampleSky(surface, u, onLight);
    }
    vec3 even = fibonacciDirection(i, count);
    results[i] = Result(light.toLight, light.pdf, light.irradiance, pdfOf(surface, light.toLight), even,
                        pdfOf(surface, even), uvec3(0u), picked.index);
}
