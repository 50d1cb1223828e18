// Hands Aglow's shaders to other vendors' compilers. .ci/check-shaders runs it.
#include "devices/amd_report.h"
#include "support/all_shaders.h"

#include "assets/files.h"

#include <fmt/format.h>

namespace {

void writeSpirv(const std::filesystem::path& path, std::span<const uint32_t> words) {
    aglow::assets::writeFile(path, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

} // namespace

int main(int argumentCount, char** arguments) try {
    const std::vector<std::string_view> words(arguments + 1, arguments + argumentCount);
    if (words.size() == 2 && words[0] == "spirv") {
        for (const aglow::gpu::Shader* shader : aglow::tests::allShaders()) {
            writeSpirv(fmt::format("{}/{}.spv", words[1], shader->name), shader->spirv);
            if (shader->traces()) {
                writeSpirv(fmt::format("{}/{}.ray-query.spv", words[1], shader->name), shader->rayQuerySpirv);
            }
        }
        return 0;
    }
    if (!words.empty() && words.size() <= 2 && words[0] == "amd") {
        return aglow::tests::reportOnAmd(words.size() == 2 ? words[1] : "", words.size() == 2) ? 0 : 1;
    }
    (void)std::fputs(
        "usage: aglow_shaders spirv FOLDER | amd [PREFIX]\n"
        "With a PREFIX, even an empty one, the shaders whose names begin with it are compiled in more variants.\n",
        stderr);
    return 2;
} catch (const std::exception& failure) {
    (void)std::fprintf(stderr, "aglow_shaders: %s\n", failure.what());
    return 1;
}
