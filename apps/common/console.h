#pragma once

namespace aglow::app {

/// From now on standard output and standard error are UTF-8, their lines end in a line feed alone, and a terminal obeys
/// escape sequences. Only Windows must be told so. There, utf8.manifest does the same for arguments and paths.
void useUtf8Console();

} // namespace aglow::app
