#include "prt/relight/views.h"

#include "prt/relight/view_records.h"
#include "prt/shaders.h"
#include "view/gbuffer_import.h"

namespace aglow::prt {

static_assert(static_cast<uint32_t>(PrtView::Contributors) == VIEW_CONTRIBUTORS);

void recordView(VkCommandBuffer commands, const scene::SceneView& scene, const Store& store, PrtView view,
                const PrtViewFrame& frame) {
    require(static_cast<uint32_t>(view) <= VIEW_CONTRIBUTORS, "there is no such PrtView");
    view::Screen screen(scene, frame);
    const gpu::Binding output = view::Screen::target(frame.output, "output");
    const gpu::SharedSet probes = store.field.bindings();
    const Grid& grid = store.index().head.grid;
    const ViewConstants constants{.pixelFromOffset = glm::inverse(view::offsetFromPixel(frame.camera, frame.size)),
                                  .view = static_cast<uint32_t>(view),
                                  .count =
                                      view == PrtView::Surfels ? store.chunkSlots() * GROUP_SIZE : store.probeSlots(),
                                  .radius = view == PrtView::Surfels ? 0.45F * grid.surfelWidth : 0.08F * grid.spacing};

    gpu::Recorder recorder(scene.device(), commands, "prt.upload");
    view::GBufferImport imported;
    imported.record(recorder, scene, frame.camera, frame.gBuffer, scene::INDIRECT_RAY, screen);
    const gpu::Buffer uniforms(scene.device(), "prt.view", sizeof(constants));
    gpu::Buffer nearest(scene.device(), "prt.view", sizeof(uint32_t) * frame.size.width * frame.size.height);
    recorder.uploadValue(uniforms, constants);
    screen.pass(recorder, shaders::view_leaves)
        .uses(probes)
        .reads(uniforms)
        .writes(nearest, output)
        .run(frame.size.width, frame.size.height);
    if (view == PrtView::Leaves || view == PrtView::Contributors) {
        return;
    }
    for (const bool paints : {false, true}) {
        screen.pass(recorder, shaders::view_marks)
            .uses(probes)
            .specialise(gpu::specConstant(SPEC_PAINTS, paints))
            .reads(uniforms)
            .writes(nearest, output)
            .reads(store.probes, store.surfels, store.chunks, store.patchStates)
            .run(constants.count);
    }
}

} // namespace aglow::prt
