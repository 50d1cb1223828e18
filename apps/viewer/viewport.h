#pragma once

#include "renderer/ray_casting.h"
#include "viewer/gui.h"
#include "viewer/selection.h"

namespace aglow::app {

/// Where the picture lies in the window.
struct Layout {
    /// If the user has chosen a size, the picture takes its shape, so that it shows just what will be rendered.
    explicit Layout(vec2 besidePanel, std::optional<uvec2> frameSize = {}) : area(besidePanel), size(besidePanel) {
        if (frameSize) {
            const vec2 scales = area / vec2(*frameSize);
            size = glm::max(glm::round(vec2(*frameSize) * std::min(scales.x, scales.y)), 1.0F);
            corner = glm::floor((area - size) / 2.0F);
        }
    }

    vec2 area; ///< All that the panel leaves, from the window's top left.
    vec2 corner{0}, size;
};

/// The part of the window that shows the scene, in one frame. Its coordinates are ImGui's: window pixels from the top
/// left.
class Viewport {
public:
    Viewport(Session& session, const Layout& inWindow)
        : layout(inWindow), view(session.viewpoint()), session_(session), cameraModel_(view, layout.size) {}

    /// A world-space point's position in the viewport. Empty if it is behind the camera.
    std::optional<vec2> project(const dvec3& point) const {
        const dvec3 projected = cameraModel_.pixelFromPoint(point)[3];
        return projected.z > 1e-9 ? std::optional(vec2(glm::dvec2(projected) / projected.z) + 0.5F + layout.corner)
                                  : std::nullopt;
    }

    /// The width that one window pixel covers at a point's depth.
    double worldUnitsPerPixel(const dvec3& point) const {
        return cameraModel_.pixelAngle() * (view.height > 0 ? 1 : std::abs(glm::dot(point - view.eye, axes()[2])));
    }

    dmat3 axes() const { return toGlm(cameraModel_.camera().worldFromView); } ///< Right, up and back.

    std::optional<dvec3> pointUnderMouse() const { return underMouse(&renderer::Renderer::pointAt); }
    std::optional<uint32_t> instanceUnderMouse() const { return underMouse(&renderer::Renderer::instanceAt); }

    renderer::CastRay rayUnderMouse() const {
        const auto [origin, direction] =
            assets::rayThrough(view, layout.size.x / layout.size.y, {mouseInPicture().x, 1 - mouseInPicture().y});
        return {origin, direction};
    }

    const Layout layout;
    const assets::Viewpoint view;

private:
    vec2 mouseInPicture() const {
        return glm::clamp((vec2(ImGui::GetMousePos()) - layout.corner) / layout.size, 0.0F, 1.0F);
    }

    template <typename T>
    std::optional<T> underMouse(std::optional<T> (renderer::Renderer::*read)(renderer::VulkanDevice&, uvec2)
                                    const) const {
        const renderer::Renderer* shown = session_.splitView().left();
        if (shown == nullptr) {
            return std::nullopt;
        }
        return (shown->*read)(session_.vulkan(),
                              glm::min(uvec2(mouseInPicture() * vec2(shown->size())), shown->size() - 1U));
    }

    Session& session_;
    renderer::CameraModel cameraModel_;
};

} // namespace aglow::app
