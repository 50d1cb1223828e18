#include <aglow/resolve.h>

#include "probes/field.h"
#include "resolve/shaders.h"
#include "scene/screen.h"

namespace aglow {

Result<Resolve> Resolve::create(Scene& scene) {
    return Resolve(scene.internal());
}

Status Resolve::record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame) {
    return guarded([&] {
        require(&probes.internal().device() == &world_->device(), "these probes belong to another Context");
        const scene::Screen screen(*world_, frame);
        gpu::Recorder recorder(world_->device(), commands, "resolve.upload");
        screen.pass(recorder, resolve::shaders::irradiance)
            .uses(probes.internal().bindings())
            .writes(scene::Screen::target(frame.output, "output"))
            .run(frame.size.width, frame.size.height);
    });
}

} // namespace aglow
