// The C functions of the probes, and of all else that computes light.
#include "c/call.h"

using namespace aglow;
using namespace aglow::c;

namespace {

std::vector<Position> fociOf(const AglowPosition* foci, size_t count) {
    std::vector<Position> positions;
    for (const AglowPosition& focus : spanOf(foci, count, {"foci"})) {
        positions.push_back(CONVERTED(focus));
    }
    return positions;
}

} // namespace

AglowErrorCode aglowProbesDescriptorSetLayout(const AglowProbes* probes, VkDescriptorSetLayout* layout,
                                              AglowError* error) {
    return give(layout, "layout", error, [&] { return REQUIRED(probes).descriptorSetLayout(); });
}

AglowErrorCode aglowProbesDescriptorSet(const AglowProbes* probes, VkDescriptorSet* set, AglowError* error) {
    return give(set, "set", error, [&] { return REQUIRED(probes).descriptorSet(); });
}

void aglowDdgiRelease(AglowDdgi* ddgi) {
    delete ddgi;
}

AglowErrorCode aglowDdgiCreate(AglowScene* scene, const AglowDdgiOptions* options, AglowDdgi** ddgi,
                               AglowError* error) {
    return create(ddgi, "ddgi", error, [&] { return Ddgi::create(REQUIRED(scene), CONVERTED(options)); });
}

const AglowProbes* aglowDdgiProbes(const AglowDdgi* ddgi) {
    return ddgi != nullptr ? &ddgi->probes : nullptr;
}

AglowErrorCode aglowDdgiSetOptions(AglowDdgi* ddgi, const AglowDdgiOptions* options, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).setOptions(CONVERTED(options)); });
}

AglowErrorCode aglowDdgiCompile(AglowDdgi* ddgi, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).compile(); });
}

AglowErrorCode aglowDdgiRecord(AglowDdgi* ddgi, VkCommandBuffer commands, const AglowPosition* foci, size_t focusCount,
                               AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).record(commands, fociOf(foci, focusCount)); });
}

AglowErrorCode aglowDdgiRecordRays(AglowDdgi* ddgi, VkCommandBuffer commands, const AglowPosition* foci,
                                   size_t focusCount, AglowProbeRays* rays, AglowError* error) {
    return give(rays, "rays", error,
                [&] { return REQUIRED(ddgi).recordRaysAround(commands, fociOf(foci, focusCount)); });
}

AglowErrorCode aglowDdgiRecordBlend(AglowDdgi* ddgi, VkCommandBuffer commands, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).recordBlend(commands); });
}

AglowErrorCode aglowDdgiInvalidate(AglowDdgi* ddgi, const AglowBox* box, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).invalidate(REQUIRED(box)); });
}

AglowErrorCode aglowDdgiRecordSnapshot(AglowDdgi* ddgi, VkCommandBuffer commands, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).recordSnapshot(commands); });
}

AglowErrorCode aglowDdgiSnapshot(AglowDdgi* ddgi, AglowBytes** snapshot, AglowError* error) {
    return create(snapshot, "snapshot", error, [&] { return REQUIRED(ddgi).snapshot(); });
}

AglowErrorCode aglowDdgiRestore(AglowDdgi* ddgi, const void* snapshot, size_t size, AglowError* error) {
    return call(error, [&] { return REQUIRED(ddgi).restore(bytesOf(snapshot, size, {"snapshot"})); });
}

AglowErrorCode aglowDdgiStatistics(const AglowDdgi* ddgi, AglowDdgiStatistics* statistics, AglowError* error) {
    return give(statistics, "statistics", error, [&] { return REQUIRED(ddgi).statistics(); });
}

void aglowPrtRelease(AglowPrt* prt) {
    delete prt;
}

AglowErrorCode aglowPrtCreate(AglowScene* scene, const AglowBake* bake, const AglowPrtOptions* options, AglowPrt** prt,
                              AglowError* error) {
    return create(prt, "prt", error, [&] { return Prt::create(REQUIRED(scene), REQUIRED(bake), CONVERTED(options)); });
}

AglowErrorCode aglowPrtCreateFromIndex(AglowScene* scene, const AglowBakeIndex* index, const AglowPrtOptions* options,
                                       AglowPrt** prt, AglowError* error) {
    return create(prt, "prt", error, [&] { return Prt::create(REQUIRED(scene), REQUIRED(index), CONVERTED(options)); });
}

const AglowProbes* aglowPrtProbes(const AglowPrt* prt) {
    return prt != nullptr ? &prt->probes : nullptr;
}

AglowErrorCode aglowPrtLoad(AglowPrt* prt, const AglowBakedBlock* block, AglowError* error) {
    return call(error, [&] { return REQUIRED(prt).load(REQUIRED(block)); });
}

AglowErrorCode aglowPrtUnload(AglowPrt* prt, uint32_t block, AglowError* error) {
    return call(error, [&] { return REQUIRED(prt).unload(block); });
}

AglowErrorCode aglowPrtSetOptions(AglowPrt* prt, const AglowPrtOptions* options, AglowError* error) {
    return call(error, [&] { return REQUIRED(prt).setOptions(CONVERTED(options)); });
}

AglowErrorCode aglowPrtCompile(AglowPrt* prt, AglowError* error) {
    return call(error, [&] { return REQUIRED(prt).compile(); });
}

AglowErrorCode aglowPrtReset(AglowPrt* prt, AglowError* error) {
    return call(error, [&] { REQUIRED(prt).reset(); });
}

AglowErrorCode aglowPrtInvalidate(AglowPrt* prt, AglowError* error) {
    return call(error, [&] { REQUIRED(prt).invalidate(); });
}

AglowErrorCode aglowPrtRecord(AglowPrt* prt, VkCommandBuffer commands, const AglowPosition* foci, size_t focusCount,
                              const AglowShadowMap* sunMap, AglowError* error) {
    return call(error, [&] {
        Storage storage;
        std::optional<ShadowMap> map;
        read(sunMap, map, {"sunMap"}, storage);
        return REQUIRED(prt).record(commands, fociOf(foci, focusCount), map);
    });
}

AglowErrorCode aglowPrtRecordView(AglowPrt* prt, VkCommandBuffer commands, AglowPrtView view,
                                  const AglowPrtViewFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(prt).recordView(commands, CONVERTED(view), REQUIRED(frame)); });
}

AglowErrorCode aglowPrtStatistics(const AglowPrt* prt, AglowPrtStatistics* statistics, AglowError* error) {
    return give(statistics, "statistics", error, [&] { return REQUIRED(prt).statistics(); });
}

void aglowResolveRelease(AglowResolve* resolve) {
    delete resolve;
}

AglowErrorCode aglowResolveCreate(AglowScene* scene, const AglowResolveOptions* options, AglowResolve** resolve,
                                  AglowError* error) {
    return create(resolve, "resolve", error, [&] { return Resolve::create(REQUIRED(scene), CONVERTED(options)); });
}

AglowErrorCode aglowResolveSetOptions(AglowResolve* resolve, const AglowResolveOptions* options, AglowError* error) {
    return call(error, [&] { return REQUIRED(resolve).setOptions(CONVERTED(options)); });
}

AglowErrorCode aglowResolveCompile(AglowResolve* resolve, const AglowProbes* probes, const AglowResolveFrame* frame,
                                   AglowError* error) {
    return call(error, [&] { return REQUIRED(resolve).compile(REQUIRED(probes), REQUIRED(frame)); });
}

AglowErrorCode aglowResolveRecord(AglowResolve* resolve, VkCommandBuffer commands, const AglowProbes* probes,
                                  const AglowResolveFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(resolve).record(commands, REQUIRED(probes), REQUIRED(frame)); });
}

void aglowReflectionsRelease(AglowReflections* reflections) {
    delete reflections;
}

AglowErrorCode aglowReflectionsCreate(AglowScene* scene, const AglowReflectionOptions* options,
                                      AglowReflections** reflections, AglowError* error) {
    return create(reflections, "reflections", error,
                  [&] { return Reflections::create(REQUIRED(scene), CONVERTED(options)); });
}

AglowErrorCode aglowReflectionsSetOptions(AglowReflections* reflections, const AglowReflectionOptions* options,
                                          AglowError* error) {
    return call(error, [&] { return REQUIRED(reflections).setOptions(CONVERTED(options)); });
}

AglowErrorCode aglowReflectionsCompile(AglowReflections* reflections, const AglowProbes* probes,
                                       const AglowReflectionFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(reflections).compile(REQUIRED(probes), REQUIRED(frame)); });
}

AglowErrorCode aglowReflectionsRecord(AglowReflections* reflections, VkCommandBuffer commands,
                                      const AglowProbes* probes, const AglowReflectionFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(reflections).record(commands, REQUIRED(probes), REQUIRED(frame)); });
}

AglowErrorCode aglowReflectionsRecordRadianceMap(AglowReflections* reflections, VkCommandBuffer commands,
                                                 const AglowProbes* probes, const AglowRadianceMapFrame* frame,
                                                 AglowError* error) {
    return call(error,
                [&] { return REQUIRED(reflections).recordRadianceMap(commands, REQUIRED(probes), REQUIRED(frame)); });
}

void aglowShadowsRelease(AglowShadows* shadows) {
    delete shadows;
}

AglowErrorCode aglowShadowsCreate(AglowScene* scene, const AglowShadowOptions* options, AglowShadows** shadows,
                                  AglowError* error) {
    return create(shadows, "shadows", error, [&] { return Shadows::create(REQUIRED(scene), CONVERTED(options)); });
}

AglowErrorCode aglowShadowsSetOptions(AglowShadows* shadows, const AglowShadowOptions* options, AglowError* error) {
    return call(error, [&] { return REQUIRED(shadows).setOptions(CONVERTED(options)); });
}

AglowErrorCode aglowShadowsCompile(AglowShadows* shadows, const AglowShadowFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(shadows).compile(REQUIRED(frame)); });
}

AglowErrorCode aglowShadowsRecord(AglowShadows* shadows, VkCommandBuffer commands, const AglowShadowFrame* frame,
                                  AglowError* error) {
    return call(error, [&] { return REQUIRED(shadows).record(commands, REQUIRED(frame)); });
}

AglowErrorCode aglowShadowsRecordLight(AglowShadows* shadows, VkCommandBuffer commands, AglowLightHandle light,
                                       const AglowShadowFrame* frame, AglowError* error) {
    return call(error, [&] { return REQUIRED(shadows).record(commands, CONVERTED(light), REQUIRED(frame)); });
}

AglowErrorCode aglowShadowsRecordLamps(AglowShadows* shadows, VkCommandBuffer commands, const AglowShadowFrame* frame,
                                       AglowError* error) {
    return call(error, [&] { return REQUIRED(shadows).recordLamps(commands, REQUIRED(frame)); });
}

AglowErrorCode aglowShadowsStatistics(const AglowShadows* shadows, AglowShadowStatistics* statistics,
                                      AglowError* error) {
    return give(statistics, "statistics", error, [&] { return REQUIRED(shadows).statistics(); });
}

AglowErrorCode aglowShadowSamplerTable(AglowUint32Span* table, AglowError* error) {
    return give(table, "table", error, [&] {
        const std::span<const uint32_t> words = shadowSamplerTable();
        return AglowUint32Span{words.data(), words.size()};
    });
}

void aglowRayTracerRelease(AglowRayTracer* tracer) {
    delete tracer;
}

AglowErrorCode aglowRayTracerCreate(AglowScene* scene, AglowRayTracer** tracer, AglowError* error) {
    return create(tracer, "tracer", error, [&] { return RayTracer::create(REQUIRED(scene)); });
}

AglowErrorCode aglowRayTracerCompile(AglowRayTracer* tracer, const AglowProbes* probes, AglowError* error) {
    return call(error, [&] { return REQUIRED(tracer).compile(probes != nullptr ? &probes->object : nullptr); });
}

AglowErrorCode aglowRayTracerRecordHits(AglowRayTracer* tracer, VkCommandBuffer commands, const AglowRayBatch* batch,
                                        AglowError* error) {
    return call(error, [&] { return REQUIRED(tracer).recordHits(commands, REQUIRED(batch)); });
}

AglowErrorCode aglowRayTracerRecordRadiance(AglowRayTracer* tracer, VkCommandBuffer commands, const AglowProbes* probes,
                                            const AglowRayBatch* batch, AglowError* error) {
    return call(error, [&] { return REQUIRED(tracer).recordRadiance(commands, REQUIRED(probes), REQUIRED(batch)); });
}
