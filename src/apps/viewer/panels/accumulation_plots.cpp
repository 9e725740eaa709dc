#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/statistics_text.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr float plot_height = 58, headroom = 21;
/// A plot with fewer points than this leaves the remaining columns empty.
constexpr std::size_t min_columns = 30;

struct Series {
    const char* title;
    double (Throughput::*value)() const;
    std::string (*format)(double);
    bool names_modes; ///< Whether to label the modes. The plot of loss has room for that, since most lose nothing.
};

void draw_plot(const std::deque<PlotPoint>& points, const Series& series) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, px(plot_height)};
    ImGui::Dummy(size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, colour::inset, px(6));

    double peak = 0;
    for (const PlotPoint& point : points) peak = std::max(peak, (point.throughput.*series.value)());
    const std::string scale = "peak " + series.format(peak);
    text_at(corner + px(8, 3), series.title, Font::small, colour::muted);
    text_at(corner + ImVec2(size.x - px(8) - width_of(scale, Font::small), px(3)), scale, Font::small, colour::faint);

    const float step = (size.x - px(16)) / float(std::max(points.size(), min_columns));
    const float top = corner.y + px(headroom), floor = corner.y + size.y - px(5);
    for (std::size_t index = 0; index < points.size(); ++index) {
        const PlotPoint& point = points[index];
        const float left = corner.x + px(8) + step * float(index);
        const float level = floor - (floor - top) * float(peak > 0 ? (point.throughput.*series.value)() / peak : 0);
        list.AddRectFilled({left, level}, {left + step, floor}, faded(colour_of(point.mode), 56));
        list.AddRectFilled({left, level - px(1)}, {left + step, level + px(1)}, colour_of(point.mode));
        if (index > 0 && points[index - 1].mode != point.mode)
            list.AddRectFilled({left, top}, {left + px(1), floor}, faded(IM_COL32_WHITE, 110));
    }

    for (auto first = points.begin(); series.names_modes && first != points.end();) {
        const auto end = std::find_if(first, points.end(), [&](const PlotPoint& p) { return p.mode != first->mode; });
        const std::string_view name = name_of(first->mode);
        if (width_of(name, Font::small) + px(6) < step * float(end - first))
            text_at({corner.x + px(12) + step * float(first - points.begin()), top}, name, Font::small,
                    colour_of(first->mode));
        first = end;
    }
}

} // namespace

void draw_plots(const ModeStatistics& mode_statistics) {
    draw_plot(mode_statistics.plot(), {"Iterations/s", &Throughput::iteration_rate, abbreviated, false});
    draw_plot(mode_statistics.plot(), {"Updates lost", &Throughput::lost_fraction, percentage, true});
}

} // namespace kiln::viewer
