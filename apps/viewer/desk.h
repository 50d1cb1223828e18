#pragma once

#include "viewer/flight.h"
#include "viewer/panel.h"
#include "viewer/window.h"

namespace aglow::app {

/// All the controls of an open scene.
class Desk {
public:
    explicit Desk(bool isSlow) : governor(isSlow) {}

    /// Takes a frame's input. Returns the size of the part of the window that is left for the picture.
    vec2 show(Studio& studio, const Events& events);

    Graph graph;
    Governor governor;

private:
    void takePress(Studio& studio, const Events::Press& press);
    void showPicture(Studio& studio, vec2 area);

    Panel panel_;
    Flight flight_;
    Selection selection_;
    bool showsControls_ = true;
    bool showsHelp_ = false;
};

} // namespace aglow::app
