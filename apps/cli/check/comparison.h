// Compares a technique's light with the reference's, and attributes the error to the parts of the light.
#pragma once

#include "assets/images.h"
#include "assets/model.h"

#include <array>

namespace aglow::app {

/// A pixel for each square of `side` pixels, with their mean. Squares at the right and bottom edges may be smaller.
assets::FloatImage reduced(const assets::FloatImage& image, uint32_t side);
assets::ByteImage reduced(const assets::ByteImage& image, uint32_t side);

/// a first + b second.
assets::FloatImage weightedSum(assets::FloatImage first, const assets::FloatImage& second, float a = 1, float b = 1);

/// The light that a view's surfaces reflect: the outputs of these names. The sky and emitters that the camera sees are
/// in none of them.
struct LightImages {
    assets::FloatImage direct, indirect;
    assets::FloatImage specular; ///< The specular part of the other two. It is empty if it was not rendered.

    assets::FloatImage whole() const { return weightedSum(direct, indirect); }
    LightImages reducedBy(uint32_t side) const;
};

enum class Part { Direct, Diffuse, Reflections };

/// As the report spells them.
inline constexpr std::array partNames{"direct", "diffuse", "reflections"};

/// Each is a mean over channels of a difference divided by (reference + 0.1 mean(reference)).
struct Errors {
    double error = 0;              ///< |ours - reference|.
    double signedError = 0;        ///< Positive for a leak.
    double noise = 0;              ///< What the reference's own noise would give a perfect picture as its `error`.
    std::array<double, 3> parts{}; ///< The `error` of each Part alone. Parts may cancel, so their sum can be larger.

    void add(const Errors& other, double weight);
    std::vector<Part> mainParts() const; ///< The largest, then any that are nearly as large.
};

struct Comparison {
    uvec2 size{};
    std::vector<Errors> blocks;
    Errors mean;
    double energy = 1; ///< sum(ours) / sum(reference).

    /// Under a 3 x 3 tent filter. An error in a single block may be noise or an edge.
    Errors around(uvec2 block) const;
    std::vector<uvec2> spots() const;            ///< The blocks of the worst leaks, then of the worst dark spots.
    assets::ByteImage heat(uint32_t side) const; ///< Reduced by `side`. Red is too bright, and blue too dark.
};

/// The two things that are judged.
struct Comparisons {
    Comparison indirect, picture;

    const Comparison& worse() const { return picture.mean.error > indirect.mean.error ? picture : indirect; }
    double error() const { return worse().mean.error; }
};

/// All three have a pixel for each block. `halfway` is the reference after half of its paths.
Comparisons compare(const LightImages& ours, const LightImages& reference, const LightImages& halfway);

/// The error of one image of indirect light against another.
double differenceOf(const assets::FloatImage& image, const assets::FloatImage& reference);

} // namespace aglow::app
