// aglow_peer SCENE [--option=value ...] traces the same rays through the driver's ray-tracing pipeline and through
// Aglow, and prints their times as JSON. It fails if their hits differ. The options are those of `aglow bench`.
#include "driver.h"
#include "rays.h"

#include "assets/trial_run.h"
#include "bench/shaders.h"
#include "common/console.h"
#include "common/level.h"
#include "common/report.h"
#include "common/request.h"
#include "common/validation.h"

namespace aglow::bench {
namespace {

using Record = std::function<void(VkCommandBuffer)>;

constexpr size_t groupSize = 64;
constexpr float toleranceInScenes = 1e-4F;
constexpr double maxDiffering = 1e-4; // Rays that graze an edge.

// All static and opaque.
assets::Model plainModel(const app::Settings& settings) {
    assets::Model model = assets::loadModel(settings.scene, settings.load);
    std::ranges::fill(model.materials, assets::ModelMaterial());
    std::ranges::for_each(model.instances, [](assets::ModelInstance& instance) { instance.dynamic = false; });
    model.textures.clear();
    return model;
}

std::vector<vec3> cornersOf(const assets::Model& model, const dvec3& origin) {
    std::vector<vec3> corners;
    for (const assets::ModelInstance& instance : model.instances) {
        const assets::ModelMesh& mesh = model.meshes[instance.mesh];
        for (const uint32_t index : mesh.indices) {
            corners.emplace_back(transformPoint(relativeTo(instance.worldFromMesh, origin), mesh.positions[index]));
        }
    }
    return corners;
}

// Every thread of a group gets the same one of its rays. They take as many steps as before on average, but no thread
// waits for another, and all read the same nodes. No reordering of the rays could do better.
std::vector<Ray> withoutDivergence(std::vector<Ray> rays) {
    for (size_t group = 0; group < rays.size() / groupSize; ++group) {
        const std::span own = std::span(rays).subspan(group * groupSize, groupSize);
        std::ranges::fill(own, Ray(own[group % (groupSize - 1)]));
    }
    return rays;
}

class Race {
public:
    Race(renderer::VulkanDevice& vulkan, app::Level& level, uint32_t repeats)
        : vulkan_(vulkan), scene_(level.scene()), driver_(vulkan, cornersOf(level.model(), scene_.origin())),
          repeats_(repeats), tolerance_(toleranceInScenes * static_cast<float>(largest(scene_.bounds().size()))) {}

    // Returns Aglow's distances.
    std::vector<float> run(const char* name, std::vector<Ray> rays, uint32_t kind) {
        require(!rays.empty(), "there are no rays to trace");
        const size_t count = rays.size();
        const size_t paddedCount = (count + groupSize - 1) / groupSize * groupSize;
        rays.resize(paddedCount, rays.back());
        gpu::Device& device = scene_.device();
        const gpu::Buffer input(device, "bench.rays", rays.size() * sizeof(Ray));
        gpu::Buffer output(device, "bench.rays", rays.size() * sizeof(float));
        upload(input, rays);
        driver_.prepare(input, output, kind == scene::SHADOW_RAY);

        const double theirTime = timeOf([&](VkCommandBuffer commands) { driver_.record(commands, rays.size()); });
        const std::vector<float> theirs = take(output);
        gpu::SpecConstants kindOfRay{};
        kindOfRay[gpu::FIRST_PASS_SPEC_ID] = kind;
        const Record ourPass = [&](VkCommandBuffer commands) {
            gpu::Recorder(device, commands, "bench.upload")
                .pass(shaders::trace)
                .uses(scene_.bindings())
                .specialise(kindOfRay)
                .reads(input)
                .writes(output)
                .run(paddedCount);
        };
        const double ourTime = timeOf(ourPass);
        std::vector<float> ours = take(output);
        upload(input, withoutDivergence(std::move(rays)));
        const double floorTime = timeOf(ourPass);

        size_t differing = 0;
        for (size_t i = 0; i < count; ++i) {
            differing += (ours[i] < 0) != (theirs[i] < 0) || std::abs(ours[i] - theirs[i]) > tolerance_ ? 1 : 0;
        }
        report[name] = {{"rays", count},
                        {"driver_ms", theirTime},
                        {"aglow_ms", ourTime},
                        {"floor_ms", floorTime},
                        {"differing", differing}};
        agrees &= static_cast<double>(differing) <= std::ceil(maxDiffering * static_cast<double>(count));
        return ours;
    }

    app::Json report;
    bool agrees = true;

private:
    void upload(const gpu::Buffer& buffer, const std::vector<Ray>& rays) {
        vulkan_.frame([&](VkCommandBuffer commands) {
            gpu::Recorder(scene_.device(), commands, "bench.upload").upload(buffer, std::as_bytes(std::span(rays)));
        });
        vulkan_.waitUntilIdle();
    }

    // The median, after as many runs to warm up.
    double timeOf(const Record& record) {
        const gpu::Functions& vk = scene_.device().vk;
        const VkQueryPoolCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
        const gpu::Owned<VkQueryPool> pool(vk, vk.CreateQueryPool, vk.DestroyQueryPool, info, "create timers");
        std::vector<double> times;
        for (uint32_t run = 0; run < 2 * repeats_; ++run) {
            vulkan_.frame([&](VkCommandBuffer commands) {
                vkCmdResetQueryPool(commands, *pool, 0, 2);
                vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pool, 0);
                record(commands);
                vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pool, 1);
            });
            vulkan_.waitUntilIdle();
            std::array<uint64_t, 2> ticks{};
            check(vkGetQueryPoolResults(vulkan_.device(), *pool, 0, 2, sizeof(ticks), ticks.data(), sizeof(uint64_t),
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                  "read the timers");
            times.push_back(1e-6 * scene_.device().limits.timestampPeriod * static_cast<double>(ticks[1] - ticks[0]));
        }
        std::sort(times.begin() + repeats_, times.end());
        return times[repeats_ + repeats_ / 2];
    }

    // Leaves zeros, so that one tracer's answers cannot pass for the other's.
    std::vector<float> take(const gpu::Buffer& buffer) {
        const gpu::Buffer readback(scene_.device(), "bench.rays", buffer.size(), gpu::Memory::Readback);
        vulkan_.frame([&](VkCommandBuffer commands) {
            gpu::Recorder recorder(scene_.device(), commands, "bench.upload");
            recorder.copy(buffer, readback);
            recorder.clear(buffer);
        });
        vulkan_.waitUntilIdle();
        return {readback.mapped<float>().begin(), readback.mapped<float>().end()};
    }

    renderer::VulkanDevice& vulkan_;
    scene::SceneView scene_;
    Driver driver_;
    uint32_t repeats_;
    float tolerance_;
};

app::Settings settingsFrom(std::span<char*> arguments) {
    app::Request request{app::Bench};
    request.set("frames", "21");
    request.set("max-probes", "10648");
    for (const std::string_view argument : arguments) {
        if (const size_t equals = argument.find('='); argument.starts_with("--") && equals != std::string_view::npos) {
            request.set(argument.substr(2, equals - 2), std::string(argument.substr(equals + 1)));
        } else {
            request.scene = argument;
        }
    }
    require(!request.scene.empty(), "usage: aglow_peer SCENE [--option=value ...]");
    return app::settingsOf(request);
}

void race(const app::Settings& settings) {
    app::Validation validation;
    renderer::VulkanDevice vulkan(Driver::withNeeds(validation.vulkanOptions(settings, false)));
    app::Level level(vulkan.context(), plainModel(settings), settings);
    vulkan.frame([&](VkCommandBuffer commands) { orThrow(level.scene().record(commands)); });
    Race race(vulkan, level, settings.frames);

    const dvec3 origin = toGlm(level.scene().origin());
    const WorldBox bounds = level.model().bounds();
    const Aabb box{bounds.min - origin, bounds.max - origin};
    const std::vector<Ray> probes = probeRays(box, static_cast<uint32_t>(std::cbrt(settings.ddgi.maxProbes + 0.5)));
    const std::vector<float> distances = race.run("probe", probes, scene::INDIRECT_RAY);
    const vec3 toSun = glm::normalize(toGlm(level.sun(settings).toSun));
    race.run("shadow", shadowRays(probes, distances, toSun, toleranceInScenes * largest(box.size())),
             scene::SHADOW_RAY);
    race.run("primary", primaryRays(level.viewpoint(settings), settings.size, origin), scene::CAMERA_RAY);

    race.report["device"] = vulkan.deviceInfo().name;
    app::printJson(race.report);
    validation.requireNoMessages();
    require(race.agrees, "the hits differ");
}

} // namespace
} // namespace aglow::bench

int main(int argumentCount, char** arguments) {
    aglow::assets::Trial::serve(std::span(arguments, argumentCount));
    aglow::app::useUtf8Console();
    try {
        aglow::bench::race(aglow::bench::settingsFrom(std::span(arguments, argumentCount).subspan(1)));
        return 0;
    } catch (const std::exception& error) {
        (void)std::fprintf(stderr, "aglow_peer: %s\n", error.what());
        return 1;
    }
}
