#pragma once

#include "renderer/renderer.h"

namespace aglow::app {

bool isImagePath(const std::filesystem::path& path); ///< Whether `writeImage` knows its extension.

/// Throws now if `writeImage` would fail later because of the extension or the folder, or because the format
/// cannot hold the look's transparent sky.
void requireImagePath(const std::filesystem::path& path, const renderer::Look& look = {});

/// Writes the last frame of `left`. If `right` is given, its frame supplies the columns from `column` on.
void writeImage(const std::filesystem::path& path, renderer::VulkanDevice& vulkan, const renderer::Renderer& left,
                const renderer::Renderer* right = nullptr, uint32_t column = 0);

} // namespace aglow::app
