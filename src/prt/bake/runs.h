#pragma once

#include "prt/bake/key_table.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace aglow::prt {

/// Calls `visit` with each run of items that have the same key.
template <typename T, typename Key, typename Visit>
void forEachRun(std::span<T> items, const Key& key, const Visit& visit) {
    for (auto first = items.begin(); first != items.end();) {
        const auto differs = [&](const T& item) { return std::invoke(key, item) != std::invoke(key, *first); };
        const auto end = std::find_if(first, items.end(), differs);
        visit(std::span<T>(first, end));
        first = end;
    }
}

/// Brings the items that have the same key together, and keeps their order. It takes linear time, as a counting sort.
template <typename T, typename Key>
std::vector<T> groupedBy(const std::vector<T>& items, const Key& key) {
    KeyTable groups(items.size() / 2);
    std::vector<uint32_t> groupOf(items.size());
    std::vector<uint32_t> next(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
        groupOf[i] = groups.insert(std::invoke(key, items[i]));
        ++next[groupOf[i]];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    std::vector<T> grouped(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
        grouped[next[groupOf[i]]++] = items[i];
    }
    return grouped;
}

} // namespace aglow::prt
