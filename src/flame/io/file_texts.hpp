#pragma once
// Turns a file's bytes into the texts that may hold flames: it unpacks, decodes and repairs them.

#include "flame/io/read.hpp"
#include "flame/io/xml_scanner.hpp"

namespace kiln {

struct FileText {
    SourceText source;
    std::string encoding;
    std::string other_bytes; ///< The encoded text; empty where that is the same as the UTF-8 text.

    /// The bytes that decode to the text of `source`.
    std::string_view bytes() const { return other_bytes.empty() ? source.text() : other_bytes; }
};

struct FileTexts {
    std::vector<FileText> texts; ///< There is exactly one text, unless the file is an archive.
    FileForm form = FileForm::text;
    bool is_picture = false;
    std::optional<std::string> recipe; ///< Only Kiln's own pictures have a recipe.
};

/// Throws an InputError that names the file's kind if it is of a kind that can hold no flame.
FileTexts read_texts(std::string_view bytes, const std::string& name);

/// Throws the InputError for a file in whose texts no flame was found.
[[noreturn]] void refuse_without_flames(std::string_view bytes, const FileTexts& file, const std::string& name);

} // namespace kiln
