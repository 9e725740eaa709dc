#include "apps/cli/frame_names.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

namespace kiln::cli {

FrameNames::FrameNames(const std::string& pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::string_view rest = std::string_view(pattern).substr(at);
        if (!rest.starts_with('%') || rest.starts_with("%%")) {
            (has_number_ ? after_ : before_) += rest[0];
            if (rest.starts_with('%')) ++at;
            continue;
        }
        const std::size_t end = rest.find_first_not_of("0123456789", 1);
        constexpr std::size_t max_width_digits = 3;
        if (has_number_ || end > 1 + max_width_digits || rest[end] != 'd')
            throw make_error("\"{}\" may have one %d or %05d for the frame's number; write %% for a per cent sign",
                             excerpt(pattern));
        if (end > 1) digits_ = std::stoi(std::string(rest.substr(1, end - 1)));
        has_number_ = true;
        at += end;
    }
}

std::filesystem::path FrameNames::of(i64 frame) const {
    return has_number_ ? fmt::format("{}{:0{}}{}", before_, frame, digits_, after_) : before_;
}

bool FrameNames::includes(const std::filesystem::path& path) const {
    const auto plain = [](const std::filesystem::path& name) {
        return std::filesystem::absolute(name).lexically_normal();
    };
    const std::string name = plain(path), start = plain(before_ + '0');
    if (name.size() < start.size()) return false;
    return plain(of(std::atoll(&name[start.size() - 1]))) == name || plain(of(0)) == name;
}

std::optional<std::filesystem::path> FrameNames::folder() const {
    if (after_.find('/') != std::string::npos) return std::nullopt;
    return std::filesystem::absolute(of(0)).parent_path();
}

} // namespace kiln::cli
