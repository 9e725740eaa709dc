#pragma once
// A table's chart as lines, boxes and words at their places, so that the report and the viewer draw the same one.

#include "lab/result.hpp"

namespace kiln::lab {

struct Plot {
    struct Point {
        double x, y; ///< From the top left.
    };
    /// This ink follows the page's theme. Those from 0 are series, which series_colour() names.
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
        Point at;     ///< Level with the middle of the text.
        double align; ///< 0 puts `at` on its left, 1 on its right.
        std::string text;
    };

    double width = 0, height = 0;
    std::vector<Line> lines;
    std::vector<Box> boxes;
    std::vector<Label> labels;
};

/// As 0xRRGGBB. Colour-blind readers can tell them apart, on white and on dark grey.
unsigned series_colour(int colour);

/// Empty, with no height, if the table has no chart or nothing that can be drawn. `letter_width` is a letter's width.
Plot make_plot(const Table& table, double width, double letter_width);

} // namespace kiln::lab
