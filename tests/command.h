// The `aglow` program, run as a user runs it.
#pragma once

#include "support.h"

#include "assets/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sys/wait.h>

namespace aglow::tests {

using testing::HasSubstr;

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

class Command : public testing::Test {
protected:
    Command() {
        scratch.write("ground.obj", "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n");
        scratch.write("up.csv", "x,y,z,nx,ny,nz\n0,0,0,0,1,0\n-1.5,0,2,0,2,0\n");
    }

    Outcome aglow(const std::string& arguments, const std::string& environment = "") const {
        const std::string line =
            fmt::format("cd '{}' && {} '{}' {} >out 2>err", scratch.path(""), environment, AGLOW_COMMAND, arguments);
        const int status = std::system(line.c_str()); // NOLINT(cert-env33-c): a shell is what users have
        return {WEXITSTATUS(status), assets::readFile(scratch.path("out")), assets::readFile(scratch.path("err"))};
    }

    // On lavapipe, with validation.
    std::string output(const std::string& arguments) const {
        const Outcome outcome = aglow(arguments + " --device LLVMpipe --validate");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    void expectOneLine(const std::string& arguments, int status, const std::string& words,
                       const std::string& environment = "") const {
        const Outcome outcome = aglow(arguments, environment);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(words)) << arguments;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
        EXPECT_EQ(outcome.out, "");
    }

    float meanByte(const std::string& name) const {
        const assets::BytePicture picture = assets::decodePicture(assets::readFile(scratch.path(name)));
        std::vector<float> greens;
        for (size_t i = 1; i < picture.pixels.size(); i += 4) {
            greens.push_back(picture.pixels[i]);
        }
        return meanOf(greens);
    }

    const std::string skyOnly = "sample ground.obj --gi reference --sun-irradiance 0 ";
    Scratch scratch;
};

} // namespace aglow::tests
