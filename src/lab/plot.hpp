#pragma once
// A table's chart, laid out as lines, boxes and labels, so that the report and the viewer draw the same one.

#include "lab/result.hpp"

namespace kiln::lab {

struct Plot {
    struct Point {
        double x, y; ///< The distance from the top left corner.
    };
    /// The colour of grid lines, which follows the page's theme. Colours from 0 up are indices for series_colour().
    static constexpr int grid = -1;

    struct Line {
        std::vector<Point> points;
        int colour;
        bool is_dashed = false, has_markers = false;
    };
    struct Box {
        Point from, to;
        int colour;
    };
    struct Label {
        Point at;     ///< The text is centred vertically on this point.
        double align; ///< 0 starts the text at `at`, 0.5 centres it there, and 1 ends it there.
        std::string text;
    };

    double width = 0, height = 0;
    std::vector<Line> lines;
    std::vector<Box> boxes;
    std::vector<Label> labels;
};

/// Returns a series' colour as 0xRRGGBB. Colour-blind readers can tell the colours apart, on white and on dark grey.
unsigned series_colour(int colour);

/// Lays out a table's chart. The plot's height is 0 if the table has no chart or nothing that can be drawn.
Plot make_plot(const Table& table, double width, double letter_width);

} // namespace kiln::lab
