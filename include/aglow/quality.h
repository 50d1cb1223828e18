#pragma once

#include <aglow/bake.h>
#include <aglow/ddgi.h>
#include <aglow/prt.h>
#include <aglow/reflections.h>
#include <aglow/resolve.h>

namespace aglow {

enum class Quality { Low, Medium, High };

/// Options that go together. Pass on the ones that you need.
struct QualityOptions {
    DdgiOptions ddgi{};
    BakeOptions bake{};
    PrtOptions prt{};
    ResolveOptions resolve{};
    ReflectionOptions reflections{};
};

/// Medium has a gather, which leaves the probes little to do, so they get fewer rays than by default.
/// docs/performance.md has each level's cost and error.
inline QualityOptions optionsFor(Quality quality) {
    switch (quality) {
    case Quality::Low:
        return {.ddgi = {.maxProbes = 15000, .rayBudget = 64000, .rayBoost = 3, .surfaceCache = true, .batchFrames = 3},
                .resolve = {.resolution = Resolution::Half},
                .reflections = {.rays = 240000, .maxRoughness = 0.4F, .bounces = 2}};
    case Quality::High:
        return {.ddgi = {.rayBudget = 400000, .rayBoost = 3},
                .bake = {.raysPerProbe = 4096},
                .prt = {.driftBudget = 4096},
                .resolve = {.gather = true, .gatherRays = 2400000},
                .reflections = {.rays = 2400000, .maxRoughness = 1, .bounces = 4}};
    default:
        return {.ddgi = {.rayBudget = 64000, .rayBoost = 3, .batchFrames = 3}, .resolve = {.gather = true}};
    }
}

} // namespace aglow
