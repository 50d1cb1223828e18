// The headers after those of a window system, whose macros take names such as Status, None, min and near.
#ifdef _WIN32
#include <windows.h>
#else
#include <X11/Xlib.h>
#endif

#include <aglow/aglow.h>
#include <aglow/aglow_c.h>
#include <aglow/bakefile.h>

#if !defined(_WIN32) && !defined(Status)
#error "Xlib's macro must be given back"
#endif

int main() {
    aglow::Result<aglow::Context> context = aglow::Context::create({});
#ifdef IGNORES_STATUS
    context->beginFrame();
#endif
    return context && context->beginFrame() ? 1 : 0;
}
