#include "render/picture_file.hpp"

#include "base/stopwatch.hpp"
#include "flame/write.hpp"
#include "image/encode.hpp"

namespace kiln {

void PictureFile::take(const PictureRows& rows) {
    const Stopwatch stopwatch;
    flame_.quality = rows.quality;
    rows_left_ -= rows.rows;
    if (rows.rows == flame_.height) {
        write_image(path_, rows.image, to_xml(flame_), options_);
    } else {
        if (!writer_) writer_.emplace(path_, flame_.width, flame_.height, rows.image.depth, to_xml(flame_), options_);
        writer_->append(rows.image, rows.first_row, rows.rows);
        if (rows_left_ == 0) writer_->finish();
    }
    seconds_ += stopwatch.seconds();
}

} // namespace kiln
