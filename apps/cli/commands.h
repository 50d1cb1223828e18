#pragma once

#include "common/request.h"

#include <chrono>

namespace aglow::app {

void render(Settings settings);
void bake(Settings settings);
void check(const Request& request);
void sample(Settings settings);
void bench(Settings settings, std::chrono::steady_clock::time_point launch);
void info(const Settings& settings);

/// Prints docs/options.md.
void printOptionReference();

} // namespace aglow::app
