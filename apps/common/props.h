#pragma once

#include "common/settings.h"

namespace aglow::app {

/// A model's objects and lamps in a Scene, posed and edited as the settings say.
class Props {
public:
    Props(assets::Model& model, Scene& scene, bool alphaMasks);

    void update(const Settings& settings, double seconds);

    /// An object that is being dragged counts as dynamic. Give no name once it is let go.
    void hold(const std::string& name);

    /// For edits that name nothing in the model.
    std::vector<std::string> warningsAbout(const Edits& edits) const;

    const std::vector<std::string>& objectNames() const { return objectNames_; }
    bool hasObject(const std::string& name) const { return objects_.contains(name); }
    std::string objectOf(uint32_t instanceIndex) const; ///< By a handle's index.
    WorldBox boundsOf(const std::string& object) const; ///< As it stands.
    Light lamp(size_t index) const;                     ///< As it stands.

private:
    struct Object {
        std::vector<size_t> instances;
        dvec3 pivot{0}; ///< In its meshes' space.
    };

    dmat4 placeOf(size_t instance) const;
    void sendInstance(size_t index);
    void followPose(double seconds);
    void followObjectEdits(const std::map<std::string, ObjectEdit>& wanted);

    assets::Model& model_;
    Scene& scene_;
    assets::ModelHandles handles_;
    std::vector<Aabb> meshBounds_;
    std::map<std::string, Object> objects_;
    std::vector<std::string> objectNames_;
    Edits edits_;
    std::set<std::string> unsettled_; // Moving an instance makes it dynamic, until it is sent again unmoved.
    std::string held_;
    double seconds_ = 0;
    float emissiveScale_ = 1;
    std::optional<float> lampRadius_;
};

} // namespace aglow::app
