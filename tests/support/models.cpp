#include "support/models.h"

namespace aglow::tests {

ModelMesh box(const vec3& min, const vec3& max) {
    ModelMesh mesh;
    assets::addBox(mesh, min, max);
    return mesh;
}

ModelMesh room(const vec3& min, const vec3& max) {
    return assets::insideOut(box(min, max));
}

ModelMesh quad(const vec3& corner, const vec3& u, const vec3& v) {
    ModelMesh mesh;
    assets::addQuad(mesh, corner, u, v);
    return mesh;
}

Model coloredFurnace(const dmat4& worldFromRoom, const vec3& albedo) {
    Model model;
    assets::addObject(model, "room", room(vec3(0), roomSize), {.albedo = rgb(albedo), .emission = rgb(warm)},
                      worldFromRoom);
    return model;
}

Model furnace(float albedo, const dmat4& worldFromRoom) {
    Model model;
    assets::addObject(model, "room", room(vec3(0), roomSize), {.albedo = grey(albedo), .emission = grey(1)},
                      worldFromRoom);
    return model;
}

Model floorOnly(float halfWidth, const Material& material) {
    Model model;
    assets::addObject(model, "floor", quad({-halfWidth, 0, -halfWidth}, {0, 0, 2 * halfWidth}, {2 * halfWidth, 0, 0}),
                      material);
    return model;
}

Model floorAndWall() {
    Model model = floorOnly(floorHalfWidth);
    assets::addObject(model, "wall", quad({-4.5F, 0, -4}, {0, 3, 0}, {0, 0, 5}), {.emission = rgb(warm)});
    return model;
}

Model lampInSphere(bool facingInward) {
    ModelMesh sphere;
    assets::addSphere(sphere, vec3(0), 2, 48);
    Model model;
    assets::addObject(model, "sphere", facingInward ? assets::insideOut(sphere) : sphere, {.albedo = rgb(wallAlbedo)});
    model.lights.push_back({{.intensity = rgb(warm, 10)}});
    return model;
}

const assets::ModelTexture& finishMapOf(const Model& model, size_t material, TextureUse Material::*slot) {
    const std::vector<assets::FinishMap>& maps = model.materials.at(material).maps;
    return model.textures.at(maps.at(std::ranges::find(maps, slot, &assets::FinishMap::slot) - maps.begin()).texture);
}

std::vector<Point> wallPoints(const vec3& size, float inset, const dmat4& worldFromRoom) {
    std::vector<Point> points;
    for (int wall = 0; wall < 6; ++wall) {
        const int axis = wall / 2;
        for (int i = 0; i < 9; ++i) {
            const ivec2 cell(i % 3, i / 3);
            dvec3 fraction(0);
            fraction[(axis + 1) % 3] = cell.x / 2.0;
            fraction[(axis + 2) % 3] = cell.y / 2.0;
            dvec3 position = glm::mix(dvec3(inset), dvec3(size - inset), fraction);
            dvec4 normal(0);
            position[axis] = wall % 2 == 0 ? 0 : size[axis];
            normal[axis] = wall % 2 == 0 ? 1 : -1;
            points.push_back({transformPoint(worldFromRoom, position), worldFromRoom * normal});
        }
    }
    return points;
}

} // namespace aglow::tests
