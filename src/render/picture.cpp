#include "render/picture.hpp"

#include "render/shared_device.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/temporary_file.hpp"

namespace kiln {

const Image& Picture::image() const {
    const std::scoped_lock lock(data_->reading);
    if (const auto& on_gpu = data_->on_gpu; on_gpu && data_->image.rgba.empty()) {
        std::vector<u8> rgba(on_gpu->size());
        on_gpu->copy_to(rgba.data());
        data_->image.rgba = std::move(rgba);
    }
    return data_->image;
}

std::optional<int> Picture::gpu() const { return data_->gpu ? data_->gpu->gpu() : std::nullopt; }

DeviceBytes Picture::device_bytes() const {
    if (const auto& on_gpu = data_->on_gpu) return *on_gpu;
    if (!data_->gpu) throw make_error("the picture was not rendered on a GPU with on_device");
    return data_->gpu->copy_of(bytes().data(), bytes().size(), "the picture");
}

std::string Picture::encoded(const std::string& ending, Metadata metadata) const {
    const TemporaryFolder folder;
    const std::string file = folder.file("picture" + std::filesystem::path("picture" + ending).extension().string());
    save(file, metadata);
    return read_file(file, std::string().max_size());
}

} // namespace kiln
