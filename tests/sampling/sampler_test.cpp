// The shadow sampler: stratification, and the spectrum of its error.
#include "support/support.h"

#include "assets/files.h"
#include "assets/process.h"
#include "base/access.h"
#include "tests/shaders.h"

#include <complex>

namespace aglow::tests {
namespace {

#include <aglow/shaders/detail/sampler_layout.glsl>

constexpr size_t side = AGLOW_TILE_SIZE;
constexpr size_t pixelCount = side * side;

using Table = std::vector<uint32_t>;

Table ownTable() {
    return {shadowSamplerTable().begin(), shadowSamplerTable().end()};
}

std::vector<vec4> tapsOf(const Table& table, uint32_t kind, uint32_t frame, uint32_t taps) {
    gpu::Device& device = *implOf(vulkan().context());
    const gpu::Buffer noise(device, "tests.sampler", table.size() * sizeof(uint32_t));
    gpu::Buffer points(device, "tests.sampler", pixelCount * taps * sizeof(vec4));
    const gpu::Buffer readback(device, "tests.sampler", points.size(), gpu::Memory::Readback);
    vulkan().frame([&](VkCommandBuffer commands) {
        gpu::Recorder recorder(device, commands, "tests.upload");
        recorder.upload(noise, std::as_bytes(std::span(table)));
        const uvec3 use(kind, frame, taps);
        recorder.pass(shaders::sampler_points).reads(noise).writes(points).constants(use).run(side, side);
        recorder.copy(points, readback);
    });
    vulkan().waitUntilIdle();
    return {readback.mapped<vec4>().begin(), readback.mapped<vec4>().end()};
}

// Whether the points form a (0, m, 2)-net: each elementary interval of area 1 / count holds exactly one.
bool isStratified(std::span<const vec4> points) {
    for (size_t columns = 1; columns <= points.size(); columns *= 2) {
        const vec2 boxes(columns, points.size() / columns);
        std::set<std::pair<int, int>> filled;
        for (const vec4& point : points) {
            filled.emplace(point.x * boxes.x, point.y * boxes.y);
        }
        if (filled.size() != points.size()) {
            return false;
        }
    }
    return true;
}

// The mean power of a tile's errors: in x over frequencies up to 1/8 cycle per pixel, and in y over all frequencies
// (by Parseval's theorem).
glm::dvec2 powerOf(const std::vector<double>& errors) {
    constexpr int maxCycles = side / 8;
    const auto wave = [](int cycles, size_t position) {
        return std::polar(1.0, 2 * std::numbers::pi * cycles * static_cast<double>(position) / side);
    };
    double low = 0;
    int lowCount = 0;
    for (int u = -maxCycles; u <= maxCycles; ++u) {
        std::array<std::complex<double>, side> rows{};
        for (size_t x = 0; x < side; ++x) {
            const std::complex<double> turn = wave(u, x);
            for (size_t y = 0; y < side; ++y) {
                rows.at(y) += errors[y * side + x] * turn;
            }
        }
        const auto maxV = static_cast<int>(std::sqrt(maxCycles * maxCycles - u * u));
        for (int v = -maxV; v <= maxV; ++v, ++lowCount) {
            std::complex<double> sum;
            for (size_t y = 0; y < side; ++y) {
                sum += rows.at(y) * wave(v, y);
            }
            low += std::norm(sum);
        }
    }
    return {low / lowCount, std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0)};
}

// Low-frequency power over mean power: 1 for white noise, and less for blue. The integrands are random straight edges
// across the disc, other than those that the table was optimised for.
double lowFrequencyRatio(const Table& table, uint32_t kind, uint32_t frame, uint32_t taps) {
    const std::vector<vec4> points = tapsOf(table, kind, frame, taps);
    Random random(7);
    glm::dvec2 power(0);
    for (int edge = 0; edge < 64; ++edge) {
        const float angle = random.between(0, 2 * pi);
        const float offset = random.between(-1, 1);
        const vec4 across(0, 0, std::cos(angle), std::sin(angle));
        std::vector<double> errors(pixelCount, -discFractionBeyond(offset));
        for (size_t i = 0; i < points.size(); ++i) {
            errors[i / taps] += glm::dot(points[i], across) > offset ? 1.0 / taps : 0;
        }
        power += powerOf(errors);
    }
    return power.x / power.y;
}

TEST(Sampler, SobolPointsAreStratifiedInEveryAlignedRun) {
    std::vector<vec4> points;
    for (const uint32_t word : shadowSamplerTable().subspan(AGLOW_SOBOL_START, AGLOW_SOBOL_POINTS)) {
        points.emplace_back(vec2(word >> 16U, word & 0xFFFFU) / 65536.0F, 0, 0);
    }
    for (size_t count = 2; count <= points.size(); count *= 2) {
        for (size_t first = 0; first < points.size(); first += count) {
            ASSERT_TRUE(isStratified(std::span(points).subspan(first, count))) << count << " from " << first;
        }
    }
}

TEST(Sampler, EachPixelsBlueTapsAreStratifiedInEveryFrameAndWhiteOnesAreNot) {
    const auto stratifiedPixels = [](uint32_t kind, uint32_t frame, uint32_t taps) {
        const std::vector<vec4> points = tapsOf(ownTable(), kind, frame, taps);
        size_t count = 0;
        for (size_t pixel = 0; pixel < pixelCount; ++pixel) {
            count += isStratified(std::span(points).subspan(pixel * taps, taps)) ? 1 : 0;
        }
        return count;
    };
    for (const uint32_t taps : {2, 4, 16}) {
        EXPECT_EQ(stratifiedPixels(AGLOW_BLUE, 0, taps), pixelCount);
        EXPECT_EQ(stratifiedPixels(AGLOW_BLUE, 77, taps), pixelCount);
    }
    EXPECT_EQ(stratifiedPixels(AGLOW_WHITE, 0, 16), 0U);
}

TEST(Sampler, ErrorIsBlue) {
    const Table table = ownTable();
    EXPECT_LT(lowFrequencyRatio(table, AGLOW_BLUE, 0, 1), 0.25);
    EXPECT_LT(lowFrequencyRatio(table, AGLOW_BLUE, 0, 4), 0.40);
    EXPECT_LT(lowFrequencyRatio(table, AGLOW_SOBOL, 0, 1), 0.5);
    EXPECT_NEAR(lowFrequencyRatio(table, AGLOW_WHITE, 0, 1), 1, 0.1);
    for (const uint32_t frame : {1, 2, 3, 5, 10, 37, 200}) {
        EXPECT_LT(lowFrequencyRatio(table, AGLOW_BLUE, frame, 1), 0.55) << frame;
        EXPECT_LT(lowFrequencyRatio(table, AGLOW_BLUE, frame, 4), 0.55) << frame;
    }
}

TEST(Sampler, ShuffledKeysAreNotBlue) {
    Table table = ownTable();
    std::shuffle(table.begin(), table.begin() + pixelCount, std::mt19937(1));
    EXPECT_GT(lowFrequencyRatio(table, AGLOW_BLUE, 0, 1), 0.8);
    EXPECT_GT(lowFrequencyRatio(table, AGLOW_BLUE, 0, 4), 0.8);
}

TEST(Sampler, TheGeneratorPrintsTheTable) {
    const Scratch scratch;
    ASSERT_EQ(assets::runProcess({.arguments = {AGLOW_NOISE_COMMAND}, .outputFile = scratch.path("table")}).status, 0);
    std::string table = assets::readFile(scratch.path("table"));
    std::erase(table, '\r'); // Windows adds them.
    EXPECT_TRUE(table == assets::readFile(AGLOW_SOURCE_DIR "/src/sampling/sampler_table.inc"));
}

} // namespace
} // namespace aglow::tests
