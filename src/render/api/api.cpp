// The public API. Within it, kiln::Name is the internal type and Name the public one.

#include <kiln/v1.hpp>

#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "render/devices.hpp"
#include "render/job.hpp"
#include "render/picture_file.hpp"
#include "render/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

namespace kiln::v1 {
namespace {

/// The internal errors' types are not exported, so callers could not catch them by name.
template <class Work> auto with_public_errors(const Work& work) {
    try {
        return work();
    } catch (const kiln::Error& error) {
        throw Error(error.what());
    }
}

// What each public enumerator stands for, in order.
constexpr std::array<std::optional<kiln::Backend>, 3> backends{std::nullopt, kiln::Backend::cuda, kiln::Backend::cpu};
constexpr std::array<std::optional<kiln::Look>, 4> looks{std::nullopt, kiln::Look::flam3, kiln::Look::apophysis,
                                                         kiln::Look::fractorium};
constexpr std::array modes{kiln::Mode::automatic, kiln::Mode::atomic, kiln::Mode::racy, kiln::Mode::packed,
                           kiln::Mode::tiled};
constexpr std::array precisions{kiln::Precision::automatic, kiln::Precision::float32, kiln::Precision::float64};
constexpr std::array depths{kiln::Depth::eight, kiln::Depth::sixteen, kiln::Depth::half};

template <class Public, class Table, class Internal> Public public_value(const Table& table, Internal value) {
    return Public(std::ranges::find(table, typename Table::value_type(value)) - table.begin());
}

/// Unset for 0.
template <class T> std::optional<T> unless_zero(T value, std::string_view name) {
    if (!(value >= 0 && std::isfinite(value))) throw make_error("{} must be 0 or more, got {}", name, value);
    return value == 0 ? std::nullopt : std::optional(value);
}

std::optional<Size> size_for(const kiln::Flame& flame, const RenderOptions& options) {
    const auto width = unless_zero(options.width, "width"), height = unless_zero(options.height, "height");
    if (!width && !height) return std::nullopt;
    const double shape = double(std::max(flame.camera.width, 1)) / std::max(flame.camera.height, 1);
    const auto side = [](double pixels) {
        return int(std::clamp<double>(std::round(pixels), 1, std::numeric_limits<int>::max()));
    };
    return Size{width.value_or(side(options.height * shape)), height.value_or(side(options.width / shape))};
}

/// The pixels' depth and transparency stay the caller's choice, since the caller reads them.
void adopt(FlameOptions& asked, const Recipe& recipe) {
    const SampleOptions given = std::exchange(asked.sampling, recipe.sampling);
    asked.look = asked.look.value_or(recipe.look);
    asked.ignore_unknown |= recipe.ignore_unknown;
    if (given.seed != 0) asked.sampling.seed = given.seed;
    // Single precision, which sufficed at the picture's own size, may not at another.
    const bool may_need_double = asked.size && recipe.sampling.precision == kiln::Precision::float32;
    if (given.precision != kiln::Precision::automatic || may_need_double) asked.sampling.precision = given.precision;
}

Job job_for(const kiln::Flame& flame, const std::optional<Recipe>& recipe, const RenderOptions& options) {
    FlameOptions asked{.size = size_for(flame, options),
                       .quality = unless_zero(options.quality, "quality"),
                       .supersample = unless_zero(options.supersample, "supersample"),
                       .look = looks.at(int(options.look)),
                       .sampling = {.seed = options.seed, .precision = precisions.at(int(options.precision))},
                       .ignore_unknown = options.ignore_unknown};
    if (recipe) adopt(asked, *recipe);
    Job job = make_job(flame, asked);
    job.settings.accumulation.mode = modes.at(int(options.mode));
    job.settings.depth = depths.at(int(options.depth));
    job.settings.transparent = options.transparent;
    return job;
}

Statistics statistics_of(const RenderedPicture& picture) {
    const kiln::Statistics& made = picture.statistics;
    return {.mode = public_value<Mode>(modes, made.mode),
            .iterations = made.iterations,
            .deposits = made.deposits,
            .lost = made.lost,
            .compile_seconds = made.compile_seconds,
            .iterate_seconds = made.iterate_seconds,
            .filter_seconds = picture.filter_seconds};
}

kiln::Flame flame_at(const FlameFile& file, std::size_t index, const std::string& name) {
    if (index >= file.size()) throw InputError({name}, "there is no flame {}; the last is {}", index, file.size() - 1);
    return file.flame(index);
}

} // namespace

std::string_view version() { return KILN_VERSION; }

struct Flame::Data {
    kiln::Flame flame;
    std::optional<Recipe> recipe;
};

Flame::Flame(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Flame Flame::load(const std::filesystem::path& file, std::size_t index) {
    return with_public_errors([&] {
        return Flame(std::make_shared<Data>(Data{flame_at(FlameFile::open(file), index, file), recipe_of_file(file)}));
    });
}

Flame Flame::parse(std::string_view text, std::size_t index) {
    const std::string name = "text";
    return with_public_errors([&] {
        return Flame(
            std::make_shared<Data>(Data{flame_at(FlameFile::parse(text, name), index, name), recipe_in(text, name)}));
    });
}

std::vector<std::string> Flame::names_in(const std::filesystem::path& file) {
    const FlameFile flames = with_public_errors([&] { return FlameFile::open(file); });
    std::vector<std::string> names(flames.size());
    for (std::size_t index = 0; index < names.size(); ++index) names[index] = flames.name(index);
    return names;
}

const std::string& Flame::name() const { return data_->flame.info.name; }
int Flame::width() const { return data_->flame.camera.width; }
int Flame::height() const { return data_->flame.camera.height; }
std::string Flame::xml() const { return to_xml(data_->flame); }

struct Picture::Data {
    Image image;
    Job job;
    Statistics statistics;
};

Picture::Picture(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

int Picture::width() const { return data_->image.width; }
int Picture::height() const { return data_->image.height; }
Depth Picture::depth() const { return public_value<Depth>(depths, data_->image.depth); }
std::span<const std::uint8_t> Picture::bytes() const { return data_->image.rgba; }
const Statistics& Picture::statistics() const { return data_->statistics; }
const std::vector<std::string>& Picture::warnings() const { return data_->job.warnings; }

void Picture::save(const std::filesystem::path& file) const { save(file, Metadata::flame); }

void Picture::save(const std::filesystem::path& file, Metadata metadata) const {
    with_public_errors([&] {
        write_picture(file, data_->image, data_->job.flame, data_->job.settings,
                      metadata == Metadata::none ? kiln::Metadata::none : kiln::Metadata::flame);
    });
}

struct Histogram::Data {
    kiln::Histogram histogram;
};

Histogram::Histogram(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

int Histogram::columns() const { return data_->histogram.format.grid.columns(); }
int Histogram::rows() const { return data_->histogram.format.grid.rows(); }
int Histogram::supersample() const { return data_->histogram.format.grid.supersample; }
int Histogram::gutter() const { return data_->histogram.format.grid.gutter; }

Histogram::Cell Histogram::at(int column, int row) const {
    if (column < 0 || column >= columns() || row < 0 || row >= rows())
        throw Error(fmt::format("there is no cell {}, {} in a histogram of {}x{}", column, row, columns(), rows()));
    const HistogramFormat& format = data_->histogram.format;
    const auto total = [&](int which) { return data_->histogram.at(column, row, which); };
    const auto colour = [&](int which) { return double(total(which)) * format.colour_unit; };
    return {total(channel::count), colour(channel::red), colour(channel::green), colour(channel::blue),
            double(total(format.density_channel())) * format.density_unit};
}

struct Renderer::Data {
    explicit Data(const DeviceOptions& options)
        : opened(open_device(backends.at(int(options.backend)), unless_zero(options.threads, "threads").value_or(0),
                             options.gpu)),
          studio(*opened.device) {
        opened.device->on_warning([this](const Warning& warning) {
            const std::scoped_lock lock(mutex);
            device_warnings.push_back(warning.text());
        });
    }

    std::mutex mutex;
    std::vector<std::string> device_warnings; ///< They go to the next picture that is finished.
    OpenedDevice opened;
    Studio studio;
    bool finished = false;
};

Renderer::Renderer(const DeviceOptions& options)
    : data_(with_public_errors([&] { return std::make_unique<Data>(options); })) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Backend Renderer::backend() const { return public_value<Backend>(backends, data_->opened.device->backend()); }
std::string Renderer::device_name() const { return data_->opened.device->name(); }
std::string Renderer::notice() const { return data_->opened.notice; }

std::optional<Picture> Renderer::render(const Flame& flame, const RenderOptions& options,
                                        const std::function<void(double)>& progress, const std::stop_token& stop) {
    data_->finished = false;
    return with_public_errors([&]() -> std::optional<Picture> {
        Job job = job_for(flame.data_->flame, flame.data_->recipe, options);
        std::optional<RenderedPicture> made = data_->studio.render(job.flame, job.settings, progress, stop);
        if (!made) return std::nullopt;
        data_->finished = true;
        const std::scoped_lock lock(data_->mutex);
        for (std::string& message : std::exchange(data_->device_warnings, {}))
            job.warnings.push_back(std::move(message));
        const Statistics statistics = statistics_of(*made);
        return Picture(
            std::make_shared<Picture::Data>(Picture::Data{std::move(made->image), std::move(job), statistics}));
    });
}

Histogram Renderer::histogram() const {
    if (!data_->finished) throw Error("there is no histogram until a render has finished");
    return with_public_errors(
        [&] { return Histogram(std::make_shared<Histogram::Data>(Histogram::Data{data_->studio.histogram()})); });
}

} // namespace kiln::v1
