// The atmosphere's tuned numbers. air.h has the measured ones.
#ifndef AGLOW_SCENE_ATMOSPHERE_TUNING_H
#define AGLOW_SCENE_ATMOSPHERE_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(scene)

// Steps along a ray of the sky. Fewer are quicker, and show the edge of the Earth's shadow as bands in twilight.
const uint SKY_VIEW_STEPS = 32;

// The table of multiple scattering, and the rays that make each of its texels. It is smooth, and is made only when the
// haze or the ground changes. Twilight needs most of its columns and elevations.
const uint SCATTERING_SUNS = 32;
const uint SCATTERING_HEIGHTS = 12;
const uint SCATTERING_ELEVATIONS = 16;
const uint SCATTERING_AZIMUTHS = 4;
const uint SCATTERING_STEPS = 16;
const float LOWEST_SUN = -0.4F; // The sine of its elevation. From here down no light reaches the sky.

// The ground is seen from this height, in km. From higher up, more of it is lost in the haze.
const float VIEWER_HEIGHT = 0.1F;

// Smaller changes than these redraw nothing: in radians of elevation, and as a fraction of the gain. They lie just
// above the rounding errors of a sun that turns about Y.
const float MIN_SUN_STEP = 1e-6F;
const float MIN_GAIN_STEP = 1e-4F;

// The sky's mean brightness, in outline, for the adaptation to twilight and for the size of a change. By day it goes as
// (sin(elevation) + DAY_OFFSET)^DAY_POWER. Below the horizon its logarithm falls by TWILIGHT_DECAY for each radian,
// after an onset of TWILIGHT_ONSET radians.
const float DAY_OFFSET = 0.02F;
const float DAY_POWER = 0.7F;
const float TWILIGHT_DECAY = 57;
const float TWILIGHT_ONSET = 0.03F;
// The adaptation ends at this depression, in radians, and night falls. It is the end of nautical twilight.
const float DEEPEST_ADAPTATION = 0.21F;

// The fraction of the sky's light that is new when the sun turns by a radian, and when the logarithm of 1 + haze grows
// by 1. Higher values let probes lag less, and make them noisier while the sky changes.
const float SKY_CHANGE_PER_RADIAN = 0.5F;
const float SKY_CHANGE_PER_HAZE = 0.3F;

AGLOW_SHARED_END

#endif
