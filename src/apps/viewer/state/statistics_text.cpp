#include "apps/viewer/state/statistics_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr double visible_loss = 1e-4;

std::string three_figures(double value) {
    return fmt::format("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

std::string speed_against(const ModeRecord& record, Mode other, const ModeRecord& of_other) {
    const double ratio = record.throughput.iteration_rate() / of_other.throughput.iteration_rate();
    if (!(std::max(ratio, 1 / ratio) >= 1.05)) return fmt::format("about as fast as {}", name_of(other));
    return fmt::format("{:.1f}× {} than {}", std::max(ratio, 1 / ratio), ratio > 1 ? "faster" : "slower",
                       name_of(other));
}

} // namespace

std::string with_commas(u64 count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string abbreviated(double value) {
    if (value < 999.5) return value == 0 ? "0" : three_figures(value);
    const char* prefix = "kMGT";
    for (value /= 1000; value >= 999.5 && prefix[1]; value /= 1000) ++prefix;
    return fmt::format("{} {}", three_figures(value), *prefix);
}

std::string percentage(double fraction) {
    if (fraction == 0) return "0%";
    if (fraction < 1e-5) return "<0.001%";
    return fraction < 1e-3 ? fmt::format("{:.3f}%", 100 * fraction) : three_figures(100 * fraction) + "%";
}

std::string comparison_summary(Mode first, const ModeRecord& of_first, Mode second, const ModeRecord& of_second) {
    if (can_lose(second) && !can_lose(first)) return comparison_summary(second, of_second, first, of_first);
    const std::string speed = speed_against(of_first, second, of_second);
    const Throughput throughput = Throughput::of(of_first.total);
    if (can_lose(first)) {
        const char* cause = "When two threads += the same pixel at once, one overwrites the other.";
        if (throughput.lost_fraction() >= visible_loss)
            return fmt::format("{} So racy has lost {} of its updates, most where the picture is brightest, and it "
                               "runs {}.",
                               cause, percentage(throughput.lost_fraction()), speed);
        return fmt::format(
            "{} Here they seldom meet: racy has lost {} so far, and runs {}. Zoom far out to crowd them.", cause,
            with_commas(throughput.lost), speed);
    }
    return fmt::format("Of the same samples, {} lost {} and {} lost {}. Here {} runs {}.", name_of(first),
                       with_commas(throughput.lost), name_of(second), with_commas(of_second.total.lost), name_of(first),
                       speed);
}

} // namespace kiln::viewer
