#version 460
// Temporal anti-aliasing (TAA). Composes this frame's jittered image, and blends it into the reprojected history:
//
//     image(p) = mix(clamp(history(p + motion), neighbourhood's min, neighbourhood's max), current(p), 1 / n)
//
// n counts the frames in the pixel's history, which makes a running mean. The path tracer accumulates its samples this
// way, without the clamp. For the other techniques n has a cap, from which on the mean is an exponential moving
// average, and it is cut short where the light changes. The blend is linear, without the usual weighting by luminance,
// so that it conserves the image's energy.
//
// Karis 2014, "High-Quality Temporal Supersampling".
// Yang, Liu and Salvi 2020, "A Survey of Temporal Antialiasing Techniques".
// AMD 2022, "FidelityFX Super Resolution 2": locks on thin features.
#include "gpu/pass.glsl"

#include "renderer/taa_change.glsl"

WRITES_IMAGE(11, resolvedColors); // The next frame's `lastColors` and `lastStates`.
WRITES_IMAGE(12, resolvedStates);

// Ages the lock, and ends it where it would keep a ghost. In a frame that misses the feature, its history is
// reprojected with the background, so parallax leaves it behind: that is the streak behind a bright bulb.
Lock updatedLock(History history, Neighbourhood around) {
    Lock lock = history.lock;
    if (lock.margin == 0.0) {
        return lock;
    }
    if (history.color == clamp(history.color, around.min, around.max)) {
        lock.age = 0.0;
    } else {
        ViewRay ray = pixelRay(PIXEL);
        vec4 feature = lock.depth > 0.0   ? vec4(ray.start + ray.direction * distanceAt(ray, lock.depth), 1.0)
                       : isOrthographic() ? vec4(ray.start, 1.0)
                                          : vec4(ray.direction, 0.0);
        float drift = distance(motionTo(lastPixelOf(feature)), around.nearest.xy);
        lock.age += max(1.0 / TAA_LOCK_FRAMES, drift / TAA_LOCK_DRIFT);
    }
    bool hasMoved = lock.instance > 0.0 && (sceneInstances[uint(lock.instance) - 1u].flags & MOVED) != 0u;
    bool holds = lock.age < 1.0 && !hasMoved && !around.hasMovingInstance && (view.flags & BREAKS_LOCKS) == 0u;
    lock.margin = holds ? lock.margin : 0.0;
    return lock;
}

// Clamps the history to the neighbourhood, or rejects it.
History validated(History history, Neighbourhood around) {
    // The margin must not make light negative. Only an output such as the normals goes below 0.
    vec3 lowerBound = max(around.min - history.lock.margin, min(around.min, 0.0));
    vec3 upperBound = around.max + history.lock.margin;
    if (largest(history.color) > TAA_STALE_RATIO * largest(max(upperBound, -lowerBound))) {
        return NO_HISTORY;
    }
    history.color = clamp(history.color, lowerBound, upperBound);
    return history;
}

void main() {
    loadTile();
    vec3 current = colors[tileIndex(ivec2(0))];
    Neighbourhood around = gatherNeighbourhood();
    History history = NO_HISTORY;
    if (isInImage(PIXEL)) {
        history = reprojectHistory(around);
    }
    float weight = view.blendWeight;
    if ((view.flags & FOLLOWS_LIGHT) != 0u) {
        weight = clamp(TAA_CHANGE_GAIN * (changeOfLight(current, history) - TAA_CHANGE_THRESHOLD), weight, 1.0);
    }
    if (!isInImage(PIXEL)) {
        return;
    }

    float thinContrast = max(thinFeatureContrast(ivec2(1, 0)), thinFeatureContrast(ivec2(0, 1)));
    bool canLock = !around.hasMovingInstance && parallax() < TAA_LOCK_PARALLAX;
    history.lock = updatedLock(history, around);
    if ((view.flags & CLAMPS_HISTORY) != 0u) {
        // Every frame that misses a thin feature without a lock erases it. So it keeps its energy only if the frames
        // that do hit it show it in full.
        bool sparkles = !canLock && thinContrast > TAA_SPARKLE_RATIO * history.brightest;
        history = sparkles ? NO_HISTORY : validated(history, around);
    }
    weight = max(weight, 1.0 / (history.frames + 1.0));

    // The margin is averaged as the colour is, so that it stays a little above what the feature adds to the pixel.
    Lock lock = history.lock;
    float margin = canLock ? TAA_THIN_CLAMP_MARGIN * thinContrast : 0.0;
    if (margin > lock.margin) { // A fainter feature does not take the lock over.
        vec4 own = tileMotions[tileIndex(ivec2(0))];
        lock = Lock(lock.margin, 0.0, own.z, own.w);
    }
    vec4 result =
        weight < 1.0 ? mix(vec4(history.color, lock.margin), vec4(current, margin), weight) : vec4(current, margin);
    imageStore(resolvedColors, PIXEL, result);
    imageStore(resolvedStates, PIXEL, vec4(1.0 / weight, lock.age, lock.depth, lock.instance));
}
