// What the viewer can do to lamps. Each function changes the session's edits, so undo and saving cover it. `name` must
// be that of a lamp in the scene.
#pragma once

#include "renderer/ray_casting.h"
#include "viewer/session.h"

namespace aglow::app {

/// The surface that the camera sees along a ray.
std::optional<renderer::CastHit> surfaceAlong(Session& session, renderer::CastRay ray);

/// Mounts a lamp on a surface, facing away from it, with a size and an intensity that suit the scene. Returns its name.
std::string addLamp(Session& session, LightKind kind, const renderer::CastHit& surface);
std::string duplicateLamp(Session& session, const std::string& name); ///< Returns the name of the copy.
void deleteLamp(Session& session, const std::string& name);

/// For a lamp that the settings add. Returns whether the new name was free.
bool renameLamp(Session& session, const std::string& name, const std::string& newName);

void moveLamp(Session& session, const std::string& name, const dvec3& position);
void mountLamp(Session& session, const std::string& name, const renderer::CastHit& surface); ///< As `addLamp` would.
void aimLamp(Session& session, const std::string& name, const dvec3& direction);

/// A lamp's real values, whether they come from its file or from an edit. Those that its kind lacks are empty.
LampEdit valuesOfLamp(Session& session, const std::string& name);

/// Gives a lamp one field of `values`. The others go on following the scene's file, if they did.
void setLampValue(Session& session, const std::string& name, const LampEdit& values, const Field& field);

} // namespace aglow::app
