#pragma once

#include "common/scene_lamps.h"

namespace aglow::app {

/// A model's objects, materials and lamps in a Scene, posed and edited as the settings say.
class SceneObjects {
public:
    SceneObjects(assets::Model& model, Scene& scene, bool alphaMasks);

    void update(const Settings& settings, double seconds);

    /// Marks the object that is being dragged, which is dynamic meanwhile. Pass an empty name when it is released.
    void setDragged(const std::string& name);

    /// Warnings for the edits whose names match nothing in the model.
    std::vector<std::string> warningsAbout(Edits edits) const;

    const std::vector<std::string>& objectNames() const { return objectNames_; }
    bool hasObject(const std::string& name) const { return objects_.contains(name); }
    const assets::ModelInstance* instanceOf(uint32_t handleIndex) const; ///< From an InstanceHandle's index, or null.
    WorldBox boundsOf(const std::string& object) const;                  ///< With its animation and edits.
    std::set<size_t> materialsOf(const std::string& object) const;       ///< Their indices in the model.
    std::set<uint32_t> handleIndicesOf(const std::string& object) const; ///< Of its InstanceHandles.
    Material editedMaterial(size_t index) const;
    const SceneLamps& lamps() const { return lamps_; }

private:
    struct Object {
        std::vector<size_t> instances;
        dvec3 pivot{0}; ///< In its meshes' space.
    };

    dmat4 worldFromMeshOf(size_t instance) const;
    void updateInstance(size_t index);
    void updateMaterials();
    void applyPose(double seconds);
    void applyObjectEdits(const std::map<std::string, ObjectEdit>& wanted);

    assets::Model& model_;
    Scene& scene_;
    assets::ModelHandles handles_;
    SceneLamps lamps_;
    std::vector<Aabb> meshBounds_;
    std::map<std::string, Object> objects_;
    std::vector<std::string> objectNames_;
    Edits edits_;
    // The objects to update once more in the next frame. Moving an instance makes it dynamic, and setting it again
    // without a move makes it static.
    std::set<std::string> pendingUpdates_;
    std::string dragged_;
    double seconds_ = 0;
    float emissiveScale_ = 1;
};

} // namespace aglow::app
