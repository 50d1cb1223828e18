#include "assets/fbx_nodes.h"

#include "assets/size_limits.h"

#include <algorithm>
#include <optional>

namespace aglow::assets {
namespace {

constexpr size_t maxNesting = 1024; // Assimp recurses.

// An object is a record of its id, its name and its kind. Connections hang objects on others.
class ObjectGraph {
public:
    explicit ObjectGraph(const FbxRecord& root) {
        std::map<int64_t, const FbxRecord*> objects;
        for (const FbxRecord& object : root.child("Objects").children) {
            objects[object.value(0).id] = &object;
        }
        for (const FbxRecord& link : root.child("Connections").children) {
            if (const auto child = objects.find(link.value(1).id);
                link.value(0).text == "OO" && child != objects.end()) {
                children_[{link.value(2).id, child->second->name}].push_back(child->second);
            }
        }
    }

    const std::vector<const FbxRecord*>& childrenOf(int64_t id, std::string_view type) { return children_[{id, type}]; }
    const std::vector<const FbxRecord*>& childrenOf(const FbxRecord& object, std::string_view type) {
        return childrenOf(object.value(0).id, type);
    }

private:
    std::map<std::pair<int64_t, std::string_view>, std::vector<const FbxRecord*>> children_;
};

// A property is its name, three words about its type, and its value.
std::optional<double> propertyOf(const FbxRecord& object, std::string_view name) {
    const std::vector<FbxRecord>& properties = object.child("Properties70").children;
    const auto found = std::ranges::find(properties, name, [](const FbxRecord& one) { return one.value(0).text; });
    return found != properties.end() ? std::optional(found->value(4).number) : std::nullopt;
}

// The text form writes "Type::Name", and the binary form "Name", two marks and the type.
std::string nameOf(const FbxRecord& object) {
    const std::string_view text = object.value(1).text;
    const size_t marks = text.find('\0');
    const size_t colons = text.find("::");
    return std::string(marks != std::string_view::npos || colons == std::string_view::npos ? text.substr(0, marks)
                                                                                           : text.substr(colons + 2));
}

// The connections run from a model to its geometry, to a blend shape, and to a channel for each shape key. A channel's
// last shape is the one at full weight.
std::map<std::string, double> shapeWeightsOf(const FbxRecord& model, ObjectGraph& graph) {
    std::map<std::string, double> weights;
    for (const FbxRecord* geometry : graph.childrenOf(model, "Geometry")) {
        for (const FbxRecord* blendShape : graph.childrenOf(*geometry, "Deformer")) {
            for (const FbxRecord* channel : graph.childrenOf(*blendShape, "Deformer")) {
                const double percent =
                    propertyOf(*channel, "DeformPercent").value_or(channel->child("DeformPercent").value(0).number);
                if (const auto& shapes = graph.childrenOf(*channel, "Geometry"); !shapes.empty()) {
                    const std::string shape = nameOf(*shapes.back());
                    for (const std::string& name : {shape, nameOf(*channel), nameOf(*channel) + "." + shape}) {
                        weights[name] = percent / 100;
                    }
                }
            }
        }
    }
    return weights;
}

bool hasRoundLight(const FbxRecord& model, ObjectGraph& graph) {
    return std::ranges::any_of(graph.childrenOf(model, "NodeAttribute"), [](const FbxRecord* attribute) {
        return propertyOf(*attribute, "AreaLightShape") == 1;
    });
}

} // namespace

std::vector<FbxNode> nodesOf(const FbxRecord& root) {
    struct Visit {
        const FbxRecord* model;
        bool isParentVisible;
        size_t depth;
    };
    ObjectGraph graph(root);
    std::vector<Visit> waiting;
    const auto awaitChildren = [&](int64_t id, bool isVisible, size_t depth) {
        const std::vector<const FbxRecord*>& children = graph.childrenOf(id, "Model");
        std::for_each(children.rbegin(), children.rend(), [&](const FbxRecord* child) {
            waiting.push_back({child, isVisible, depth});
        });
    };
    std::vector<FbxNode> nodes;
    for (awaitChildren(0, true, 1); !waiting.empty();) {
        const Visit visit = waiting.back();
        waiting.pop_back();
        if (visit.depth > maxNesting) {
            throw std::runtime_error(fmt::format("its nodes form a cycle, or nest more than {} deep", maxNesting));
        }
        const auto isOn = [&](std::string_view name) { return propertyOf(*visit.model, name).value_or(1) > 0; };
        const bool isVisible =
            isOn("Visibility") && isOn("Show") && (visit.isParentVisible || !isOn("Visibility Inheritance"));
        nodes.push_back({isVisible, shapeWeightsOf(*visit.model, graph), hasRoundLight(*visit.model, graph)});
        instanceLimit.require(nodes.size());
        awaitChildren(visit.model->value(0).id, isVisible, visit.depth + 1);
    }
    return nodes;
}

} // namespace aglow::assets
