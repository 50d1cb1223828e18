#include "level.h"

#include <glm/gtc/matrix_transform.hpp>

#include <fstream>
#include <string>

using glm::vec3;

Level::Level()
    : blocks{{{0, -0.1F, 0}, {4, 0.1F, 4}, vec3(0.8F)},
             {{-3, 1.5F, 0}, {0.1F, 1.5F, 3}, {0.8F, 0.2F, 0.2F}},
             {{0, 1.5F, -3}, {3, 1.5F, 0.1F}, vec3(0.8F)},
             {{0, 3.1F, -1.8F}, {3.1F, 0.1F, 1.3F}, vec3(0.8F)},
             {{2.8F, 1.5F, -0.7F}, {0.15F, 1.5F, 0.15F}, vec3(0.8F)},
             {{-2.85F, 1.3F, 0.6F}, {0.03F, 0.9F, 1.3F}, vec3(0.8F), false, true},
             {{0, 0.6F, 0}, vec3(0.6F), {0.2F, 0.8F, 0.2F}, true}} {
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes(1);
        const float side = face < 3 ? 1 : -1;
        const vec3 normal = side * axes[face % 3];
        for (const glm::vec2 at : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
            cube.push_back({normal + side * at.x * axes[(face + 1) % 3] + at.y * axes[(face + 2) % 3], normal});
        }
    }
    camera = {glm::inverse(glm::lookAt(vec3(3, 2.4F, 6.5F), {0, 1, 0}, {0, 1, 0})),
              glm::perspectiveRH_ZO(glm::radians(45.0F), 16.0F / 9, 100.0F, 0.1F)};
    camera.clipFromView[1][1] *= -1;
    sun = {glm::inverse(glm::lookAt(10.0F * toSun, vec3(0), {0, 1, 0})),
           glm::orthoRH_ZO(-6.0F, 6.0F, 6.0F, -6.0F, 20.0F, 0.0F)};
    animate(0);
}

void Level::animate(float share) {
    blocks.back().centre.x = glm::mix(1.5F, -1.0F, share);
}

void Level::writeObj(const char* stem) const {
    std::ofstream shapes(std::string(stem) + ".obj");
    std::ofstream colors(std::string(stem) + ".mtl");
    shapes << "mtllib " << stem << ".mtl\n";
    for (size_t number = 0; const Block& block : blocks) {
        colors << "newmtl m" << ++number << "\nKd " << block.albedo.r << ' ' << block.albedo.g << ' ' << block.albedo.b
               << (block.isMirror ? "\nPm 1\nPr 0\n" : "\n");
        shapes << "usemtl m" << number << '\n';
        for (size_t count = 0; const Vertex& vertex : cube) {
            const vec3 at = block.centre + block.halfSize * vertex.position;
            shapes << "v " << at.x << ' ' << at.y << ' ' << at.z << (++count % 3 == 0 ? "\nf -3 -2 -1\n" : "\n");
        }
    }
}
