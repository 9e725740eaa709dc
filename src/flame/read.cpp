#include "flame/read.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "flame/limits.hpp"
#include "flame/readers.hpp"
#include "flame/write.hpp"
#include "image/decode.hpp"

#include <charconv>

namespace kiln {
namespace {

struct Entry {
    FlameSpan span;
    std::string name;
    double time; ///< A flame without one keeps that of the flame before it.
};

Entry read_entry(const Source& source, const FlameSpan& span, double previous_time) {
    Entry entry{span, {}, previous_time};
    const std::string_view tag = source.text().substr(span.begin, span.start_tag_end - span.begin);
    try {
        const Document start_tag(source, span.begin, span.start_tag_end - (tag.ends_with("/>") ? 2 : 1), "/>");
        for (const Field& field : start_tag.root().fields()) {
            if (field.key == "name") entry.name = field.value;
            if (field.key == "time") entry.time = parse_number(field.value).value_or(0);
        }
    } catch (const InputError&) {
        // It is reported when the flame is asked for.
    }
    return entry;
}

std::string text_of(std::string_view bytes, const std::string& name) {
    // Its flame is inside JSON, and would be reported as broken XML.
    if (bytes.starts_with("\x89KILN"))
        throw InputError({name},
                         "this is a checkpoint; only kiln render, merge and info read one, and not from a pipe");
    const bool png = is_png(bytes);
    if (!png && !is_exr(bytes)) return to_utf8(bytes);
    const auto genome = png ? embedded_genome(bytes, name) : exr_genome(bytes, name);
    if (!genome)
        throw InputError({name}, "this {} carries no flame: it has no {} text", png ? "PNG" : "EXR", genome_keyword);
    return to_utf8(*genome);
}

} // namespace

struct FlameFile::Contents {
    Source source;
    std::vector<Entry> entries;

    const Entry& at(std::size_t index) const {
        if (index < entries.size()) return entries[index];
        throw InputError({source.name()}, "there is no flame {}: the file has {}, counted from 0", index,
                         entries.size());
    }
};

FlameFile FlameFile::open(const std::filesystem::path& path) {
    if (const auto start = start_of_large_picture(path, limits::file_bytes)) return parse(*start, path);
    return parse(read_file(path, limits::file_bytes), path);
}

FlameFile FlameFile::parse(std::string_view text, const std::string& name) {
    Contents contents{Source(text_of(text, name), name), {}};
    double time = 0;
    for (const FlameSpan& span : find_flames(contents.source))
        time = contents.entries.emplace_back(read_entry(contents.source, span, time)).time;
    if (contents.entries.empty())
        throw InputError({name}, "{}",
                         text.empty() ? "the file is empty" : "not a flame file: it has no <flame> element");
    return FlameFile(std::make_shared<const Contents>(std::move(contents)));
}

std::size_t FlameFile::size() const { return contents_->entries.size(); }

const std::string& FlameFile::name(std::size_t index) const { return contents_->at(index).name; }

Flame FlameFile::flame(std::size_t index, ReadAs /*reading*/) const {
    const auto& [span, name, time] = contents_->at(index);
    if (!span.closed)
        throw InputError(contents_->source.locate(span.begin), "broken XML: this <flame> has no </flame>{}",
                         index + 1 == size() ? "; the file may have been cut short" : "");
    const Document document(contents_->source, span.begin, span.end);
    Flame flame = read_flame(document.root());
    flame.time = time;
    return flame;
}

std::size_t FlameFile::find(std::string_view index_or_name) const {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(index_or_name.begin(), index_or_name.end(), index);
    const bool is_number = error == std::errc() && end == index_or_name.end();
    if (is_number && index < size()) return index;

    const Location file{contents_->source.name()};
    const std::string lower = lower_case(trimmed(index_or_name));
    for (const bool exactly : {true, false}) {
        std::vector<std::size_t> matches;
        for (std::size_t i = 0; i < size(); ++i)
            if (exactly ? name(i) == index_or_name : lower_case(trimmed(name(i))) == lower) matches.push_back(i);
        if (matches.size() == 1) return matches[0];
        if (matches.size() > 1)
            throw InputError(file, "flames {} and {} are both named \"{}\": choose one by its number", matches[0],
                             matches[1], excerpt(index_or_name));
    }
    if (is_number) contents_->at(index);
    throw InputError(file, "no flame is named \"{}\"", excerpt(index_or_name));
}

std::string FlameFile::with_flame(std::size_t index, const Flame& flame) const {
    const FlameSpan& span = contents_->at(index).span;
    const std::string_view old = contents_->source.text();
    std::string text = fmt::format("{}{}{}", old.substr(0, span.begin), trimmed(to_xml(flame)), old.substr(span.end));
    // The declaration may name an encoding that the text no longer has.
    const std::size_t declaration_end = old.substr(0, span.begin).find("?>");
    if (old.starts_with("<?xml") && declaration_end != std::string::npos)
        text.replace(0, declaration_end, R"(<?xml version="1.0" encoding="UTF-8")");
    return text;
}

} // namespace kiln
