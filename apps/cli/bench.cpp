#include "cli/bench_error.h"
#include "cli/bench_motion.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "common/report.h"
#include "common/text.h"

namespace aglow::app {
namespace {

constexpr double megabyte = 1e6;

// GI is all but direct light, reflections, the command's own renderer, the scene, and the memory for uploads. So a new
// pass or buffer counts against it unless it says otherwise.
bool belongsToGi(std::string_view name) {
    return std::ranges::none_of(std::array{"shadows.", "reflections.", "renderer.", "scene.", "gpu."},
                                [&](const char* prefix) { return name.starts_with(prefix); });
}

// Means and maxima over the measured frames.
class FrameAverages {
public:
    explicit FrameAverages(uint32_t frames) : frameWeight_(1.0 / frames) {}

    void add(std::span<const PassTime> passes, const DdgiStatistics& probes, const PrtStatistics& prt) {
        double frame = 0;
        double ddgi = 0;
        Json framePasses = Json::object();
        // The surface cache counts toward the gather if there is one, and toward the DDGI probes otherwise.
        const bool gathers = std::ranges::count(passes, "resolve.gather", &PassTime::name) != 0;
        for (const PassTime& pass : passes) {
            const std::string name(pass.name);
            const bool isCache = name.starts_with("cache.");
            const bool isResolve = name.starts_with("resolve.") || name.starts_with("denoise.") || (isCache && gathers);
            passes_[name] = passes_.value(name, 0.0) + pass.milliseconds * frameWeight_;
            framePasses[name] = framePasses.value(name, 0.0) + pass.milliseconds;
            frame += pass.milliseconds;
            giMs_ += belongsToGi(name) ? pass.milliseconds * frameWeight_ : 0;
            reflectionsMs_ += name.starts_with("reflections.") ? pass.milliseconds * frameWeight_ : 0;
            shadowsMs_ += name.starts_with("shadows.") ? pass.milliseconds * frameWeight_ : 0;
            prtMs_ += name.starts_with("prt.") ? pass.milliseconds * frameWeight_ : 0;
            resolveMs_ += isResolve ? pass.milliseconds * frameWeight_ : 0;
            ddgi += name.starts_with("ddgi.") || (isCache && !gathers) ? pass.milliseconds : 0;
        }
        frameMs_ += frame * frameWeight_;
        ddgiMs_ += ddgi * frameWeight_;
        if (frame > worstFrameMs_) {
            worstFrameMs_ = frame;
            worstFramePasses_ = std::move(framePasses);
        }
        worstDdgiMs_ = std::max(worstDdgiMs_, ddgi);
        rays_ += probes.lightRays * frameWeight_;
        relitProbes_ += prt.relitProbes * frameWeight_;
        relitSurfels_ += prt.relitSurfels * frameWeight_;
        awake_ += probes.awakeProbes * frameWeight_;
        settled_ += probes.settled * frameWeight_;
    }

    void addCpuTimes(double edits, double scene, double rest) {
        worstEditsMs_ = std::max(worstEditsMs_, edits);
        worstSceneMs_ = std::max(worstSceneMs_, scene);
        worstRecordMs_ = std::max(worstRecordMs_, rest);
        cpuSceneMs_ += (edits + scene) * frameWeight_;
        cpuRecordMs_ += rest * frameWeight_;
    }

    Json toJson() const {
        const double traceMs = passes_.value("ddgi.trace", 0.0);
        return {{"frame_ms", frameMs_},
                {"worst_frame_ms", worstFrameMs_},
                {"gi_ms", giMs_},
                {"reflections_ms", reflectionsMs_},
                {"shadows_ms", shadowsMs_},
                {"ddgi_ms", ddgiMs_},
                {"worst_ddgi_ms", worstDdgiMs_},
                {"prt_ms", prtMs_},
                {"resolve_ms", resolveMs_},
                {"cpu_scene_ms", cpuSceneMs_},
                {"cpu_record_ms", cpuRecordMs_},
                {"worst_cpu_edits_ms", worstEditsMs_},
                {"worst_cpu_scene_record_ms", worstSceneMs_},
                {"worst_cpu_record_ms", worstRecordMs_},
                {"passes", passes_},
                {"worst_frame_passes", worstFramePasses_},
                {"probe_rays_per_frame", rays_},
                {"probe_rays_per_second", traceMs > 0 ? rays_ / traceMs * 1e3 : 0},
                {"awake_probes", awake_},
                {"settled", settled_},
                {"relit_probes", relitProbes_},
                {"relit_surfels", relitSurfels_}};
    }

private:
    double frameWeight_;
    Json passes_ = Json::object(), worstFramePasses_ = Json::object();
    double frameMs_ = 0, worstFrameMs_ = 0, ddgiMs_ = 0, worstDdgiMs_ = 0, rays_ = 0, awake_ = 0;
    double giMs_ = 0, reflectionsMs_ = 0, shadowsMs_ = 0;
    double settled_ = 0, worstEditsMs_ = 0, worstSceneMs_ = 0, worstRecordMs_ = 0;
    double prtMs_ = 0, resolveMs_ = 0, relitProbes_ = 0, relitSurfels_ = 0, cpuSceneMs_ = 0, cpuRecordMs_ = 0;
};

void printTable(const Json& report) {
    const auto figure = [&](const char* key) { return report[key].get<double>(); };
    fmt::print("{}\n{}x{}, {} triangles; first frame {:.2f} s after launch\n", report["device"].get<std::string>(),
               figure("width"), figure("height"), figure("triangles"), figure("first_frame_s"));
    const bool isDdgi = figure("cascades") > 0;
    if (isDdgi) {
        fmt::print(
            "{} probes in {} cascades from {:.3g} apart, {:.0f} awake; {:.0f} rays a frame, {:.3g} billion a second\n",
            figure("probes"), figure("cascades"), figure("probe_spacing"), figure("awake_probes"),
            figure("probe_rays_per_frame"), figure("probe_rays_per_second") / 1e9);
    } else if (figure("probes") > 0) {
        fmt::print("{} PRT probes; {:.0f} and {:.0f} surfels relit a frame\n", figure("probes"), figure("relit_probes"),
                   figure("relit_surfels"));
    }
    fmt::print("\n{:<24}{:>10}\n", "pass", "ms");
    for (const auto& [name, milliseconds] : report["passes"].items()) {
        fmt::print("{:<24}{:>10.3f}\n", name, milliseconds.get<double>());
    }
    if (isDdgi) {
        fmt::print("{:<24}{:>10.3f}  worst {:.3f}\n", "all ddgi", figure("ddgi_ms"), figure("worst_ddgi_ms"));
    } else if (figure("probes") > 0) {
        fmt::print("{:<24}{:>10.3f}\n", "all prt", figure("prt_ms"));
    }
    fmt::print("{:<24}{:>10.3f}\n", "all resolve", figure("resolve_ms"));
    fmt::print("{:<24}{:>10.3f}\n", "all GI", figure("gi_ms"));
    fmt::print("{:<24}{:>10.3f}\n", "all reflections", figure("reflections_ms"));
    fmt::print("{:<24}{:>10.3f}\n", "all shadows", figure("shadows_ms"));
    fmt::print("{:<24}{:>10.3f}  worst {:.3f}\n", "frame", figure("frame_ms"), figure("worst_frame_ms"));
    fmt::print("{:<24}{:>10.3f}  worst {:.3f} in edits, {:.3f} in its record\n", "CPU: the scene",
               figure("cpu_scene_ms"), figure("worst_cpu_edits_ms"), figure("worst_cpu_scene_record_ms"));
    fmt::print("{:<24}{:>10.3f}  worst {:.3f}\n", "CPU: recording the rest", figure("cpu_record_ms"),
               figure("worst_cpu_record_ms"));
    fmt::print("\n{:<24}{:>10}\n", "memory", "MB");
    for (const auto& [name, megabytes] : report["memory_mb"].items()) {
        fmt::print("{:<24}{:>10.2f}\n", name, megabytes.get<double>());
    }
    fmt::print("{:<24}{:>10.2f}\n", "all GI", figure("gi_memory_mb"));
    if (report.contains("error")) {
        const auto printError = [](const char* name, const Json& judged) {
            fmt::print("{:<24}{:>10.1f}  the reference's own noise {:.1f}\n", name, 100 * judged["error"].get<double>(),
                       100 * judged["noise"].get<double>());
        };
        fmt::print("\n{:<24}{:>10}\n", "error of the last frame", "%");
        printError("indirect light", report);
        printError("picture", report["picture"]);
    }
}

Json measureTimes(Settings settings, std::chrono::steady_clock::time_point launch) {
    const uint32_t warmup = settings.warmup;
    const uint32_t frames = settings.frames;
    const bool timestamps = settings.timestamps;
    HeadlessSession session(std::move(settings), {.timePasses = timestamps});
    renderer::Renderer renderer = session.createRenderer();
    const auto ddgiStatistics = [&] {
        return session.lighting().ddgi() != nullptr ? session.lighting().ddgi()->statistics() : DdgiStatistics();
    };

    const auto prtStatistics = [&] {
        return session.lighting().prt() != nullptr ? session.lighting().prt()->statistics() : PrtStatistics();
    };

    // A frame's GPU times and statistics arrive late, when the frame that reuses its resources begins.
    const uint32_t delay = renderer::VulkanDevice::framesInFlight;
    FrameAverages averages(frames);
    BenchMotion motion(session);
    std::chrono::duration<double> firstFrame{};
    Progress progress(warmup + frames + delay);
    for (uint32_t frame = 0; frame < warmup + frames + delay; ++frame) {
        const double movingMs = motion.move(frame);
        session.frame([&](VkCommandBuffer commands) { renderer.record(commands, session.viewParams()); });
        if (frame == 0) {
            session.finish();
            firstFrame = std::chrono::steady_clock::now() - launch;
        }
        if (frame >= warmup + delay) {
            averages.add(session.vulkan().context().passTimes(), ddgiStatistics(), prtStatistics());
            const double sceneMs = session.lighting().sceneTime.count();
            averages.addCpuTimes(movingMs + session.streamingMs, sceneMs, session.recordingTime.count() - sceneMs);
        }
        progress.show(frame + 1);
    }
    session.finish();
    progress.clear();

    Json report = {{"device", session.vulkan().deviceInfo().name},
                   {"tracer", session.vulkan().usesRayQuery() ? "ray-query" : "compute"},
                   {"width", session.settings.size.x},
                   {"height", session.settings.size.y},
                   {"triangles", session.triangleCount()},
                   {"frames", frames},
                   {"first_frame_s", firstFrame.count()},
                   {"probes", ddgiStatistics().probes + prtStatistics().loadedProbes},
                   {"cascades", ddgiStatistics().cascades},
                   {"probe_spacing", ddgiStatistics().spacing}};
    report.update(averages.toJson());
    double giBytes = 0;
    for (const MemoryUse& use : session.vulkan().context().memoryUse()) {
        if (use.bytes != 0) {
            report["memory_mb"][std::string(use.name)] = static_cast<double>(use.bytes) / megabyte;
        }
        giBytes += belongsToGi(use.name) ? static_cast<double>(use.bytes) : 0;
    }
    report["gi_memory_mb"] = giBytes / megabyte;
    return report;
}

} // namespace

void bench(Settings settings, std::chrono::steady_clock::time_point launch) {
    const bool json = settings.json;
    Json report = measureTimes(settings, launch);
    if (settings.measuresError) {
        report.update(errorOfBench(std::move(settings)));
    }
    json ? printJson(report) : printTable(report);
}

} // namespace aglow::app
