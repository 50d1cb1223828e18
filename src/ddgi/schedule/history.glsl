// A probe's adaptive hysteresis. Each update is blended as
//
//     irradiance = mix(irradiance, update, blendWeight)
//
// and a probe goes through three stages:
//
//   restarting   The weight is 1, so nothing is kept. An update adds one bounce to the light, and an average would
//                keep the lack of the later ones. So it stays here until `bouncesPending` has counted down.
//   converging   The weight falls like that of a running mean.
//   asleep       The weight has reached MIN_BLEND_WEIGHT, and the probe traces no rays.
//
// A change of the scene moves it back: part of the way for a small change, and to the start for a large one.
#ifndef AGLOW_DDGI_SCHEDULE_HISTORY_GLSL
#define AGLOW_DDGI_SCHEDULE_HISTORY_GLSL

#include "ddgi/records.h"

bool isRestarting(History history) {
    return history.blendWeight >= 1.0;
}

bool isAwake(History history) {
    return history.blendWeight > WAKE_BLEND_WEIGHT;
}

// Whether all bounces are pending, as after a change of all the light.
bool isReset(History history) {
    return history.bouncesPending == MAX_PENDING_BOUNCES;
}

// About how many updates the stored irradiance averages.
float effectiveSampleCount(History history) {
    return 1.0 / history.blendWeight;
}

// From 0 to 1, for DdgiStatistics::settled. The first half counts the bounces down, and the second is the hysteresis.
float progressOf(History history) {
    float ofBounces = 1.0 - history.bouncesPending / MAX_PENDING_BOUNCES;
    float ofHysteresis = (1.0 - history.blendWeight) / (1.0 - MIN_BLEND_WEIGHT);
    return isAwake(history) ? 0.5 * (ofBounces + ofHysteresis) : 1.0;
}

void restart(inout History history, float bouncesPending) {
    history = History(1.0, bouncesPending);
}

void raiseBlendWeight(inout History history, float minWeight) {
    history.blendWeight = max(history.blendWeight, minWeight);
}

// After an update. With R = BLEND_RAMP, the step w -> w / (1 + w / R) takes R / (n + R) to R / (n + 1 + R).
void advance(inout History history) {
    if (history.bouncesPending > 0.0) {
        history =
            History(clamp(history.bouncesPending, RESTART_BLEND_WEIGHT, 1.0), max(history.bouncesPending - 1.0, 0.0));
    } else {
        float weight = history.blendWeight / (1.0 + history.blendWeight / BLEND_RAMP);
        history.blendWeight = weight > WAKE_BLEND_WEIGHT ? weight : MIN_BLEND_WEIGHT;
    }
}

// A weight cannot pass 1, so whatever is asked for beyond that becomes pending bounces.
History historyWithExcess(float weight) {
    return History(clamp(weight, MIN_BLEND_WEIGHT, 1.0), clamp(weight - 1.0, 0.0, MAX_PENDING_BOUNCES));
}

// A change has replaced `fraction` of the probe's light. The rise is linear for a small fraction. Its square term makes
// a fraction of 1 ask for all bounces.
void applyChange(inout History history, float fraction) {
    float rise = fraction * (BLEND_WEIGHT_PER_CHANGE + (1.0 + MAX_PENDING_BOUNCES) * fraction);
    history = historyWithExcess(history.blendWeight + history.bouncesPending + rise);
}

// In place of `advance`, for an inactive probe.
History advancedQuickly(History history) {
    return historyWithExcess(INACTIVE_DECAY * (history.blendWeight + history.bouncesPending));
}

#endif
