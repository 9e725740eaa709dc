#pragma once

#include "flame/io/read.hpp"
#include "support/folders.hpp"
#include "util/error.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace kiln::test {

inline const std::string plain_xform = R"(<xform weight="1" linear="1"/>)";

/// The children start on line 2.
inline std::string flame_xml(std::string_view attributes, std::string_view children = plain_xform) {
    return fmt::format("<flame {}>\n{}\n</flame>\n", attributes, children);
}

inline FlameFile parse(std::string_view text) { return FlameFile::parse(text, "a.flame"); }

inline Flame flame_with(std::string_view attributes, std::string_view children = plain_xform) {
    return parse(flame_xml(attributes, children)).flame(0);
}

/// The message of the InputError that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

struct CorpusFile {
    std::filesystem::path path;
    std::string row; ///< Its line of index.tsv.
    bool flam3_renders_it;
};

/// Empty unless KILN_SHARED is set.
inline std::vector<CorpusFile> corpus_files() {
    const auto shared = shared_folder();
    if (!shared) return {};
    std::vector<CorpusFile> files;
    std::ifstream index(*shared / "corpus/index.tsv");
    std::string row;
    for (std::getline(index, row); std::getline(index, row);)
        if (!row.starts_with("palettes/"))
            files.push_back(
                {*shared / "corpus" / row.substr(0, row.find('\t')), row, row.find("\tflam3\t") != std::string::npos});
    EXPECT_FALSE(files.empty());
    return files;
}

} // namespace kiln::test
