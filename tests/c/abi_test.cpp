// The ABI of the C API against its record, abi.txt, to which lines may only be appended.
#include "support/scratch.h"

#include "assets/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace aglow::tests {
namespace {

using Lines = std::vector<std::string>;

Lines linesOf(const std::string& path) {
    std::ifstream file(path);
    Lines lines;
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

Lines outputOf(const Lines& command) {
    const Scratch scratch;
    const assets::Process process{
        .arguments = command, .outputFile = scratch.path("out"), .errorFile = scratch.path("err")};
    EXPECT_EQ(assets::runProcess(process).status, 0) << testing::PrintToString(linesOf(process.errorFile));
    return linesOf(process.outputFile);
}

/// The parts between separators that are not empty, with single spaces between their words.
Lines split(const std::string& text, char separator) {
    Lines parts;
    std::istringstream stream(text);
    for (std::string raw; std::getline(stream, raw, separator);) {
        std::istringstream words(raw);
        std::string part;
        for (std::string word; words >> word;) {
            part += (part.empty() || part.ends_with('(') ? "" : " ") + word;
        }
        if (!part.empty()) {
            parts.push_back(part);
        }
    }
    return parts;
}

std::string firstWord(const std::string& text) {
    return text.substr(0, text.find_first_of(" .([)"));
}

/// C statements that print a struct's fields, as "AglowRgb.g at 4: float g", and then its size.
std::string printStruct(const std::string& name, const std::string& body) {
    std::string code;
    const auto print = [&](const std::string& field, const std::string& declaration) {
        code += fmt::format("printf(\"{0}.{1} at %zu: {2}\\n\", offsetof({0}, {1}));\n", name, field, declaration);
    };
    for (const std::string& declaration : split(body, ';')) {
        if (const size_t pointer = declaration.find("(*"); pointer != std::string::npos) {
            print(firstWord(declaration.substr(pointer + 2)), declaration);
            continue;
        }
        const size_t typeEnd = declaration.rfind(' ', declaration.find(',')) + 1;
        for (const std::string& field : split(declaration.substr(typeEnd), ',')) {
            print(firstWord(field), declaration.substr(0, typeEnd) + field);
        }
    }
    return code + fmt::format("printf(\"{0} takes %zu\\n\", sizeof({0}));\n", name);
}

/// All that the header declares, a line each. The C compiler gives the layouts, and checks that the header is C99.
Lines declaredAbi() {
    std::string text;
    std::string code;
    for (const std::string& line : linesOf(AGLOW_SOURCE_DIR "/include/aglow/aglow_c.h")) {
        if (!line.starts_with('#')) {
            text += line.substr(0, line.find("//")) + " ";
        } else if (line.starts_with("#define AGLOW_") && !line.starts_with("#define AGLOW_C_")) {
            code += fmt::format("puts(\"{}\");\n", line);
        }
    }
    std::istringstream stream(text.substr(text.find('{') + 1));
    std::string body;
    for (std::string word; stream >> word;) {
        if (word == "AGLOW_C_API" || word == "AGLOW_C_CHECKED") {
            std::getline(stream, body, ';');
            code += fmt::format("puts(\"{};\");\n", split(body, ';').front());
        } else if (std::string name, next;
                   (word == "struct" || word == "enum") && stream >> name >> next && next == "{") {
            std::getline(stream, body, '}');
            if (word == "struct") {
                code += printStruct(name, body);
                continue;
            }
            for (const std::string& value : split(body, ',')) {
                code += fmt::format("printf(\"{0} is %d\\n\", {0});\n", firstWord(value));
            }
        }
    }
    const Scratch scratch;
    const std::string source =
        scratch.write("abi.c", "#include <aglow/aglow_c.h>\n#include <stdio.h>\nint main(void) {\n" + code + "}\n");
    const std::string headers = AGLOW_SOURCE_DIR "/include";
    outputOf({"cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wstrict-prototypes", "-Werror", "-I", headers,
              source, "-o", scratch.path("abi")});
    return outputOf({scratch.path("abi")});
}

Lines recordedAbi() {
    Lines lines = linesOf(AGLOW_SOURCE_DIR "/tests/c/abi.txt");
    std::erase_if(lines, [](const std::string& line) { return line.empty() || line.starts_with("//"); });
    return lines;
}

size_t numberAfter(const std::string& line, const std::string& word) {
    return std::stoul(line.substr(line.find(word) + word.size()));
}

bool has(const std::string& line, const char* word) {
    return line.find(word) != std::string::npos;
}

TEST(CApi, TheHeaderDeclaresWhatIsRecorded) {
    if (sizeof(void*) != 8) {
        GTEST_SKIP() << "the record is of 64-bit platforms";
    }
    const Lines declared = declaredAbi();
    const Lines recorded = recordedAbi();
    for (const std::string& line : recorded) {
        const bool mayGrow =
            has(line, " takes ") &&
            std::ranges::count(recorded, firstWord(line) + ".structSize at 0: uint32_t structSize") != 0;
        EXPECT_TRUE(mayGrow || std::ranges::count(declared, line) != 0) << "Released programs rely on: " << line;
    }
    std::string added;
    for (const std::string& line : declared) {
        added += std::ranges::count(recorded, line) == 0 ? line + "\n" : "";
    }
    EXPECT_TRUE(added.empty()) << "Append to tests/c/abi.txt:\n" << added;
}

// An older program's size includes the padding after its last field, which may hold anything.
TEST(CApi, NoFieldLiesWithinAnEarlierSizeOfItsStruct) {
    std::map<std::string, size_t> sizes;
    for (const std::string& line : recordedAbi()) {
        if (has(line, " takes ")) {
            sizes[firstWord(line)] = numberAfter(line, " takes ");
        } else if (has(line, " at ")) {
            EXPECT_GE(numberAfter(line, " at "), sizes[firstWord(line)]) << line;
        }
    }
    EXPECT_THAT(sizes, testing::Contains(testing::Key("AglowMaterial")));
}

TEST(CApi, TheLibraryExportsTheRecordedFunctionsAlone) {
    std::set<std::string> functions;
    for (const std::string& line : recordedAbi()) {
        if (line.ends_with(");")) {
            functions.insert(firstWord(line.substr(line.find("aglow"))));
        }
    }
    const Lines symbols = outputOf({"nm", "-D", "--defined-only", "--format=just-symbols", AGLOW_C_LIBRARY});
    EXPECT_THAT(std::set(symbols.begin(), symbols.end()), testing::ContainerEq(functions));
}

} // namespace
} // namespace aglow::tests
