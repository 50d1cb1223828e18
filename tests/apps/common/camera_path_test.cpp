#include "support/support.h"

#include "common/camera_path.h"

namespace aglow::tests {
namespace {

dvec3 headingOf(const assets::Viewpoint& view) {
    return glm::normalize(view.target - view.eye);
}

TEST(CameraPath, ItPassesSmoothlyThroughItsKeysAndStaysBetweenThem) {
    std::mt19937 engine(7);
    const auto random = [&](double min, double max) { return std::uniform_real_distribution(min, max)(engine); };
    const auto point = [&] { return dvec3{random(-9, 9), random(-9, 9), random(-9, 9)}; };
    std::map<std::string, app::Bookmark> bookmarks{{"not on the path", {dvec3(1e3), dvec3(0)}}};
    std::vector<app::Bookmark> keys;
    for (float time = 0; keys.size() < 20; time += static_cast<float>(random(0.5, 4))) {
        keys.push_back({point(), point(), static_cast<float>(random(20, 90)), time});
        bookmarks[std::to_string(engine())] = keys.back(); // The names are in no order.
    }

    const app::CameraPath path(bookmarks);
    ASSERT_TRUE(path.exists());
    EXPECT_EQ(path.seconds(), keys.back().time);
    constexpr double instant = 1e-5;
    for (size_t i = 0; i < keys.size(); ++i) {
        const double time = keys[i].time.value();
        const assets::Viewpoint key = keys[i].viewpoint();
        const assets::Viewpoint at = path.viewpointAt(time);
        EXPECT_LT(glm::distance(at.eye, key.eye) + glm::distance(at.target, key.target), 1e-9);
        EXPECT_DOUBLE_EQ(at.fovDegrees, key.fovDegrees);

        // The velocity has no step, at the two ends either.
        const assets::Viewpoint before = path.viewpointAt(time - instant);
        const assets::Viewpoint after = path.viewpointAt(time + instant);
        EXPECT_LT(glm::length(after.eye - 2.0 * at.eye + before.eye) / instant, 0.02);
        EXPECT_LT(glm::length(headingOf(after) - 2.0 * headingOf(at) + headingOf(before)) / instant, 0.02);

        const app::Bookmark& next = keys[std::min(i + 1, keys.size() - 1)];
        WorldBox span{key.eye, key.eye};
        span.grow(next.viewpoint().eye);
        for (int step = 0; step < 16; ++step) {
            EXPECT_LT(distanceTo(span, path.viewpointAt(glm::mix(time, double{next.time.value()}, step / 16.0)).eye),
                      1e-9);
        }
    }
}

TEST(CameraPath, ItTurnsTheShorterWayAndCutsBetweenKeysOfOneTime) {
    const app::CameraPath path({{"a", {dvec3(0), dvec3(1, 0, -9), 60, 0}},
                                {"b", {dvec3(0), dvec3(-1, 0, -9), 60, 2}},
                                {"c", {dvec3(5), dvec3(0), 60, 2}},
                                {"d", {dvec3(5), dvec3(0), 60, 3}}});
    EXPECT_LT(glm::distance(headingOf(path.viewpointAt(1)), dvec3(0, 0, -1)), 1e-9);
    EXPECT_EQ(path.viewpointAt(1.999).eye, dvec3(0));
    EXPECT_EQ(path.viewpointAt(2).eye, dvec3(5));
    EXPECT_FALSE(app::CameraPath({{"a", {dvec3(0), dvec3(1), 60, 1}}, {"b", {dvec3(1), dvec3(0), 60, 1}}}).exists());
}

} // namespace
} // namespace aglow::tests
