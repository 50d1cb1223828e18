// The `aglow` program, run as a user runs it.
#pragma once

#include "support/support.h"

#include "assets/files.h"
#include "assets/process.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace aglow::tests {

using testing::HasSubstr;

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
    bool timedOut = false;
};

/// Splits a command line at its spaces, but for those between single quotes.
inline std::vector<std::string> wordsOf(std::string_view line) {
    std::vector<std::string> words;
    bool isQuoted = false;
    bool isInWord = false;
    for (const char letter : line) {
        const bool wasInWord = std::exchange(isInWord, isQuoted || letter != ' ');
        if (isInWord && !wasInWord) {
            words.emplace_back();
        }
        if (letter == '\'') {
            isQuoted = !isQuoted;
        } else if (isInWord) {
            words.back() += letter;
        }
    }
    return words;
}

/// A glTF file: a white floor, a lid 2 above it, and a camera between them that looks down. Either the lid slides away
/// within a second, or a lamp above it gives the floor an irradiance of 1.
inline std::string stage(bool slides, double lidSize = 1) {
    const std::vector<float> numbers{-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1, 0, 1, 0, 2, 0, 8, 2, 0};
    nlohmann::json gltf = nlohmann::json::parse(R"({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Floor", "mesh": 0, "scale": [4, 4, 4]}, {"name": "Lid", "mesh": 0, "translation": [0, 2, 0]},
                  {"name": "Above", "camera": 0, "translation": [0, 1, 0], "rotation": [-0.7071068, 0, 0, 0.7071068]},
                  {"name": "Bulb", "translation": [0, 4, 0]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.3, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 16}]}},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": true,
                       "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}],
        "animations": [{"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
                        "samplers": [{"input": 1, "output": 2}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "buffers": [{"byteLength": 80}]})");
    gltf["buffers"][0]["uri"] = "data:application/octet-stream;base64," + assets::base64(bytesOf(numbers));
    gltf["nodes"][1]["scale"] = {lidSize, lidSize, lidSize};
    if (!slides) {
        gltf.erase("animations");
        gltf["nodes"][3]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    }
    return gltf.dump();
}

/// The r, g and b of the last row that `aglow sample` has printed.
inline vec3 lastSample(std::string table) {
    vec3 color(0);
    for (int channel = 3; channel-- > 0;) {
        const size_t comma = table.rfind(',');
        color[channel] = std::stof(table.substr(comma + 1));
        table.resize(comma);
    }
    return color;
}

class Command : public testing::Test {
protected:
    Command() {
        scratch.write("ground.obj", "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n");
        scratch.write("up.csv", "x,y,z,nx,ny,nz\n0,0,0,0,1,0\n-1.5,0,2,0,2,0\n");
    }

    // `environment` is words of the form NAME=value, where no value removes the variable. After `timeLimit`, the
    // program is interrupted as by Ctrl+C.
    Outcome aglow(const std::string& arguments, const std::string& environment = "",
                  std::chrono::seconds timeLimit = {}) const {
        assets::Process process{.arguments = wordsOf(arguments),
                                .folder = scratch.path(""),
                                .outputFile = scratch.path("out"),
                                .errorFile = scratch.path("err"),
                                .timeLimit = timeLimit};
        process.arguments.insert(process.arguments.begin(), AGLOW_COMMAND);
        for (const std::string& word : wordsOf(environment)) {
            const size_t equals = word.find('=');
            EXPECT_NE(equals, std::string::npos) << word;
            process.environment[word.substr(0, equals)] = word.substr(equals + 1);
        }
        const assets::ProcessEnd end = assets::runProcess(process);
        return {static_cast<int>(end.status), assets::readFile(process.outputFile), assets::readFile(process.errorFile),
                end.timedOut};
    }

    // Runs on lavapipe with validation, expects success, and returns stdout.
    std::string output(const std::string& arguments) const {
        const Outcome outcome = aglow(arguments + " --device LLVMpipe --validate");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    // Expects this exit status, and one line on stderr that holds `words`. The notice about daylight may precede it.
    void expectOneLine(const std::string& arguments, int status, const std::string& words,
                       const std::string& environment = "") const {
        const Outcome outcome = aglow(arguments, environment);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(words)) << arguments;
        const bool hasDaylightNotice = outcome.err.find("aglow: daylight is") != std::string::npos;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), hasDaylightNotice ? 2 : 1) << outcome.err;
        EXPECT_EQ(outcome.out, "");
    }

    // Of an 8-bit image, from 0 to 255.
    vec3 meanColor(const std::string& name) const {
        const assets::ByteImage image = assets::decodeImage(assets::readFile(scratch.path(name)));
        std::vector<vec3> colors;
        for (size_t i = 0; i < image.pixels.size(); i += 4) {
            colors.emplace_back(image.pixels[i], image.pixels[i + 1], image.pixels[i + 2]);
        }
        return meanOf(colors);
    }

    // Of a floating-point image.
    vec3 meanLinearColor(const std::string& name) const {
        return meanOf(pixelsOf(assets::readLinearImage(scratch.path(name))));
    }

    const std::string skyOnly = "sample ground.obj --gi reference --sun-irradiance 0 ";
    Scratch scratch;
};

} // namespace aglow::tests
