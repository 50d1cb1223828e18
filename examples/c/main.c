// Aglow from C99. DDGI probes light a closed room whose walls glow, and a ray measures the radiance of one wall. Each
// bounce multiplies the light by the albedo, so all of them sum to emission / (1 - albedo). The program prints both
// values, and fails if they differ.
#include "gpu.h"

#include <aglow/aglow_c.h>

#include <stdio.h>
#include <stdlib.h>

// The records of rays are declared once, for GLSL, C and C++.
typedef AglowVec3 vec3;
typedef uint32_t uint;
#include <aglow/shaders/rays.glsl>

static const AglowRgb albedo = {0.3F, 0.5F, 0.4F};
static const AglowRgb emission = {1.5F, 1, 0.5F};

static AglowError error;

static void check(AglowErrorCode code) {
    if (code != AGLOW_SUCCESS) {
        fprintf(stderr, "Aglow: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static AglowContext* createContext(const Gpu* gpu) {
    AglowContextOptions options;
    aglowContextOptionsInit(&options, sizeof options);
    options.instance = gpu->instance;
    options.physicalDevice = gpu->physicalDevice;
    options.device = gpu->device;
    options.getInstanceProcAddr = vkGetInstanceProcAddr;
    options.framesInFlight = 1;
    AglowContext* context;
    check(aglowContextCreate(&options, &context, &error));
    return context;
}

// A cube around the origin, whose faces look inward.
static void addRoom(AglowScene* scene) {
    static const AglowVec3 corners[8] = {{-2, -2, -2}, {2, -2, -2}, {-2, 2, -2}, {2, 2, -2},
                                         {-2, -2, 2},  {2, -2, 2},  {-2, 2, 2},  {2, 2, 2}};
    static const uint16_t indices[36] = {0, 1, 2, 2, 1, 3, 4, 6, 5, 5, 6, 7, 0, 2, 4, 4, 2, 6,
                                         1, 5, 3, 3, 5, 7, 0, 4, 1, 1, 4, 5, 2, 3, 6, 6, 3, 7};
    AglowMesh mesh;
    aglowMeshInit(&mesh, sizeof mesh);
    mesh.positions = (AglowAttribute){corners, 8, sizeof corners[0]};
    mesh.indices = (AglowIndices){indices, 36, sizeof indices[0]};

    AglowMaterial material;
    aglowMaterialInit(&material, sizeof material);
    material.albedo = albedo;
    material.emission = emission;

    AglowInstance instance;
    aglowInstanceInit(&instance, sizeof instance);
    AglowInstanceHandle handle;
    check(aglowSceneAddMesh(scene, &mesh, &instance.mesh, &error));
    check(aglowSceneAddMaterial(scene, &material, &instance.material, &error));
    check(aglowSceneAddInstance(scene, &instance, &handle, &error));
}

static bool compare(const char* channel, float measured, float expected) {
    printf("%-5s %.3f, expected %.3f\n", channel, measured, expected);
    return measured > 0.97F * expected && measured < 1.03F * expected;
}

int main(void) {
    VkPhysicalDeviceFeatures features = {0};
    check(aglowEnableRequiredFeatures(&features, &error));
    const Gpu gpu = openGpu(&features);
    AglowContext* context = createContext(&gpu);

    AglowScene* scene;
    check(aglowSceneCreate(context, NULL, &scene, &error));
    addRoom(scene);

    AglowDdgiOptions options;
    aglowDdgiOptionsInit(&options, sizeof options);
    options.spacing = 1; // Few probes, so that a driver on the CPU is quick too.
    options.maxProbes = 512;
    AglowDdgi* ddgi;
    check(aglowDdgiCreate(scene, &options, &ddgi, &error));

    AglowRayTracer* tracer;
    check(aglowRayTracerCreate(scene, &tracer, &error));
    const Buffer rays = createBuffer(&gpu, sizeof(struct AglowTracedRay));
    const Buffer results = createBuffer(&gpu, sizeof(struct AglowShadedRay));
    *(struct AglowTracedRay*)rays.mapped =
        (struct AglowTracedRay){.maxDistance = 10, .direction = {0.1F, 0.2F, 1}, .kind = AGLOW_INDIRECT_RAY};
    AglowRayBatch batch;
    aglowRayBatchInit(&batch, sizeof batch);
    batch.rays = rays.handle;
    batch.results = results.handle;
    batch.count = 1;

    const AglowPosition focus = {0, 0, 0};
    for (int frame = 0; frame < 40; ++frame) {
        check(aglowContextBeginFrame(context, &error));
        beginCommands(&gpu);
        check(aglowSceneRecord(scene, gpu.commands, &error));
        check(aglowDdgiRecord(ddgi, gpu.commands, &focus, 1, &error));
        check(aglowRayTracerRecordRadiance(tracer, gpu.commands, aglowDdgiProbes(ddgi), &batch, &error));
        submitAndWait(&gpu);
    }

    const AglowVec3 radiance = ((const struct AglowShadedRay*)results.mapped)->radiance;
    const bool red = compare("red", radiance.x, emission.r / (1 - albedo.r));
    const bool green = compare("green", radiance.y, emission.g / (1 - albedo.g));
    const bool blue = compare("blue", radiance.z, emission.b / (1 - albedo.b));

    aglowRayTracerRelease(tracer);
    aglowDdgiRelease(ddgi);
    aglowSceneRelease(scene);
    aglowContextRelease(context);
    destroyBuffer(&gpu, &results);
    destroyBuffer(&gpu, &rays);
    closeGpu(&gpu);
    return red && green && blue ? EXIT_SUCCESS : EXIT_FAILURE;
}
