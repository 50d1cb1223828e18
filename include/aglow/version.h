/// \file
/// The version of these headers. C, C++ and shaders may include it, and the build takes its version from here.
///
/// A program that follows the documentation of one release compiles and works with every later one; CHANGELOG.md gives
/// the upgrade step for any exception. Structs grow between minor versions, so a C++ program must be compiled again
/// for each.
#ifndef AGLOW_VERSION_H
#define AGLOW_VERSION_H

#define AGLOW_VERSION_MAJOR 0 ///< The first part of the version.
#define AGLOW_VERSION_MINOR 2 ///< The second. The shared library's name changes with it.
#define AGLOW_VERSION_PATCH 0 ///< The third.

/// A version as one number, for comparisons: `#if AGLOW_VERSION >= AGLOW_MAKE_VERSION(0, 2, 0)`.
#define AGLOW_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))

/// This version as one number.
#define AGLOW_VERSION AGLOW_MAKE_VERSION(AGLOW_VERSION_MAJOR, AGLOW_VERSION_MINOR, AGLOW_VERSION_PATCH)

#endif
