#include "streaming.h"

#include <glm/gtc/matrix_transform.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace {

constexpr float yardWidth = 8;
constexpr int firstYard = -4;
constexpr int framesPerYard = 6;
constexpr int stillFrames = 32;
constexpr size_t loadedYards = 3;

// Stands in for an engine's job system, with one worker.
class Jobs {
public:
    void add(std::function<void()> task) {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
        changed_.notify_one();
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
            const std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::function<void()>> tasks_;
    std::jthread worker_{[this](const std::stop_token& stop) { work(stop); }};
};

// The yards that are loaded: the level draws them, and the scene traces them.
class Street {
public:
    Street(std::vector<Block> yard, Level& level, Lighting& lighting)
        : yard_(std::move(yard)), level_(level), scene_(lighting.scene) {
        for (const Block& block : yard_) {
            paints_.push_back(lighting.addPaint(block));
        }
    }

    // Each block comes as a mesh of its own, as if from a file. Once there are enough yards, the oldest goes.
    void load(int number) {
        for (size_t i = 0; i < yard_.size(); ++i) {
            Block& block = level_.blocks.emplace_back(yard_[i]);
            block.centre.x += yardWidth * static_cast<float>(number);
            std::vector<glm::vec3> corners;
            corners.reserve(level_.cube.size());
            for (const Vertex& vertex : level_.cube) {
                corners.push_back(block.centre + block.halfSize * vertex.position);
            }
            const aglow::MeshHandle mesh = *must(scene_.addMesh({.positions = corners}));
            loaded_.emplace_back(mesh, *must(scene_.addInstance({mesh, paints_[i]})));
        }
        while (loaded_.size() > loadedYards * yard_.size()) {
            must(scene_.removeInstance(loaded_.front().second));
            must(scene_.removeMesh(loaded_.front().first));
            loaded_.pop_front();
            level_.blocks.erase(level_.blocks.begin());
        }
    }

private:
    std::vector<Block> yard_;
    Level& level_;
    aglow::Scene& scene_;
    std::vector<aglow::MaterialHandle> paints_;
    std::deque<std::pair<aglow::MeshHandle, aglow::InstanceHandle>> loaded_;
};

void compileAhead(Lighting& lighting) {
    must(lighting.scene.compile());
    must(lighting.ddgi.compile());
    must(lighting.resolve.compile(lighting.ddgi, lighting.resolveFrame));
    must(lighting.reflections.compile(lighting.ddgi, lighting.reflectionFrame));
    must(lighting.shadows.compile(lighting.shadowFrame));
}

} // namespace

void flyDownStreet(Gpu& gpu, Level& level, Targets& targets) {
    std::vector<Block> yard = std::exchange(level.blocks, {});
    Jobs jobs;
    Lighting lighting(gpu, level, [&](std::function<void()> task) { jobs.add(std::move(task)); });
    Raster raster(gpu, level, targets, lighting.ddgi.descriptorSetLayout());
    Street street(std::move(yard), level, lighting);
    const View camera = level.camera;
    const View sun = level.sun;

    const auto frame = [&](float x, bool savesLight = false) {
        const glm::mat4 shift = glm::translate(glm::mat4(1), {x, 0, 0});
        level.camera.worldFromView = shift * camera.worldFromView;
        level.sun.worldFromView = shift * sun.worldFromView;
        VkCommandBuffer commands = gpu.beginFrame();
        raster.drawDepths(commands);
        raster.shade(commands, lighting.record(commands, level, targets), false);
        if (savesLight) {
            must(lighting.ddgi.recordSnapshot(commands));
        }
        gpu.submitFrame();
    };

    // Behind the loading screen. Pipelines are made for what the scene holds, so one frame comes first.
    street.load(firstYard - 1);
    street.load(firstYard);
    frame(yardWidth * firstYard);
    compileAhead(lighting);

    for (int step = firstYard * framesPerYard; step <= stillFrames; ++step) {
        const float x = yardWidth * static_cast<float>(std::min(step, 0)) / framesPerYard;
        if (step <= 0 && step % framesPerYard == 0) {
            street.load(step / framesPerYard + 1);
            must(lighting.scene.setOrigin({x, 0, 0}));
        }
        if (step == -2 * framesPerYard) { // The player opens the menu.
            must(lighting.ddgi.setOptions({.spacing = 1, .maxProbes = 15000, .rayBudget = 100000}));
            must(lighting.reflections.setOptions({.bounces = 2}));
        }
        frame(x, step == stillFrames);
    }

    // A saved game holds these bytes. When it is loaded, new probes have their light in the first frame.
    check(vkDeviceWaitIdle(gpu.device));
    const std::vector<std::byte> light = *must(lighting.ddgi.snapshot());
    lighting.ddgi = *must(aglow::Ddgi::create(lighting.scene, {.spacing = 1}));
    must(lighting.ddgi.restore(light));
    frame(0);
    check(vkDeviceWaitIdle(gpu.device));
}
