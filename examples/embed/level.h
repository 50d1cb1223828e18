// A yard of boxes, its daylight and its cameras.
#pragma once

#include <glm/glm.hpp>

#include <vector>

struct Vertex {
    glm::vec3 position, normal;
};

struct Block {
    glm::vec3 centre, halfSize, albedo;
    bool moves = false;
    bool isMirror = false; ///< Polished metal. The others are matte.
};

struct View {
    glm::mat4 worldFromView, clipFromView;
};

struct Level {
    Level();
    void animate(float share);             ///< From 0 to 1.
    void writeObj(const char* stem) const; ///< For `aglow render` to draw the same.

    std::vector<Vertex> cube; ///< From -1 to 1.
    std::vector<Block> blocks;
    glm::vec3 toSun = glm::normalize(glm::vec3(0.5F, 0.8F, 0.3F));
    float sunIrradiance = 3;
    glm::vec3 sky{0.2F, 0.3F, 0.5F};
    View camera{}, sun{}; ///< Both with reversed Z.
};
