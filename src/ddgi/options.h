#pragma once

#include <aglow/ddgi.h>

#include "gpu/device.h"

namespace aglow::ddgi {

/// The options, with the values that their preset dictates.
DdgiOptions implied(DdgiOptions options);

/// Refuses options that cannot work on this device, and returns the `implied` ones.
DdgiOptions checked(DdgiOptions options, const gpu::Device& device);

/// Whether both call for the same cascades, given the same scene.
bool placeAlike(const DdgiOptions& first, const DdgiOptions& second);

/// Whether a probe stores the same things under both.
bool storeAlike(const DdgiOptions& first, const DdgiOptions& second);

} // namespace aglow::ddgi
