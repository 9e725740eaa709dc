#include "apps/viewer/state/exporter.hpp"

#include "apps/viewer/state/player.hpp"
#include "image/video.hpp"
#include "render/frames.hpp"
#include "render/picture_file.hpp"

namespace kiln::viewer {

void Exporter::export_picture(const Document& document, Flame flame, const ExportRequest& request) {
    set_frame(flame, look_of(flame, request.options.look), request.viewpoint);
    RenderJob job = make_job(std::move(flame), request.options);
    fit_to_file(job.options, request.path, job.flame);
    start(document, request, FileKind::picture,
          [job, path = request.path](Renderer renderer, const RenderControl& control) {
              std::ranges::for_each(job.warnings, control.warn);
              return !renderer.render_strips(job, picture_file(path, job.flame, job.options), control).stopped;
          });
}

void Exporter::export_video(const Document& document, const MovieOptions& movie_options, const ExportRequest& request) {
    const std::string encoder_warning = check_video_path(request.path);
    start(document, request, FileKind::video, [=](Renderer renderer, const RenderControl& control) {
        std::vector<Flame> flames = movie_flames(document, movie_options.kind);
        const Look look = look_of(flames.front(), request.options.look);
        for (Flame& flame : flames) set_frame(flame, look, request.viewpoint);
        const Movie movie(std::move(flames), movie_options, request.options);
        std::ranges::for_each(movie.warnings(), control.warn);
        if (!encoder_warning.empty()) control.warn({.message = encoder_warning});
        const auto frames = frames_between(movie.first_frame(), movie.end_frame() - 1);
        return write_video(renderer, movie, frames, request.path, control).pictures == frames.size();
    });
}

void Exporter::start(const Document& document, const ExportRequest& request, FileKind kind, const Work& work) {
    if (busy()) throw make_error("another export is still running");
    OutputGuard guard;
    guard.add_input(document.path());
    guard.claim(request.path, kind);

    path_ = request.path;
    progress_ = 0;
    stop_ = {};
    const auto warn = [this, known = request.known](const Warning& warning) {
        if (std::ranges::count(known, warning) == 0)
            queue_.post([this, warning] { messages_.alert("Export: " + warning.text()); });
    };
    const RenderControl control{[this](double fraction) { progress_ = fraction; }, stop_.get_token(), warn};
    const auto task = [=, this] {
        const bool saved = devices_.run([&](Device& device) { return work(Renderer(device), control); });
        return [this, saved] { messages_.notify(saved ? "Saved " + path_.string() : "Export cancelled"); };
    };
    worker_.run(task, messages_.error_handler());
}

} // namespace kiln::viewer
