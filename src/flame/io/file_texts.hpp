#pragma once
// From a file's bytes to the texts that may hold flames.

#include "flame/io/read.hpp"
#include "flame/io/xml_scanner.hpp"

namespace kiln {

struct FileText {
    SourceText source;
    std::string encoding;
    std::string other_bytes; ///< Empty where the bytes are the source's text.

    /// What decodes to the source's text.
    std::string_view bytes() const { return other_bytes.empty() ? source.text() : other_bytes; }
};

struct FileTexts {
    std::vector<FileText> texts; ///< Only an archive has other than one.
    FileForm form = FileForm::text;
    bool is_picture = false;
    std::optional<std::string> recipe; ///< Only Kiln's own pictures have a recipe.
};

/// Throws InputError, with the file's kind, for one that can hold no flame.
FileTexts read_texts(std::string_view bytes, const std::string& name);

/// Throws the InputError for a file in whose texts no flame was found.
[[noreturn]] void refuse_without_flames(std::string_view bytes, const FileTexts& file, const std::string& name);

} // namespace kiln
