#include "apps/python/threads.hpp"

#include <unistd.h>

#include <mutex>

namespace kiln::python {
namespace {

/// A Renderer that Python's threads take turns with.
class SharedRenderer {
public:
    explicit SharedRenderer(const DeviceOptions& options)
        : renderer_(stoppably([&](auto&&...) { return std::make_unique<Renderer>(options); })) {}
    ~SharedRenderer() {
        // A forked child lacks the threads that the renderer would wait for.
        if (getpid() != process_) std::ignore = renderer_.release();
    }

    const Renderer& renderer() const { return *renderer_; }

    /// Calls work(renderer, progress, stop) as stoppably() does, once no other thread is using the renderer.
    template <class Work> auto use(const Work& work, nb::handle progress) {
        if (getpid() != process_) throw Error("this Renderer is another process's; make one in this process");
        return stoppably(
            [&](const ProgressCallback& on_progress, const std::stop_token& stop) {
                std::unique_lock lock(turn_, std::defer_lock);
                while (!lock.try_lock_for(std::chrono::milliseconds(50)))
                    if (stop.stop_requested()) throw Error("the render was stopped");
                return work(*renderer_, on_progress, stop);
            },
            progress);
    }

private:
    std::unique_ptr<Renderer> renderer_;
    std::timed_mutex turn_;
    pid_t process_ = getpid();
};

using Rendered = std::tuple<Picture, std::optional<DeviceHistogram>>;

/// Renders a flame or a frame, which `what` gives as the first arguments of Renderer::render().
Rendered render(SharedRenderer& shared, bool with_histogram, nb::handle progress, const auto&... what) {
    return shared.use(
        [&](Renderer& renderer, const ProgressCallback& on_progress, const std::stop_token& stop) {
            const std::optional<Picture> picture = renderer.render(what..., on_progress, stop);
            if (!picture) throw Error("the render was stopped");
            return Rendered{*picture, with_histogram ? std::optional(renderer.device_histogram()) : std::nullopt};
        },
        progress);
}

/// The pictures, and the index and message of each flame that failed.
auto render_many(SharedRenderer& shared, const std::vector<Flame>& flames, const RenderOptions& given, bool goes_on,
                 nb::handle progress) {
    std::vector<std::size_t> failed;
    std::vector<std::string> messages;
    const FailureCallback note = [&](std::size_t index, const std::exception& error) {
        failed.push_back(index);
        messages.emplace_back(error.what());
    };
    auto pictures = shared.use(
        [&, options = given](Renderer& renderer, const ProgressCallback& on_progress, const std::stop_token& stop) {
            return renderer.render_many(flames, options, on_progress, stop, goes_on ? note : nullptr);
        },
        progress);
    return std::tuple(std::move(pictures), failed, to_texts(messages));
}

void bind_options(nb::module_& module) {
    // kiln/_options.py describes these.
    auto options = value_class<RenderOptions>(module, "RenderOptions", "");
    field(options, "width", "", &RenderOptions::width);
    field(options, "height", "", &RenderOptions::height);
    field(options, "quality", "", &RenderOptions::quality);
    field(options, "supersample", "", &RenderOptions::supersample);
    field(options, "seed", "", &RenderOptions::seed);
    field(options, "look", "", &RenderOptions::look);
    field(options, "mode", "", &RenderOptions::mode);
    field(options, "precision", "", &RenderOptions::precision);
    field(options, "depth", "", &RenderOptions::depth);
    field(options, "transparent", "", &RenderOptions::transparent);
    field(options, "ignore_unknown", "", &RenderOptions::ignore_unknown);
    field(options, "fit", "", &RenderOptions::fit);
    field(options, "randomness", "", &RenderOptions::randomness);
    field(options, "jitter", "", &RenderOptions::jitter);
    field(options, "memory", "", &RenderOptions::memory);
    field(options, "seconds", "", &RenderOptions::seconds);
    field(options, "checkpoint", "", &RenderOptions::checkpoint);
    field(options, "on_device", "", &RenderOptions::on_device);

    auto timing = value_class<MovieOptions>(module, "MovieOptions", "");
    field(timing, "kind", "", &MovieOptions::kind);
    field(timing, "length", "", &MovieOptions::length);
    field(timing, "loops", "", &MovieOptions::loops);
    field(timing, "stagger", "", &MovieOptions::stagger);
    field(timing, "time_samples", "", &MovieOptions::time_samples);
    field(timing, "shutter", "", &MovieOptions::shutter);
    field(timing, "fps", "", &MovieOptions::frames_per_second);
}

void bind_movie(nb::module_& module) {
    nb::class_<Movie>(module, "Movie")
        .def("__init__",
             [](Movie* self, std::vector<Flame> flames, MovieOptions timing, const RenderOptions& options) {
                 new (self) Movie(without_gil([&, own = options] { return Movie(std::move(flames), timing, own); }));
             })
        .def_prop_ro("first_frame", &Movie::first_frame)
        .def_prop_ro("end_frame", &Movie::end_frame)
        .def_prop_ro("fps", [](const Movie& self) { return self.timing().frames_per_second; })
        .def_prop_ro("warnings",
                     [](const Movie& self) {
                         std::vector<std::string> texts;
                         std::ranges::transform(self.warnings(), std::back_inserter(texts), &Warning::text);
                         return to_texts(texts);
                     })
        .def("flame", &Movie::flame);
}

} // namespace

void bind_rendering(nb::module_& module) {
    bind_options(module);
    bind_movie(module);
    nb::class_<SharedRenderer>(module, "Renderer")
        .def("__init__",
             [](SharedRenderer* self, Given<Backend> backend, Given<int> threads, Given<int> gpu) {
                 new (self) SharedRenderer({backend("backend"), threads("threads"), gpu("gpu")});
             })
        .def_prop_ro("backend", [](const SharedRenderer& self) { return name_of(self.renderer().backend()); })
        .def_prop_ro("device_name", [](const SharedRenderer& self) { return to_text(self.renderer().device_name()); })
        .def_prop_ro("notice", [](const SharedRenderer& self) { return to_text(self.renderer().notice()); })
        .def(
            "render",
            [](SharedRenderer& self, const Flame& flame, const RenderOptions& options, bool histogram,
               nb::handle progress) { return render(self, histogram, progress, Flame(flame), RenderOptions(options)); },
            "flame"_a, "options"_a, "histogram"_a, "progress"_a.none())
        .def(
            "render_frame",
            [](SharedRenderer& self, const Movie& movie, std::int64_t frame, bool histogram, nb::handle progress) {
                return render(self, histogram, progress, movie, frame);
            },
            "movie"_a, "frame"_a, "histogram"_a, "progress"_a.none())
        .def("render_many", render_many, "flames"_a, "options"_a, "goes_on"_a, "progress"_a.none())
        .def(
            "save_video",
            [](SharedRenderer& self, const Movie& movie, const std::filesystem::path& file, nb::handle progress) {
                self.use([&](Renderer& renderer, const ProgressCallback& on_progress,
                             const std::stop_token& stop) { movie.save_video(renderer, file, on_progress, stop); },
                         progress);
            },
            "movie"_a, "file"_a, "progress"_a.none());
}

} // namespace kiln::python
