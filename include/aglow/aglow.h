/// \mainpage Aglow
/// Real-time global illumination for Vulkan 1.2. Include <aglow/aglow.h>, and make these in order:
///
/// | Class | Is |
/// |---|---|
/// | aglow::Context | Aglow on your device |
/// | aglow::Scene | The meshes, materials and lights that rays meet |
/// | aglow::Ddgi, or aglow::Prt | DDGI probes, or PRT probes from aglow::Baker |
/// | aglow::Resolve | The indirect light for each pixel of a depth image |
/// | aglow::Reflections | Its glossy and mirrored part |
/// | aglow::Shadows | The direct light's soft shadows and highlights for each pixel |
/// | aglow::RayTracer | Hits or radiance for rays of your own |
///
/// Your own shaders may include irradiance.glsl, radiance.glsl, shadow_sampler.glsl, sky.glsl, rays.glsl and
/// probe_rays.glsl.
///
/// The application owns the device, the queue and the frame. Aglow records into the application's command buffers, and
/// never submits, waits, prints or throws. Objects that share a Context are used from one thread at a time, and may be
/// destroyed in any order. Aglow compiles shaders and builds BVHs on your job system, through ContextOptions::runTask.
/// Without one it starts threads, which end with the Context and all its objects.
///
/// Every `record` function
/// - needs a command buffer of a compute-capable queue, outside a render pass;
/// - begins and ends with a memory barrier over all stages, so the application adds only its own images' layout
///   transitions;
/// - disturbs the compute pipeline, its descriptor sets and the push constants;
/// - counts on its commands being submitted, in the order in which they were recorded.
#pragma once

#include <aglow/atmosphere.h>
#include <aglow/bake.h>
#include <aglow/context.h>
#include <aglow/ddgi.h>
#include <aglow/images.h>
#include <aglow/probes.h>
#include <aglow/prt.h>
#include <aglow/quality.h>
#include <aglow/rays.h>
#include <aglow/reflections.h>
#include <aglow/resolve.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/shadows.h>
#include <aglow/types.h>
#include <aglow/version.h>
