#pragma once

#include "renderer/points.h"

#include <filesystem>

namespace aglow::app {

/// Rows of x,y,z,nx,ny,nz, parted by commas, semicolons or tabs. A header may name the columns in any order.
std::vector<renderer::Point> readPoints(const std::filesystem::path& path);

} // namespace aglow::app
