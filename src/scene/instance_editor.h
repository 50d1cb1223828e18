#pragma once

#include "scene/accel/accel.h"
#include "scene/change_log.h"
#include "scene/geometry/extent_tracker.h"
#include "scene/lights/emitters.h"

namespace aglow::scene {

/// Makes every edit of an instance, and reports it to the parts of the scene that depend on instances.
/// An edit that throws has changed nothing.
class InstanceEditor {
public:
    struct Listeners {
        Accel& accel;
        EmitterList& emitters;
        ExtentTracker& extent;
        ChangeLog& changes;
    };

    InstanceEditor(Instances& instances, Meshes& meshes, Materials& materials, const Listeners& listeners)
        : instances_(instances), meshes_(meshes), materials_(materials), listeners_(listeners) {}

    InstanceHandle add(const Instance& instance);
    void set(InstanceHandle handle, const Instance& instance);
    void setTransform(InstanceHandle handle, const Transform& worldFromMesh);
    void remove(InstanceHandle handle);

    /// To replace a mesh, `detach` its instances first and `attach` them afterwards.
    void detach(uint32_t index);
    void attach(uint32_t index);

    void materialChanged(MaterialHandle handle, const Material& before);
    /// It has finished uploading, or has a new pose.
    void meshChanged(MeshHandle handle);
    /// Sorts the movers into walls and props again, if the scene's extent has a new version.
    void followExtent();
    /// Before the scene's first frame a move only positions an instance. From now on it makes it dynamic.
    void firstFrameRecorded() { movesMakeDynamic_ = true; }

    InstanceSnapshot snapshotOf(const InstanceData& instance) const;
    uint64_t staticVersion() const { return staticVersion_; }
    uint32_t flagsSoFar() const { return flagsSoFar_; } ///< Of all the instances that there have been.

private:
    InstanceData checked(const Instance& instance) const;
    void classify(uint32_t index);
    void setJudgedBySize(uint32_t index, bool isJudged);
    void reclassify(uint32_t index);
    void report(const Change& change, uint32_t index);

    Instances& instances_;
    Meshes& meshes_;
    Materials& materials_;
    Listeners listeners_;
    IndexLinks materialLinks_, judgedLinks_;
    IndexList judgedBySize_;
    uint64_t staticVersion_ = 0;
    // What MoverKind::Automatic compares sizes with. It is measured only for a scene that has had such a mover.
    double freePath_ = std::numeric_limits<double>::infinity();
    std::optional<uint32_t> freePathVersion_;
    bool needsFreePath_ = false;
    bool movesMakeDynamic_ = false;
    uint32_t flagsSoFar_ = 0;
};

} // namespace aglow::scene
