#pragma once

#include "base/handle_pool.h"
#include "base/index_list.h"
#include "gpu/mirrored_buffer.h"
#include "scene/material_features.h"
#include "scene/materials/atlas.h"
#include "scene/materials/lobe_table.h"
#include "scene/materials/luminance_map.h"

namespace aglow::scene {

struct MaterialData {
    Material description;
    IndexList users{}; ///< Its instances.
};

/// The alpha below which a material has a hole. One that blends has holes too, so that rays need not stop at them.
inline float cutoffOf(const Material& material) {
    return std::max(material.alphaCutoff, material.blendsAlpha ? 1e-3F : 0.0F);
}

/// Materials and their textures.
class Materials {
public:
    Materials(gpu::Device& device, const SceneOptions& options);

    TextureHandle addTexture(const Texture& texture);
    TextureHandle addTexture(const GpuTexture& texture);
    void removeTexture(TextureHandle handle);

    MaterialHandle add(const Material& material);
    void set(MaterialHandle handle, const Material& material);
    void remove(MaterialHandle handle);

    /// No handle gives the default material.
    MaterialData& operator[](MaterialHandle handle) { return handle ? materials_[handle] : default_; }
    const MaterialData& operator[](MaterialHandle handle) const { return handle ? materials_[handle] : default_; }
    static uint32_t recordIndex(MaterialHandle handle) { return handle ? handle.index + 1 : 0; }

    const LuminanceMap& luminanceOf(TextureHandle handle) const { return textures_[handle].luminance; }

    const MaterialFeatures& features() const { return features_; }

    Atlas atlas;
    LobeTable lobeTable;
    gpu::MirroredBuffer<MaterialRecord> records;

private:
    struct TextureData {
        Range tile;
        uvec2 blocks{0}; ///< If the tile holds each texel as a block, how many.
        TextureFilter magFilter = TextureFilter::Linear;
        TextureContent content = TextureContent::Color;
        LuminanceMap luminance{};
        uint32_t users = 0;
    };

    MaterialRecord checkedRecord(const Material& material) const;
    TextureRecord checkedRecord(const TextureUse& use) const;
    void requireContents(const Material& material) const;
    void noteFeatures(const Material& material);
    void countUses(const Material& material, int change);

    HandlePool<TextureHandle, TextureData> textures_{"texture"};
    HandlePool<MaterialHandle, MaterialData> materials_{"material"};
    MaterialData default_;
    MaterialFeatures features_;
};

} // namespace aglow::scene
