#include "cli/commands.h"
#include "cli/headless_session.h"
#include "cli/points_file.h"
#include "cli/progress.h"

#include <fmt/format.h>

namespace aglow::app {

void sample(Settings settings) {
    if (settings.points.empty()) {
        throw UsageError("sample needs --points FILE");
    }
    const std::vector<renderer::Point> points = readPoints(settings.points);
    dvec3 centroid(0);
    for (const renderer::Point& point : points) {
        centroid += point.position / static_cast<double>(points.size());
    }
    const uint32_t frames = settings.frames;
    const uint32_t every = settings.every != 0 ? settings.every : frames;

    HeadlessSession session(std::move(settings), {.focus = centroid});
    renderer::PointSampler sampler(session.lighting(), points);
    Progress progress(frames);
    for (uint32_t frame = 1; frame <= frames; ++frame) {
        session.frame([&](VkCommandBuffer commands) { sampler.record(commands); });
        if (frame % every == 0 || frame == frames) {
            session.finish();
            session.vulkan().forgoFallback(); // Starting again would print these rows twice.
            progress.clear();
            fmt::print("{}", frame <= every ? "frame,point,r,g,b\n" : "");
            size_t point = 0;
            for (const vec3& light : sampler.irradiance()) {
                fmt::print("{},{},{:.6g},{:.6g},{:.6g}\n", frame, point++, light.r, light.g, light.b);
            }
        }
        progress.show(frame);
    }
}

} // namespace aglow::app
