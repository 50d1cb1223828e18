// The baker: its octree, where it puts probes, and what it refuses.
#include "support/support.h"

#include "base/access.h"
#include "prt/data/baked.h"
#include "renderer/baking.h"

namespace aglow::tests {
namespace {

using prt::Cell;

Result<Bake> bakeOf(TestScene& setup, const BakeOptions& options) {
    return guarded([&] { return renderer::bake(vulkan(), setup.scene, options); });
}

BakeOptions layout(float spacing) {
    return {.spacing = spacing, .layoutOnly = true};
}

// The bake must consist of one block.
std::vector<Cell> leavesOf(const Bake& bake) {
    std::vector<Cell> cells;
    for (const prt::Leaf& leaf : implOf(bake.blocks.at(0))->leaves) {
        cells.push_back(prt::cellOf(leaf.code).value());
    }
    return cells;
}

TEST(Baking, CellCodesAreTheDocumentedOnes) {
    EXPECT_EQ(prt::codeOf({}), 0x400U);
    EXPECT_EQ(prt::codeOf({{2, 1, 3}, 8}), 0x3C000100U);
    EXPECT_EQ(prt::codeOf({{700, 300, 800}, 0}), 0x3C473681U);
    for (const uint32_t none : {0U, 0x800U, 0xC00U, 0x80000001U, 0x3C000300U}) {
        EXPECT_FALSE(prt::cellOf(none)) << none;
    }
}

TEST(Baking, AnyCellSurvivesItsCodeAndIsItsChildrensParent) {
    Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const auto layer = static_cast<uint32_t>(random.between(1, 11));
        const Cell cell{ivec3(random.point(512) + 512.0F) >> static_cast<int>(layer), layer};
        ASSERT_EQ(prt::cellOf(prt::codeOf(cell)), cell);
        ASSERT_EQ(prt::codeOf({cell.at + ivec3(1, 2, 3) * (1024 >> layer), layer}), prt::codeOf(cell));
        for (uint32_t i = 0; i < 8; ++i) {
            ASSERT_EQ(cell.child(i).parent(), cell);
            ASSERT_EQ(cell.childContaining(cell.child(i).firstVoxel()), i);
            ASSERT_TRUE(i == 0 || prt::codeOf(cell.child(i - 1)) < prt::codeOf(cell.child(i)));
        }
    }
}

TEST(Baking, LeavesThatTouchDifferByOneLayerAtMost) {
    Model model = assets::loadModel("cornell"); // Its own creases are barely deep enough to be refined.
    assets::addObject(model, "false ceiling", quad({-0.9F, 1.92F, 0.4F}, {0, 0, 0.5F}, {0.7F, 0, 0}), {});
    TestScene setup(model, Gi::None);
    const std::vector<Cell> leaves = leavesOf(orThrow(bakeOf(setup, layout(0.3F))));
    std::set<uint32_t> layers;
    for (const Cell& a : leaves) {
        layers.insert(a.layer);
        for (const Cell& b : leaves) {
            const ivec3 gap =
                glm::max(a.firstVoxel() - b.firstVoxel() - b.width(), b.firstVoxel() - a.firstVoxel() - a.width());
            const bool sharesEdge = largest(gap) == 0 && glm::any(glm::lessThan(gap, ivec3(0)));
            ASSERT_TRUE(!sharesEdge || a.layer <= b.layer + 1);
        }
    }
    EXPECT_THAT(layers, testing::IsSupersetOf({2, 3, 4})); // The layers for gaps, surfaces and open air.
}

TEST(Baking, EqualLayersGiveAUniformGrid) {
    TestScene setup(furnace(0.5F), Gi::None);
    const BakeOptions options{
        .spacing = 1, .finestLayer = 9, .gapLayer = 9, .surfaceLayer = 9, .coarsestLayer = 9, .layoutOnly = true};
    const Bake bake = orThrow(bakeOf(setup, options));
    EXPECT_GT(bake.index.blockCount(), 8U);
    for (const BakedBlock& block : bake.blocks) {
        for (const prt::Leaf& leaf : implOf(block)->leaves) {
            EXPECT_EQ(prt::cellOf(leaf.code)->layer, 9U);
        }
    }
}

TEST(Baking, ProbesKeepOutOfSolidsAndClearOfSurfaces) {
    const Aabb solid{{-1.7F, 0.5F, -1.4F}, {1.6F, 3.8F, 1.9F}};
    Model model = floorAndWall();
    assets::addObject(model, "block", box(solid.min, solid.max), {});
    TestScene setup(model, Gi::None);
    BakeOptions options = layout(0.7F);
    options.clearance = 0.1F;
    options.finestLayer = options.gapLayer = options.surfaceLayer;
    const Bake bake = orThrow(bakeOf(setup, options));
    for (const prt::ProbeRecord& probe : implOf(bake.blocks[0])->probes) {
        const vec3 position = dvec3(probe.position) + implOf(bake.index)->head.grid.origin;
        ASSERT_GT(glm::distance(position, glm::clamp(position, solid.min, solid.max)), 0.07F);
    }
    const BakeStatistics found = bake.index.statistics();
    EXPECT_GT(found.movedProbes, 50U);
    EXPECT_GT(found.invalidCorners, 10U);
    EXPECT_EQ(found.surfels, 0U);
}

TEST(Baking, AFittedSpacingKeepsToTheLimitAndAGivenOneFailsBeyondIt) {
    TestScene setup(furnace(0.5F), Gi::None);
    const BakeStatistics fitted = orThrow(bakeOf(setup, {.maxProbes = 600, .layoutOnly = true})).index.statistics();
    EXPECT_THAT(fitted.probes, testing::AllOf(testing::Gt(200U), testing::Le(600U)));
    EXPECT_TRUE(failsWith(bakeOf(setup, {.spacing = 0.2F, .maxProbes = 600}), ErrorCode::LimitExceeded, "widen it"));
    EXPECT_TRUE(failsWith(bakeOf(setup, {.spacing = 1e-6F}), ErrorCode::LimitExceeded, "blocks"));
    EXPECT_TRUE(failsWith(bakeOf(setup, {.finestLayer = 5}), ErrorCode::InvalidArgument, "non-decreasing"));
    EXPECT_TRUE(failsWith(bakeOf(setup, {.raysPerProbe = 100}), ErrorCode::InvalidArgument, "rays per probe"));
}

TEST(Baking, RecognisesItsGeometryAndLeavesOutWhatIsDynamic) {
    Model model = coloredFurnace();
    assets::addObject(model, "lamp", box(vec3(1), vec3(2)), {.emission = grey(100)});
    TestScene setup(model, Gi::None);
    setup.run(1);
    orThrow(setup.scene.setTransform(setup.handles.instances[1], toTransform(glm::translate(dmat4(1), {0, 0, 1}))));
    const Bake bake = orThrow(bakeOf(setup, coarseBake(1.5F)));
    EXPECT_TRUE(bake.index.isOf(setup.scene));
    EXPECT_FALSE(bake.index.isOf(TestScene(model, Gi::None).scene));
    EXPECT_FALSE(bake.index.isOf(TestScene(furnace(0.5F, glm::translate(dmat4(1), {0, 0.01, 0})), Gi::None).scene));

    TestScene plain(coloredFurnace(), bake);
    EXPECT_TRUE(bake.index.isOf(plain.scene));
    plain.measureAt({{{1.5, 0, 2.5}}, {{1.5, 1.5, 2.5}}});
    EXPECT_THAT(plain.run(20), allNear(furnaceIrradiance(), 0.01F)); // The lamp has left no trace.

    orThrow(setup.scene.removeInstance(setup.handles.instances[0]));
    EXPECT_TRUE(failsWith(bakeOf(setup, {}), ErrorCode::InvalidArgument, "nothing to bake"));
}

TEST(Baking, AnInstanceIsAsDynamicAsItWasSetEvenIfTheSameCallMovesIt) {
    TestScene setup(coloredFurnace(), coarseBake(1.5F));
    // Adds a copy of the room, then moves it and sets `dynamic` in one call. Returns whether a bake would hold it.
    const auto isBaked = [&](bool wasDynamic, bool dynamic, bool hasRecorded) {
        TestScene edited(coloredFurnace(), Gi::None);
        Instance copy{.mesh = edited.handles.meshes[0], .worldFromMesh = {.origin = {9, 0, 0}}, .dynamic = wasDynamic};
        const InstanceHandle handle = orThrow(edited.scene.addInstance(copy));
        edited.run(hasRecorded ? 1 : 0);
        copy.worldFromMesh.origin.x = 10;
        copy.dynamic = dynamic;
        orThrow(edited.scene.setInstance(handle, copy));
        return !setup.bake->index.isOf(edited.scene);
    };
    EXPECT_FALSE(isBaked(false, true, false));
    EXPECT_TRUE(isBaked(true, false, false));
    EXPECT_TRUE(isBaked(false, false, false));
    EXPECT_FALSE(isBaked(false, false, true)) << "an instance that moves in play turns dynamic";
    EXPECT_FALSE(isBaked(true, false, true));
}

TEST(Baking, ProgressRisesAndAnEditOfStaticGeometryEndsIt) {
    TestScene setup(furnace(0.5F), Gi::None);
    std::vector<float> fractions;
    renderer::bake(vulkan(), setup.scene, coarseBake(1.5F), [&](float fraction) { fractions.push_back(fraction); });
    EXPECT_GT(fractions.size(), 4U);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);

    const auto edit = [&](float) { orThrow(setup.scene.removeInstance(setup.handles.instances[0])); };
    EXPECT_TRUE(failsWith(guarded([&] { renderer::bake(vulkan(), setup.scene, coarseBake(1.5F), edit); }),
                          ErrorCode::InvalidArgument, "static geometry changed"));
}

} // namespace
} // namespace aglow::tests
