#include "cli/bench_motion.h"

namespace aglow::app {
namespace {

constexpr double sunDegreesPerFrame = 0.1;

} // namespace

BenchMotion::BenchMotion(HeadlessSession& session)
    : session_(session), start_(session.viewParams().viewpoint),
      movers_(session.lighting().scene(), session.settings.movers, session.settings.addedLamps,
              session.settings.addedInstances) {}

double BenchMotion::move(uint32_t frame) {
    Settings& settings = session_.settings;
    session_.level().sunTurnRadians = settings.still ? 0 : glm::radians(sunDegreesPerFrame * frame);
    if (settings.flyTo && frame >= settings.warmup) {
        const dvec3 flown =
            (*settings.flyTo - start_.eye) * (frame + 1.0 - settings.warmup) / static_cast<double>(settings.frames);
        settings.eye = start_.eye + flown;
        settings.target = start_.target + flown;
    }
    return movers_.move(frame);
}

} // namespace aglow::app
