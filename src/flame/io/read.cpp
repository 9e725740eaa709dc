#include "flame/io/read.hpp"

#include "flame/io/file_texts.hpp"
#include "flame/io/misspelling.hpp"
#include "flame/io/read_flame.hpp"
#include "flame/io/rearrange.hpp"
#include "flame/io/revise.hpp"
#include "flame/limits.hpp"
#include "image/decode.hpp"
#include "util/encoding.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <charconv>

namespace kiln {

/// One flame of a file, as found when the file is opened.
struct FlameEntry {
    const FileText* text;
    FlameSpan span;
    std::string name;
    double time; ///< A flame that states no time has that of the flame before it.

    std::string_view xml() const { return text->source.text().substr(span.begin, span.end - span.begin); }
};

namespace {

FlameEntry read_entry(const FileText& text, const FlameSpan& span, double previous_time) {
    FlameEntry entry{&text, span, {}, previous_time};
    const std::string_view tag = entry.xml().substr(0, span.start_tag_end - span.begin);
    try {
        const XmlTree start_tag(text.source, span.begin, span.start_tag_end - (tag.ends_with("/>") ? 2 : 1), "/>");
        for (const Field& field : start_tag.root().fields()) {
            if (field.key == "name") entry.name = field.value;
            if (field.key == "time") entry.time = parse_number(field.value).value_or(0);
        }
    } catch (const InputError&) {
        // The error is reported when this flame is read.
    }
    return entry;
}

void check_element(const FlameEntry& entry) {
    const SourceText& source = entry.text->source;
    const std::string_view tag = entry.xml().substr(1, entry.xml().find_first_of(" \t\r\n/>") - 1);
    if (is_misspelling(lower_case(tag), "flame"))
        throw InputError(source.locate(entry.span.begin), "<{}> has xforms in it; the nearest known name is <flame>",
                         excerpt(tag));
    if (!entry.span.closed)
        throw InputError(source.locate(entry.span.begin), "broken XML: this <flame> has no </flame>{}",
                         entry.span.end == source.text().size() ? "; the file may have been cut short" : "");
}

} // namespace

struct FlameFile::Contents {
    std::string name;
    FileTexts file;
    std::vector<FlameEntry> entries;

    const FlameEntry& at(std::size_t index) const {
        if (index < entries.size()) return entries[index];
        throw InputError({name}, "there is no flame {}: the file has {}, counted from 0", index, entries.size());
    }
};

std::string read_flame_file(const std::filesystem::path& path) {
    if (auto start = start_of_large_picture(path, limits::file_bytes)) return std::move(*start);
    return read_file(path, limits::file_bytes);
}

std::optional<std::size_t> find_flame_name(std::span<const std::string_view> names, std::string_view wanted,
                                           const Location& file) {
    const std::string lower = lower_case(trimmed(wanted));
    for (const bool exactly : {true, false}) {
        std::vector<std::size_t> matches;
        for (std::size_t i = 0; i < names.size(); ++i)
            if (exactly ? names[i] == wanted : lower_case(trimmed(names[i])) == lower) matches.push_back(i);
        if (matches.size() == 1) return matches[0];
        if (matches.size() > 1)
            throw InputError(file, "flames {} and {} are both named \"{}\": choose one by its number", matches[0],
                             matches[1], excerpt(wanted));
    }
    return std::nullopt;
}

FlameFile FlameFile::open(const std::filesystem::path& path) { return parse(read_flame_file(path), path); }

FlameFile FlameFile::parse(std::string_view bytes, const std::string& name) {
    auto contents = std::make_shared<Contents>(Contents{name, read_texts(bytes, name), {}});
    for (const FileText& text : contents->file.texts) {
        double time = 0;
        for (const FlameSpan& span : find_flames(text.source))
            time = contents->entries.emplace_back(read_entry(text, span, time)).time;
        if (contents->entries.size() > limits::flames)
            throw InputError({name}, "more flames than the limit of {}", limits::flames);
    }
    if (contents->entries.empty()) refuse_without_flames(bytes, contents->file, name);
    return FlameFile(std::move(contents));
}

std::size_t FlameFile::size() const { return contents_->entries.size(); }

FileForm FlameFile::form() const { return contents_->file.form; }

const std::string& FlameFile::name(std::size_t index) const { return contents_->at(index).name; }

std::string_view FlameFile::xml(std::size_t index) const { return contents_->at(index).xml(); }

Flame FlameFile::flame(std::size_t index, ReadAs reading) const {
    const FlameEntry& entry = contents_->at(index);
    check_element(entry);
    if (reading == ReadAs::written && contents_->file.is_picture) reading = ReadAs::drawn;
    const XmlTree document(entry.text->source, entry.span.begin, entry.span.end);
    Flame flame = read_flame(document.root(), reading);
    check_sub_flames(flame, 0);
    flame.time = entry.time;
    flame.info.recipe = contents_->file.recipe;
    return flame;
}

std::size_t FlameFile::find(std::string_view index_or_name) const {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(index_or_name.begin(), index_or_name.end(), index);
    const bool is_number = error == std::errc() && end == index_or_name.end();
    if (is_number && index < size()) return index;

    const Location file{contents_->name};
    std::vector<std::string_view> names(size());
    for (std::size_t i = 0; i < size(); ++i) names[i] = name(i);
    if (const auto found = find_flame_name(names, index_or_name, file)) return *found;
    if (is_number) contents_->at(index);
    throw InputError(file, "no flame is named \"{}\"", excerpt(index_or_name));
}

std::string FlameFile::with_flames(const std::map<std::size_t, Flame>& flames) const {
    const std::vector<FlameEntry>& entries = contents_->entries;
    if (entries.front().text != entries.back().text) {
        // An archive's files may differ in encoding, so their flames make a new pack in UTF-8.
        std::string pack = "<flames>\n";
        for (const FlameEntry& entry : entries) pack.append(entry.xml()) += '\n';
        return parse(pack + "</flames>\n", contents_->name).with_flames(flames);
    }
    const FileText& text = *entries.front().text;
    std::vector<std::size_t> ends;
    for (const auto& [index, flame] : flames)
        ends.insert(ends.end(), {contents_->at(index).span.begin, contents_->at(index).span.end});
    ends = byte_offsets(text.bytes(), text.encoding, ends);

    std::string bytes;
    std::size_t copied = 0;
    auto next = ends.begin();
    for (const auto& [index, flame] : flames) {
        const std::size_t begin = *next++, end = *next++;
        bytes += text.bytes().substr(copied, begin - copied);
        bytes += revised(text.bytes().substr(begin, end - begin), text.encoding, entries[index].time, flame);
        copied = end;
    }
    return bytes.append(text.bytes().substr(copied));
}

std::string FlameFile::rearranged(std::span<const std::pair<FlameFile, std::size_t>> flames) const {
    const std::vector<FlameEntry>& entries = contents_->entries;
    if (entries.front().text != entries.back().text) return parse(with_flames({}), contents_->name).rearranged(flames);
    std::vector<FlameSpan> spans;
    spans.reserve(entries.size());
    for (const FlameEntry& entry : entries) spans.push_back(entry.span);
    std::vector<PlacedFlame> placed;
    for (const auto& [file, index] : flames)
        placed.push_back({file == *this ? std::optional(index) : std::nullopt, file.xml(index)});
    return rearranged_text(*entries.front().text, spans, placed);
}

Flame Flame::load(const std::filesystem::path& file, std::size_t index) { return FlameFile::open(file).flame(index); }

Flame Flame::parse(std::string_view text, std::size_t index) { return FlameFile::parse(text, "text").flame(index); }

std::vector<std::string> Flame::names_in(const std::filesystem::path& file) {
    const FlameFile flames = FlameFile::open(file);
    std::vector<std::string> names(flames.size());
    for (std::size_t index = 0; index < names.size(); ++index) names[index] = flames.name(index);
    return names;
}

} // namespace kiln
