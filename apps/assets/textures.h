// From the images that a model's materials name to the textures that they use.
#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// For loaders. Returns its index, or nothing if it has no image at all. Equal ones are merged when they are decoded,
/// and unused ones left out.
std::optional<size_t> addTexture(Model& model, TextureSource source);

/// For loaders. Gives one of a material's other slots a texture, and returns false if the source has no image. The slot
/// decides whether it is colour or data.
bool addFinishMap(Model& model, ModelMaterial& entry, TextureUse Material::*slot, TextureSource source,
                  const TextureUse& use);

ImageSource unreadableImage(std::string name, std::string cause);

/// A scale and an offset of coordinates whose v runs up the image, for a mesh whose v has been turned to run down.
std::array<float, 6> textureFromUpwardUv(vec2 scale, vec2 offset);

/// Decodes each texture, and shrinks it at once to the size at which all of them fit a scene's atlas.
/// Those that cannot be read are left out, with one warning.
void decodeTextures(Model& model);

} // namespace aglow::assets
