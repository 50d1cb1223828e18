// The scenes that need no file.
#include "assets/loaders.h"
#include "assets/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

namespace aglow::assets {
namespace {

ModelMesh quad(const vec3& corner, const vec3& u, const vec3& v) {
    ModelMesh mesh;
    addQuad(mesh, corner, u, v);
    return mesh;
}

// The atrium: a court open to the sky, between two arcades of two storeys. In metres.
constexpr int bays = 6;
constexpr float bay = 3;
constexpr float halfLength = bays * bay / 2;
constexpr float courtSide = 3;
constexpr float outerSide = 6;
constexpr float storey = 4;
constexpr float springing = 2.3F; // Where the arches begin.
constexpr float pier = 0.25F;     // Half the width of what carries them.

void addColumn(ModelMesh& mesh, const vec3& foot) {
    addBox(mesh, foot + vec3(-0.3F, 0, -0.3F), foot + vec3(0.3F, 0.2F, 0.3F));
    addBox(mesh, foot + vec3(-0.3F, springing - 0.15F, -0.3F), foot + vec3(0.3F, springing, 0.3F));
    addSheet(mesh, {20, 1}, [&](vec2 at) {
        const float radius = 0.22F - 0.04F * at.y;
        return foot + vec3(radius * std::sin(2 * glm::pi<float>() * at.x), at.y * springing,
                           radius * std::cos(2 * glm::pi<float>() * at.x));
    });
}

// The wall over one bay, with a round arch cut out of it. `foot` is on the floor, in the middle of the bay.
void addArch(ModelMesh& mesh, const vec3& foot) {
    const auto curve = [&](float u, float z) {
        const float radius = bay / 2 - pier;
        return foot +
               vec3(-radius * std::cos(glm::pi<float>() * u), springing + radius * std::sin(glm::pi<float>() * u), z);
    };
    const auto face = [&](float u, float v, float z) {
        const vec3 onCurve = curve(u, z);
        return vec3(onCurve.x, glm::mix(onCurve.y, foot.y + storey, v), onCurve.z);
    };
    addSheet(mesh, {16, 1}, [&](vec2 at) { return curve(at.x, pier * (2 * at.y - 1)); });
    addSheet(mesh, {16, 1}, [&](vec2 at) { return face(at.x, at.y, pier); });
    addSheet(mesh, {16, 1}, [&](vec2 at) { return face(1 - at.x, at.y, -pier); });
}

void addArcade(ModelMesh& plaster, ModelMesh& stone, float side, float floor) {
    const float z = side * courtSide;
    for (int i = 0; i <= bays; ++i) {
        const float x = static_cast<float>(i) * bay - halfLength;
        addColumn(stone, {x, floor, z});
        addBox(plaster, {x - pier, floor + springing, z - pier}, {x + pier, floor + storey, z + pier});
        if (i < bays) {
            addArch(plaster, {x + bay / 2, floor, z});
        }
    }
    const auto [near, far] = std::minmax({side * (courtSide - 0.4F), side * outerSide});
    addBox(plaster, {-halfLength, floor + storey, near}, {halfLength, floor + storey + 0.3F, far});
}

ModelMesh banner(float x, float side) {
    ModelMesh mesh;
    addSheet(mesh, {24, 6}, [&](vec2 at) {
        const float folds = (0.02F + 0.07F * at.y) * std::sin(8 * glm::pi<float>() * at.x);
        return vec3(x + 1.7F * (at.x - 0.5F), 7.6F - 4.4F * at.y, side * (courtSide - 0.55F) + folds);
    });
    return mesh;
}

void addBanners(Model& model) {
    const std::array<Rgb, 3> dyes{{{0.05F, 0.25F, 0.75F}, {0.85F, 0.55F, 0.05F}, {0.06F, 0.55F, 0.25F}}};
    for (size_t i = 0; i < 2 * dyes.size(); ++i) {
        const float x = (static_cast<float>(i) - 2) * bay + (i % 2 == 0 ? 1.5F : -1.5F);
        addObject(model, "banner", banner(x, i % 2 == 0 ? -1 : 1),
                  {.albedo = dyes[(i / 2 + i % 2) % 3], .doubleSided = true});
    }
}

void addBuilding(ModelMesh& plaster, ModelMesh& stone) {
    constexpr float height = 2 * (storey + 0.3F);
    for (const float side : {-1.0F, 1.0F}) {
        addArcade(plaster, stone, side, 0);
        addArcade(plaster, stone, side, height / 2);
        const float z = side * (outerSide + 0.15F);
        const float x = side * (halfLength + 0.15F);
        addBox(plaster, {-halfLength, 0, z - 0.15F}, {halfLength, height, z + 0.15F});
        addBox(plaster, {x - 0.15F, 0, -outerSide - 0.3F}, {x + 0.15F, height, outerSide + 0.3F});
    }
}

// One colour's squares of a chequered floor, a metre wide. They reach under the walls.
ModelMesh floorTiles(int parity) {
    ModelMesh mesh;
    constexpr ivec2 reach(halfLength + 1, outerSide + 1);
    for (int x = -reach.x; x < reach.x; ++x) {
        for (int z = -reach.y + ((x + parity) & 1); z < reach.y; z += 2) {
            addQuad(mesh, vec3(x, 0, z), {0, 0, 1}, {1, 0, 0});
        }
    }
    return mesh;
}

} // namespace

Model buildCornellBox() {
    const Material white{.albedo = {0.75F, 0.73F, 0.7F}};
    Model model;
    addObject(model, "floor", quad({-1, 0, -1}, {0, 0, 2}, {2, 0, 0}), white);
    addObject(model, "ceiling", quad({-1, 2, -1}, {2, 0, 0}, {0, 0, 2}), white);
    addObject(model, "back", quad({-1, 0, -1}, {2, 0, 0}, {0, 2, 0}), white);
    addObject(model, "left", quad({-1, 0, -1}, {0, 2, 0}, {0, 0, 2}), {.albedo = {0.7F, 0.08F, 0.06F}});
    addObject(model, "right", quad({1, 0, -1}, {0, 0, 2}, {0, 2, 0}), {.albedo = {0.12F, 0.5F, 0.12F}});
    addObject(model, "lamp", quad({-0.3F, 1.995F, -0.3F}, {0.6F, 0, 0}, {0, 0, 0.6F}),
              {.albedo = {}, .emission = {12, 10.5F, 8}});
    ModelMesh block;
    addBox(block, {-0.3F, 0, -0.3F}, {0.3F, 1.2F, 0.3F});
    addObject(model, "block", block, white, glm::rotate(glm::translate(dmat4(1), {-0.35, 0, -0.3}), 0.35, {0, 1, 0}));
    ModelMesh ball;
    addSphere(ball, {0.42F, 0.36F, 0.3F}, 0.36F, 48);
    addObject(model, "ball", ball, white);
    model.cameras.push_back({"front", {.eye = {0, 1, 3.7}, .target = {0, 1, 0}, .fovDegrees = 40}});
    return model;
}

Model buildAtrium() {
    ModelMesh plaster;
    ModelMesh stone;
    ModelMesh floor;
    ModelMesh carpet;
    addBuilding(plaster, stone);
    addBox(floor, {-halfLength - 0.3F, -0.3F, -outerSide - 0.3F}, {halfLength + 0.3F, 0, outerSide + 0.3F});
    addBox(carpet, {-halfLength, 0, -2.4F}, {halfLength, 0.02F, -0.6F});
    addBox(stone, {2.2F, 0, 0.2F}, {3.4F, 0.5F, 1.4F});
    addSphere(stone, {2.8F, 1.3F, 0.8F}, 0.8F, 48);

    Model model;
    addObject(model, "walls", plaster, {.albedo = {0.78F, 0.74F, 0.66F}});
    addObject(model, "columns", stone, {.albedo = {0.8F, 0.79F, 0.76F}});
    addObject(model, "floor", floor, {.albedo = {0.55F, 0.47F, 0.38F}});
    addObject(model, "carpet", carpet, {.albedo = {0.72F, 0.1F, 0.05F}});
    addBanners(model);
    model.cameras.push_back({"court", {.eye = {-8.2, 1.7, 1.6}, .target = {2, 3, -1.6}, .fovDegrees = 62}});
    return model;
}

Model buildLobby() {
    ModelMesh plaster;
    ModelMesh stone;
    addBuilding(plaster, stone);
    addBox(stone, {0.4F, 0, -0.3F}, {1.6F, 0.5F, 0.9F});
    Model model;
    addObject(model, "walls", plaster, {.albedo = {0.78F, 0.74F, 0.66F}});
    addObject(model, "columns", stone, {.albedo = {0.8F, 0.79F, 0.76F}, .roughness = 0.3F, .specular = 1});
    addObject(model, "light tiles", floorTiles(0),
              {.albedo = {0.66F, 0.63F, 0.58F}, .roughness = 0.1F, .specular = 1, .ior = 1.7F});
    addObject(model, "dark tiles", floorTiles(1),
              {.albedo = {0.1F, 0.1F, 0.11F}, .roughness = 0.1F, .specular = 1, .ior = 1.7F});
    addBanners(model);

    const auto addBall = [&](const char* name, const vec3& centre, float radius, const Material& material) {
        ModelMesh ball;
        addSphere(ball, centre, radius, 96);
        addObject(model, name, ball, material);
    };
    addBall("steel ball", {1, 1.4F, 0.3F}, 0.9F, {.albedo = {0.9F, 0.9F, 0.9F}, .metallic = 1, .roughness = 0});
    addBall("gold ball", {-3.6F, 0.55F, 1.9F}, 0.55F, {.albedo = {1, 0.77F, 0.34F}, .metallic = 1, .roughness = 0.25F});
    addBall("copper ball", {-2.4F, 0.35F, 0.35F}, 0.35F,
            {.albedo = {0.95F, 0.64F, 0.54F}, .metallic = 1, .roughness = 0.12F});

    // A folding screen of stained glass, in a brass frame.
    const std::array<Rgb, 3> stains{{{0.95F, 0.2F, 0.15F}, {0.95F, 0.75F, 0.15F}, {0.2F, 0.55F, 0.95F}}};
    const std::array<vec3, 4> feet{{{-4.9F, 0, -2}, {-4.2F, 0, -1.5F}, {-3.9F, 0, -0.7F}, {-3.1F, 0, -0.4F}}};
    constexpr float paneHeight = 2.1F;
    ModelMesh frame;
    for (size_t i = 0; i < feet.size(); ++i) {
        addBox(frame, feet[i] - vec3(0.02F, 0, 0.02F), feet[i] + vec3(0.02F, paneHeight + 0.1F, 0.02F));
        if (i < stains.size()) {
            addObject(model, "pane", quad(feet[i] + vec3(0, 0.05F, 0), feet[i + 1] - feet[i], {0, paneHeight, 0}),
                      {.albedo = stains[i], .doubleSided = true, .roughness = 0, .specular = 1, .transmission = 1});
        }
    }
    addObject(model, "frame", frame, {.albedo = {0.9F, 0.75F, 0.4F}, .metallic = 1, .roughness = 0.3F});
    model.cameras.push_back({"court", {.eye = {-8.2, 1.5, 1.2}, .target = {2, 1.9, -1}, .fovDegrees = 56}});
    return model;
}

} // namespace aglow::assets
