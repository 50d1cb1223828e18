#pragma once

#include <string_view>

namespace aglow::tests {

/// Compiles the pipelines of the shaders whose names begin with `prefix` on the first device, which must be RADV's.
/// Prints each shader's worst figures. Returns false if one spills to memory, or has more shared memory than stated.
bool reportOnAmd(std::string_view prefix, bool isThorough);

} // namespace aglow::tests
