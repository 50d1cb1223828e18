#include "devices/amd_report.h"

#include "support/all_shaders.h"

#include "ddgi/records.h"
#include "denoise/records.h"
#include "gpu/capabilities.h"
#include "gpu/pipelines.h"
#include "probes/records.h"
#include "reflections/records.h"
#include "renderer/vulkan_instance.h"
#include "scene/records.h"
#include "shadows/records.h"

#include <fmt/format.h>
#include <vulkan/vulkan.h>

#include <set>

namespace aglow::tests {
namespace {

using Figures = std::map<std::string, uint64_t>;

// The values to try for a specialisation constant, from the lightest to the heaviest.
std::vector<uint32_t> valuesOf(std::string_view shader, uint32_t id) {
    struct Choice {
        std::string_view prefix;
        uint32_t id;
        std::vector<uint32_t> values;
    };
    using namespace scene;
    static const std::vector<Choice> choices{{"", SPEC_GEOMETRY, {0, HAS_INSTANCES, HAS_INSTANCES | READS_TEXELS}},
                                             {"", SPEC_SEE_THROUGH, {0, MASKS, MASKS_AND_TRANSPARENCY}},
                                             {"", SPEC_LOCAL_LIGHTS, {0, PUNCTUAL_LIGHTS, PUNCTUAL_AND_AREA_LIGHTS}},
                                             {"ddgi.", ddgi::SPEC_SAMPLING, {0, 1, 2, 3, 4}},
                                             {"ddgi.", ddgi::SPEC_RAYS_PER_PROBE, {64, 256}},
                                             {"denoise.filter", denoise::SPEC_FILTER_PASS, {0, 1, 2}},
                                             {"reflections.", reflections::SPEC_BOUNCES, {1, 3, 8}},
                                             {"shadows.", shadows::SPEC_SAMPLER, {0, 1, 2, 3}},
                                             {"shadows.", shadows::SPEC_TAPS, {1, 4, 16}}};
    const auto found = std::ranges::find_if(
        choices, [&](const Choice& choice) { return shader.starts_with(choice.prefix) && choice.id == id; });
    return found != choices.end() ? found->values : std::vector{0U, 1U};
}

// All combinations would be tens of thousands. So each variant has the scene that needs the most code, and either all
// the pass's own constants at their last values or all at their first. From the former, each constant then takes each
// of its values in turn. For the slow shaders that trace, only the kind of probes does so, unless `isThorough`.
std::set<gpu::SpecConstants> variantsOf(const gpu::Shader& shader, const gpu::Program& program, bool isThorough) {
    gpu::SpecConstants first{};
    gpu::SpecConstants last{};
    for (uint32_t id = 0; id < last.size(); ++id) {
        last[id] = valuesOf(shader.name, id).back();
        first[id] = id < probes::SPEC_BAKED ? last[id] : valuesOf(shader.name, id).front();
    }
    std::set variants{program.ownOf(first), program.ownOf(last)};
    for (uint32_t id = 0; id < last.size(); ++id) {
        gpu::SpecConstants variant = last;
        for (const uint32_t value : valuesOf(shader.name, id)) {
            variant[id] = value;
            if (isThorough || !shader.traces() || id == probes::SPEC_BAKED) {
                variants.insert(program.ownOf(variant));
            }
        }
    }
    return variants;
}

// RADV's null device compiles, but can run nothing. So it gets no Context.
class NullDevice {
public:
    NullDevice() : info(instance_.devices().front()) {
        VkPhysicalDeviceFeatures features{};
        enableRequiredFeatures(features);
        VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, nullptr, VK_TRUE};
        const VkPhysicalDeviceRayQueryFeaturesKHR queries{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR,
                                                          &statistics, VK_TRUE};
        std::vector<const char*> extensions(rayQueryExtensions.begin(), rayQueryExtensions.end());
        extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
        const VkDeviceCreateInfo creation{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                          .pNext = &queries,
                                          .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                          .ppEnabledExtensionNames = extensions.data(),
                                          .pEnabledFeatures = &features};
        check(vkCreateDevice(info.handle, &creation, nullptr, &device_), "open " + info.name);
    }
    NullDevice(const NullDevice&) = delete;
    NullDevice& operator=(const NullDevice&) = delete;
    ~NullDevice() { vkDestroyDevice(device_, nullptr); }

    gpu::Functions functions(bool rayQuery) const {
        return gpu::Functions({instance_.handle(), info.handle, device_, vkGetInstanceProcAddr, 1, VK_NULL_HANDLE,
                               false, false, rayQuery});
    }

    Figures figuresOf(VkPipeline pipeline) const {
        const auto query = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
            vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableStatisticsKHR"));
        const VkPipelineExecutableInfoKHR which{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, 0};
        Figures figures;
        for (const auto& statistic : renderer::listOf<VkPipelineExecutableStatisticKHR>(query, device_, &which)) {
            figures[statistic.name] = statistic.value.u64;
        }
        return figures;
    }

private:
    renderer::VulkanInstance instance_;
    VkDevice device_ = VK_NULL_HANDLE;

public:
    const renderer::DeviceInfo info;
};

// The most of each figure over a shader's pipelines, but the fewest waves.
Figures worstFiguresOf(const NullDevice& device, const gpu::Shader& shader, bool rayQuery, bool isThorough) {
    const gpu::Functions vk = device.functions(rayQuery);
    const gpu::Program program(vk, VK_NULL_HANDLE, shader);
    Figures worst{{"Subgroups per SIMD", UINT64_MAX}};
    for (const gpu::SpecConstants& constants : variantsOf(shader, program, isThorough)) {
        for (const auto& [name, value] :
             device.figuresOf(*program.compile(constants, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR))) {
            worst[name] = name == "Subgroups per SIMD" ? std::min(worst[name], value) : std::max(worst[name], value);
        }
        ++worst["Pipelines"];
    }
    return worst;
}

} // namespace

bool reportOnAmd(std::string_view prefix, bool isThorough) {
    const NullDevice device;
    constexpr const char* row = "{:40} {:>9} {:>5} {:>5} {:>7} {:>6} {:>7} {:>6} {:>13} {}\n";
    fmt::print("{}, {}\n", device.info.name, device.info.driver);
    fmt::print(row, "Shader", "Pipelines", "VGPRs", "Waves", "Scratch", "LDS", "Code", "Spills", "Scalar spills", "");
    bool holds = true;
    for (const gpu::Shader* shader : allShaders()) {
        for (const bool rayQuery : {false, true}) {
            if (!std::string_view(shader->name).starts_with(prefix) || (rayQuery && !shader->traces())) {
                continue;
            }
            const Figures worst = worstFiguresOf(device, *shader, rayQuery, isThorough);
            // A vector register spills to memory. A scalar one only moves to a lane of a vector register.
            const uint64_t spills = worst.at("Spilled VGPRs");
            // With ray queries the driver keeps its own stacks in shared memory too.
            const bool isGood = spills == 0 && (rayQuery || worst.at("LDS size") <= gpu::libraryNeeds.sharedBytes);
            fmt::print(row, shader->name + std::string(rayQuery ? ", ray queries" : ""), worst.at("Pipelines"),
                       worst.at("VGPRs"), worst.at("Subgroups per SIMD"), worst.at("Scratch size"),
                       worst.at("LDS size"), worst.at("Code size"), spills, worst.at("Spilled SGPRs"),
                       isGood ? "" : "FAILS");
            holds = holds && isGood;
        }
    }
    return holds;
}

} // namespace aglow::tests
