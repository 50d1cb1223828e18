// Which movers make probes be placed again, and what the others do to the light.
#include "support/support.h"

namespace aglow::tests {
namespace {

ModelMesh turned(ModelMesh mesh) {
    for (vec3& position : mesh.positions) {
        position = glm::rotate(glm::mat4(1), 0.7F, {0, 1, 0}) * vec4(position, 1);
    }
    return mesh;
}

TEST(ProbeMovers, DoorsAndRoomsCostPlacementButPeopleAndCratesDoNot) {
    Model model = coloredFurnace();
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.5F));
    setup.run(4);
    // Whether it costs placement to add a mover, move it or remove it.
    const auto placesProbes = [&](const ModelMesh& shape, MoverKind kind, const dvec3& scale = dvec3(1)) {
        const auto poseAt = [&](double x) {
            return toTransform(glm::scale(glm::translate(dmat4(1), {x, 0.1, 2}), scale));
        };
        const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = shape.positions, .indices = shape.indices}));
        const InstanceHandle mover = orThrow(
            setup.scene.addInstance({.mesh = mesh, .worldFromMesh = poseAt(1), .dynamic = true, .moverKind = kind}));
        uint32_t placementRays = 0;
        for (int frame = 0; frame < 8; ++frame) {
            setup.run(1);
            placementRays += setup.statistics().budgetedRays - setup.statistics().lightRays;
            if (frame < 2) {
                orThrow(frame == 0 ? setup.scene.setTransform(mover, poseAt(1.2)) : setup.scene.removeInstance(mover));
            }
        }
        return placementRays != 0;
    };
    const ModelMesh person = box(vec3(0), {0.5F, 1.8F, 0.3F});
    const ModelMesh door = box(vec3(0), {0.9F, 2, 0.05F});
    ModelMesh spreadArms = person;
    assets::addBox(spreadArms, {-0.65F, 1.4F, 0.1F}, {1.15F, 1.5F, 0.2F});

    EXPECT_FALSE(placesProbes(person, MoverKind::Automatic));
    EXPECT_FALSE(placesProbes(box(vec3(0), vec3(0.8F)), MoverKind::Automatic)) << "a crate";
    EXPECT_FALSE(placesProbes(spreadArms, MoverKind::Automatic, dvec3(0.5))) << "its box is flat, but mostly empty";
    EXPECT_FALSE(placesProbes(door, MoverKind::Prop));
    EXPECT_TRUE(placesProbes(door, MoverKind::Automatic));
    EXPECT_TRUE(placesProbes(turned(door), MoverKind::Automatic)) << "a door that was modelled ajar";
    EXPECT_TRUE(placesProbes(box(vec3(0), vec3(1)), MoverKind::Automatic, {0.9, 2, 0.05})) << "a scaled cube";
    EXPECT_TRUE(placesProbes(room(vec3(0), vec3(2)), MoverKind::Automatic)) << "a lift";
    EXPECT_TRUE(placesProbes(person, MoverKind::Wall));
    EXPECT_TRUE(failsWith(setup.scene.addInstance({.mesh = setup.handles.meshes[0], .moverKind = MoverKind{3}}),
                          ErrorCode::InvalidArgument, "MoverKind"));
}

// The crate glows like the walls, so the room stays a furnace. Inside it is dark.
TEST(ProbeMovers, ProbesThatAPropSwallowsKeepTheRoomsLight) {
    Model model = coloredFurnace();
    assets::addObject(model, "crate", box({1.1F, 0.05F, 1.1F}, {2, 1.9F, 2}), model.materials[0].material);
    model.instances[1].dynamic = true;
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1));
    setup.measureAt({{{2.05, 0, 1.5}}, {{1.5, 0, 1}}, {{1.5, 1.9, 1.5}}, {{2, 1, 1.5}, {1, 0, 0}}});
    EXPECT_THAT(setup.run(16), allNear(furnaceIrradiance(), 0.02F));
}

} // namespace
} // namespace aglow::tests
