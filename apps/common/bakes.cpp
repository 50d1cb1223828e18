#include "common/bakes.h"

#include "assets/files.h"
#include "renderer/lighting.h"

#include <aglow/bakefile.h>

#include <fstream>

namespace aglow::app {

bool isBake(const std::string& path) {
    if (assets::lowerCaseExtension(path) == ".bake") {
        return true;
    }
    constexpr std::string_view magic = "AGLOWPRT";
    std::string start(magic.size(), ' ');
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) &&
           std::ifstream(path, std::ios::binary).read(start.data(), magic.size()) && start == magic;
}

Bake readBake(const std::string& path) {
    assets::requireReadable(path);
    try {
        return orThrow(orThrow(BakeFile::open(path)).all());
    } catch (const Failure& failure) {
        throw std::runtime_error(path + ": " + failure.what());
    }
}

size_t writeBake(const std::filesystem::path& path, const Bake& bake) {
    const std::vector<std::byte> bytes = orThrow(encodeBake(bake));
    assets::writeFile(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return bytes.size();
}

Json describeBake(const BakeIndex& index) {
    const BakeStatistics all = index.statistics();
    return {{"probe_spacing", all.spacing},
            {"blocks", all.blocks},
            {"leaves", all.leaves},
            {"probes", all.probes},
            {"moved_probes", all.movedProbes},
            {"invalid_corners", all.invalidCorners},
            {"surfels", all.surfels},
            {"clusters", all.clusters},
            {"entries", all.entries},
            {"gpu_bytes", all.gpuBytes}};
}

void printBake(const Json& report) {
    for (const auto& [key, value] : report.items()) {
        std::string label = key;
        std::ranges::replace(label, '_', ' ');
        fmt::print("{:<20}{}\n", label,
                   value.is_number_float() ? fmt::format("{:.3g}", value.get<double>()) : value.dump());
    }
}

} // namespace aglow::app
