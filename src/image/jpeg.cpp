// Writing and reading JPEG, through libjpeg.

#include "image/codecs.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"

#include <csetjmp>
#include <cstdio>

// This header needs <cstdio> first.
#include <jpeglib.h>

namespace kiln {
namespace {

/// Catches libjpeg's errors. It reports them through a function that must not return, hence the longjmp.
struct JpegErrors : jpeg_error_mgr {
    JpegErrors() {
        jpeg_std_error(this);
        output_message = [](j_common_ptr) {};
        error_exit = [](j_common_ptr jpeg) {
            auto& self = *static_cast<JpegErrors*>(jpeg->err);
            self.format_message(jpeg, self.message.data());
            std::longjmp(self.resume, 1);
        };
    }

    /// Returns false if libjpeg failed. While it is inside libjpeg, `work` must hold nothing that has a destructor.
    bool attempt(const auto& work) {
        if (setjmp(resume)) return false;
        work();
        return true;
    }

    std::jmp_buf resume{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

class JpegEncoder final : public RowEncoder, jpeg_destination_mgr {
public:
    JpegEncoder(OutputFile& file, const ImageHeader& header)
        : jpeg_destination_mgr{}, file_(file), background_(header.options.background) {
        init_destination =
            term_destination = [](j_compress_ptr jpeg) { static_cast<JpegEncoder*>(jpeg->dest)->drain(); };
        empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
            jpeg->dest->free_in_buffer = 0;
            static_cast<JpegEncoder*>(jpeg->dest)->drain();
            return TRUE;
        };
        free_in_buffer = buffer_.size();
        jpeg_.err = &errors_;
        run([&] { start(header); });
        for (const Comment& comment : header.options.comments) write_comment(comment.key + ": " + comment.text);
    }

    void append(std::span<const u8> rows) override {
        std::string rgb = over_background(rows, background_);
        run([&] {
            for (std::size_t at = 0; at < rgb.size(); at += std::size_t(3) * jpeg_.image_width) {
                auto* row = reinterpret_cast<JSAMPROW>(&rgb[at]);
                jpeg_write_scanlines(&jpeg_, &row, 1);
            }
        });
    }

    void finish() override {
        run([&] { jpeg_finish_compress(&jpeg_); });
    }

private:
    void start(const ImageHeader& header) {
        jpeg_create_compress(&jpeg_);
        jpeg_.dest = this;
        jpeg_.image_width = header.width;
        jpeg_.image_height = header.height;
        jpeg_.input_components = 3;
        jpeg_.in_color_space = JCS_RGB;
        jpeg_set_defaults(&jpeg_);
        jpeg_set_quality(&jpeg_, header.options.jpeg_quality, TRUE);
        if (header.options.jpeg_quality > 90) jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg_, TRUE);
    }

    /// Writes a comment, in several segments if it is too long for one.
    void write_comment(std::string_view text) {
        constexpr std::size_t longest = 65'533;
        for (std::size_t at = 0; at < text.size(); at += longest) {
            const std::string_view part = text.substr(at, longest);
            run([&] {
                jpeg_write_marker(&jpeg_, JPEG_COM, reinterpret_cast<const JOCTET*>(part.data()), part.size());
            });
        }
    }

    /// The file may throw, so it gets the bytes only after libjpeg has returned.
    void run(const auto& work) {
        if (!errors_.attempt(work)) throw make_error("cannot make a JPEG: {}", errors_.message.data());
        file_.append(std::exchange(pending_, {}));
    }

    void drain() {
        pending_.append(reinterpret_cast<const char*>(buffer_.data()), buffer_.size() - free_in_buffer);
        next_output_byte = buffer_.data();
        free_in_buffer = buffer_.size();
    }

    OutputFile& file_;
    std::array<u8, 3> background_;
    std::array<JOCTET, 1 << 14> buffer_{};
    std::string pending_;
    JpegErrors errors_;
    jpeg_compress_struct jpeg_{};
    std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner_{&jpeg_, jpeg_destroy_compress};
};

class JpegReader {
public:
    JpegReader(std::string_view bytes, const std::string& name) : name_(name) {
        jpeg_.err = &errors_;
        run([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_mem_src(&jpeg_, reinterpret_cast<const u8*>(bytes.data()), bytes.size());
            jpeg_save_markers(&jpeg_, JPEG_COM, 0xFFFF);
            jpeg_read_header(&jpeg_, TRUE);
        });
    }

    std::optional<std::string> comment(std::string_view key) const {
        const std::string start = std::string(key) + ": ";
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker; marker = marker->next)
            if (const std::string_view text(reinterpret_cast<const char*>(marker->data), marker->data_length);
                text.starts_with(start))
                return std::string(text.substr(start.size()));
        return std::nullopt;
    }

    Image pixels() {
        check_decoded_size(jpeg_.image_width, jpeg_.image_height, name_);
        Image image = blank_image(int(jpeg_.image_width), int(jpeg_.image_height), Depth::eight);
        const bool is_cmyk = jpeg_.num_components == 4;
        jpeg_.out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
        run([&] {
            jpeg_start_decompress(&jpeg_);
            while (jpeg_.output_scanline < jpeg_.output_height) {
                JSAMPROW row = &image.rgba[jpeg_.output_scanline * image.row_bytes()];
                jpeg_read_scanlines(&jpeg_, &row, 1);
            }
        });
        // A CMYK file stores the light that each ink lets through.
        for (std::size_t at = 0; is_cmyk && at < image.rgba.size(); at += 4) {
            const int black = std::exchange(image.rgba[at + 3], 255);
            for (u8& channel : std::span(image.rgba).subspan(at, 3)) channel = u8(channel * black / 255);
        }
        return image;
    }

private:
    void run(const auto& work) {
        if (!errors_.attempt(work)) throw InputError({name_}, "the JPEG is damaged: {}", errors_.message.data());
    }

    std::string name_;
    JpegErrors errors_;
    jpeg_decompress_struct jpeg_{};
    std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner_{&jpeg_, jpeg_destroy_decompress};
};

} // namespace

std::unique_ptr<RowEncoder> make_jpeg_encoder(OutputFile& file, const ImageHeader& header) {
    return std::make_unique<JpegEncoder>(file, header);
}

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8\xFF"); }

Image decode_jpeg(std::string_view bytes, const std::string& name) { return JpegReader(bytes, name).pixels(); }

std::optional<std::string> jpeg_comment(std::string_view jpeg, std::string_view key, const std::string& name) {
    return JpegReader(jpeg, name).comment(key);
}

} // namespace kiln
