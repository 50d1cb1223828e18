#pragma once

#include "viewer/session.h"

namespace aglow::app {

/// The selected object or lamp. It is held by name, so that it survives a reload.
struct Selection {
    enum class Kind { None, Object, Lamp };

    Kind kind = Kind::None;
    std::string name;
    std::string material; ///< Of an object that has several, the one to show.

    bool is(Kind otherKind, const std::string& otherName) const { return kind == otherKind && name == otherName; }

    /// Null unless it is a lamp that the scene has.
    const SceneLamps::Lamp* lampIn(Level& level) const;

    /// Empty if the scene has no such thing. A lamp is a point.
    WorldBox boundsIn(Level& level) const;
    void move(Session& session, const dvec3& step) const;
};

/// The length that camera speed and dragging scale with: the scene's mean free path, which is about the size of a room.
double navigationScaleOf(Session& session);

/// Rounds a point to the fewest decimals that resolve a ten-thousandth of that length, so that it reads well.
dvec3 tidied(const dvec3& point, Session& session);

/// `stem` and the first number from 1 that makes a name which is not taken.
std::string numberedName(const std::string& stem, const std::function<bool(const std::string&)>& isTaken);

} // namespace aglow::app
