#include "sampling/sampler_table.h"

namespace aglow::sampling {

std::span<const uint32_t> samplerTable() {
    static constexpr uint32_t table[] = {
#include "sampler_table.inc"
    };
    return table;
}

} // namespace aglow::sampling
