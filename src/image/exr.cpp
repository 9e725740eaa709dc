#include "image/codecs.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <openexr.h>
#include <tbb/info.h>

#include <array>

namespace kiln {
namespace {

constexpr std::array channel_names{"R", "G", "B", "A"};

/// Passes OpenEXR's writes to the file. It saves an error for check(), because OpenEXR would reword or swallow it.
class ExrStream final : public Imf::OStream {
public:
    explicit ExrStream(OutputFile& file) : OStream("the picture"), file_(file) {}

    void write(const char* bytes, int count) override {
        try {
            if (!failure_) file_.write_at(position_, {bytes, std::size_t(count)});
        } catch (const Error&) {
            failure_ = std::current_exception();
        }
        position_ += count;
    }
    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }

    void check() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    OutputFile& file_;
    u64 position_ = 0;
    std::exception_ptr failure_;
};

class ExrEncoder final : public RowEncoder {
public:
    ExrEncoder(OutputFile& file, const ImageHeader& header) : stream_(file), width_(header.width) {
        [[maybe_unused]] static const bool has_threads = [] {
            if (Imf::globalThreadCount() == 0) Imf::setGlobalThreadCount(tbb::info::default_concurrency());
            return true;
        }();
        Imf::Header exr_header(header.width, header.height);
        exr_header.compression() = Imf::ZIP_COMPRESSION;
        exr_header.zipCompressionLevel() = 1; // A longer search finds little more in a noisy picture.
        for (const char* name : channel_names) exr_header.channels().insert(name, Imf::Channel(Imf::HALF));
        for (const auto& [key, text] : header.options.comments) exr_header.insert(key, Imf::StringAttribute(text));
        exr_.emplace(stream_, exr_header);
        stream_.check();
    }

    void append(std::span<const u8> rows) override {
        const std::size_t pixel = pixel_bytes(Depth::half), row = width_ * pixel;
        const int count = int(rows.size() / row);
        const Imath::V2i corner(0, exr_->currentScanLine());
        Imf::FrameBuffer frame;
        for (std::size_t index = 0; index < channel_names.size(); ++index)
            frame.insert(channel_names[index],
                         Imf::Slice::Make(Imf::HALF, &rows[2 * index], corner, width_, count, pixel, row));
        exr_->setFrameBuffer(frame);
        exr_->writePixels(count);
        stream_.check();
    }

    void finish() override {
        exr_.reset();
        stream_.check();
    }

private:
    ExrStream stream_;
    int width_;
    std::optional<Imf::OutputFile> exr_;
};

} // namespace

std::unique_ptr<RowEncoder> make_exr_encoder(OutputFile& file, const ImageHeader& header) {
    return std::make_unique<ExrEncoder>(file, header);
}

bool is_exr(std::string_view bytes) { return bytes.starts_with("\x76\x2F\x31\x01"); }

// This uses OpenEXR's C interface, which checks each attribute's length against the file's before it takes memory.
std::optional<std::string> exr_comment(std::string_view exr, std::string_view key, const std::string& name) {
    exr_context_initializer_t source = EXR_DEFAULT_CONTEXT_INITIALIZER;
    source.user_data = &exr;
    // OpenEXR skips a bad attribute, and reports it only to the error handler.
    thread_local bool has_fault = false;
    has_fault = false;
    source.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) { has_fault = true; };
    source.size_fn = [](exr_const_context_t, void* file) -> std::int64_t {
        return static_cast<std::string_view*>(file)->size();
    };
    source.read_fn = [](exr_const_context_t, void* file, void* bytes, std::uint64_t count, std::uint64_t offset,
                        exr_stream_error_func_ptr_t) -> std::int64_t {
        const std::string_view all = *static_cast<std::string_view*>(file);
        return offset < all.size() ? all.copy(static_cast<char*>(bytes), count, offset) : 0;
    };
    exr_context_t context = nullptr;
    const std::unique_ptr<exr_context_t, decltype(&exr_finish)> owner(&context, exr_finish);
    if (exr_start_read(&context, "picture", &source) != EXR_ERR_SUCCESS || has_fault)
        throw InputError({name}, "the EXR is damaged: its header cannot be read");
    std::int32_t size = 0;
    const char* text = nullptr;
    if (exr_attr_get_string(context, 0, std::string(key).c_str(), &size, &text) != EXR_ERR_SUCCESS) return std::nullopt;
    return std::string(text, size);
}

} // namespace kiln
