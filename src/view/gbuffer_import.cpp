#include "view/gbuffer_import.h"

#include "view/shaders.h"

namespace aglow::view {
namespace {

bool needsDecoding(const GBuffer& gBuffer) {
    return gBuffer.normalEncoding != NormalEncoding::Signed || gBuffer.normalsAreInViewSpace;
}

// It only ever grows, so that a size which changes in every frame allocates nothing.
void makeRoom(gpu::Device& device, gpu::Image& image, VkFormat format, uvec2 end) {
    const uvec2 had = image ? uvec2(image.shape().width, image.shape().height) : uvec2(0);
    if (const uvec2 wanted = glm::max(had, end); wanted != had) {
        image = gpu::Image(device, "view.images", {format, wanted.x, wanted.y});
    }
}

DecodeConstants decodingOf(const Camera& camera, const GBuffer& gBuffer, ivec2 size) {
    const NormalEncoding encoding = gBuffer.normalEncoding;
    const dmat3 worldFromView(toGlm(camera.worldFromView));
    return {.worldFromNormal =
                dmat4(gBuffer.normalsAreInViewSpace ? glm::transpose(glm::inverse(worldFromView)) : dmat3(1)),
            .corner = {gBuffer.offset.x, gBuffer.offset.y},
            .size = size,
            .isUnsigned =
                encoding == NormalEncoding::Unsigned || encoding == NormalEncoding::UnsignedOctahedral ? 1U : 0U,
            .isOctahedral = encoding >= NormalEncoding::Octahedral ? 1U : 0U};
}

} // namespace

void GBufferImport::listPipelines(gpu::PipelineList& pipelines, const scene::SceneView& scene, const GBuffer& gBuffer) {
    if (needsDecoding(gBuffer)) {
        pipelines.add({&shaders::decode_normals});
    }
    if (gBuffer.slack != 0.0F) {
        pipelines.add({&shaders::find_proxies, &shaders::snap_depths}, scene.specConstants());
    }
}

void GBufferImport::record(gpu::Recorder& recorder, const scene::SceneView& scene, const Camera& camera,
                           const GBuffer& gBuffer, uint32_t rayKind, Screen& screen) {
    gpu::Device& device = recorder.device();
    const uvec2 size = screen.constants.size;
    const uvec2 end = size + uvec2(gBuffer.offset.x, gBuffer.offset.y);
    const auto decode = [&](uint32_t flag, gpu::Binding& source, gpu::Image& own) {
        if (needsDecoding(gBuffer) && (screen.constants.flags & flag) != 0) {
            makeRoom(device, own, VK_FORMAT_R16G16B16A16_SNORM, end);
            const DecodeConstants constants = decodingOf(camera, gBuffer, size);
            recorder.pass(shaders::decode_normals).reads(source).writes(own).constants(constants).run(size.x, size.y);
            source = own;
        }
    };
    decode(HAS_NORMALS, screen.normal_, normals_);
    decode(HAS_MAPPED_NORMALS, screen.mappedNormal_, mappedNormals_);

    const float slack =
        gBuffer.slack ? *gBuffer.slack : SLACK_PER_FREE_PATH * static_cast<float>(scene.extent().freePath);
    if (slack == 0) {
        return;
    }
    const uvec2 squares = (size + uvec2(PROXY_SEARCH_STEP - 1)) / uvec2(PROXY_SEARCH_STEP);
    makeRoom(device, depths_, VK_FORMAT_R32_SFLOAT, end);
    proxies_.growTo(device, "view.images", sizeof(uint32_t) * squares.x * squares.y);
    slack_.growTo(device, "view.images", sizeof(SlackConstants));
    recorder.uploadValue(slack_,
                         SlackConstants{slack, rayKind, gBuffer.slack ? 1 : MAX_DEFAULT_SLACK_PER_VIEW_DISTANCE});
    screen.pass(recorder, shaders::find_proxies)
        .uses(scene.bindings())
        .reads(slack_)
        .writes(proxies_)
        .run(squares.x, squares.y);
    screen.pass(recorder, shaders::snap_depths)
        .uses(scene.bindings())
        .reads(slack_, proxies_)
        .writes(depths_)
        .run(size.x, size.y);
    screen.depth_ = depths_;
}

} // namespace aglow::view
