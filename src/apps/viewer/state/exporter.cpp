#include "apps/viewer/state/exporter.hpp"

#include "apps/viewer/state/player.hpp"
#include "image/video.hpp"
#include "image/writer.hpp"
#include "render/frames.hpp"
#include "render/picture_file.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <set>

namespace kiln::viewer {

Exporter::Work Exporter::picture_work(const std::function<Flame()>& read, const ExportRequest& request) {
    return [=](Renderer renderer, const RenderControl& control) {
        Flame flame = read();
        set_frame(flame, look_of(flame, request.options.look), request.viewpoint);
        RenderJob job = make_job(std::move(flame), request.options);
        job.options.shares_device = true;
        fit_to_file(job.options, request.path, job.flame, {}, request.metadata);
        std::ranges::for_each(job.warnings, control.warn);
        const StripSink file = picture_file(request.path, job.flame, job.options, request.metadata);
        return !renderer.render_strips(job, file, control).stopped;
    };
}

void Exporter::export_picture(Flame flame, const ExportRequest& request) {
    // Without its trials, a job is quick to make, and still finds what is wrong with the request.
    RenderJob job = make_job(flame, request.options, {.precision = false, .blank = false});
    fit_to_file(job.options, request.path, job.flame, {}, request.metadata);
    claim(request, FileKind::picture);
    enqueue(request, FileKind::picture, picture_work([flame = std::move(flame)] { return flame; }, request));
}

void Exporter::export_flames(std::span<const PackFlame> flames, const std::string& extension,
                             const ExportRequest& request) {
    make_folder(request.path);
    check_image_path(request.path / ("flame" + extension));
    // The names are kept in lower case, as some file systems ignore it.
    std::set<std::string> taken;
    for (const auto& file : std::filesystem::directory_iterator(request.path))
        taken.insert(lower_case(file.path().filename().native()));
    for (const Entry* entry : entries())
        if (std::error_code absent; std::filesystem::equivalent(entry->path.parent_path(), request.path, absent))
            taken.insert(lower_case(entry->path.filename().native()));

    std::map<std::string, int> last_numbers;
    for (const PackFlame& flame : flames) {
        const std::string stem = safe_file_name(flame.name());
        std::string name = stem + extension;
        int& number = last_numbers.try_emplace(stem, 1).first->second;
        while (!taken.insert(lower_case(name)).second) name = fmt::format("{}-{}{}", stem, ++number, extension);
        ExportRequest own = request;
        own.path /= name;
        enqueue(own, FileKind::picture, picture_work([flame] { return flame.read(); }, own));
    }
}

void Exporter::export_video(const Document& document, const MovieOptions& movie_options, const ExportRequest& request) {
    if (!names_video(request.path)) throw make_error("a video's name must end in {}", video_endings);
    claim(request, FileKind::video);
    const std::vector<PackFlame> keys = movie_flames(document, movie_options.kind);
    enqueue(request, FileKind::video, [=](Renderer renderer, const RenderControl& control) {
        const std::string encoder_warning = check_video_path(request.path);
        std::vector<Flame> flames = read_all(keys);
        const Look look = look_of(flames.front(), request.options.look);
        for (Flame& flame : flames) set_frame(flame, look, request.viewpoint);
        Movie movie(std::move(flames), movie_options, request.options);
        movie.options.shares_device = true;
        std::ranges::for_each(movie.warnings(), control.warn);
        if (!encoder_warning.empty()) control.warn({.message = encoder_warning});
        const auto frames = frames_between(movie.first_frame(), movie.end_frame() - 1);
        return write_video(renderer, movie, frames, request.path, control).pictures == frames.size();
    });
}

void Exporter::claim(const ExportRequest& request, FileKind kind) const {
    OutputGuard guard;
    for (const std::filesystem::path& input : request.inputs) guard.add_input(input);
    for (const Entry* entry : entries()) {
        guard.reserve(entry->path);
        guard.reserve(entry->checkpoint);
    }
    guard.claim(request.path, kind);
    guard.claim(request.options.checkpoint, FileKind::checkpoint);
}

void Exporter::enqueue(const ExportRequest& request, FileKind kind, const Work& work) {
    Entry& entry = entries_.emplace_back();
    entry.path = request.path;
    entry.checkpoint = request.options.checkpoint;
    const auto task = [this, &entry, kind, work, known = request.known] {
        wait_for_turn(entry.stop.get_token());
        if (entry.stop.stop_requested()) return std::bind_front(&Exporter::finish_first, this, false, "");
        // Something else may have been saved under the name while the export was waiting.
        OutputGuard().check(entry.path, kind);
        return std::bind_front(&Exporter::finish_first, this, run(entry, known, work), "");
    };
    worker_.run(task, std::bind_front(&Exporter::finish_first, this, false));
}

bool Exporter::run(Entry& entry, const std::vector<Warning>& known, const Work& work) {
    const auto warn = [&](const Warning& warning) {
        if (std::ranges::count(known, warning) == 0)
            queue_.post([this, warning] { messages_.alert("Export: " + warning.text()); });
    };
    return devices_.run([&](Device& device) {
        // The clock starts after the first slice, since allocating and compiling say nothing of the time that is left.
        std::optional<Stopwatch> stopwatch;
        double first_fraction = 0, paused_seconds = 0;
        const auto progress = [&](double fraction) {
            entry.progress = fraction;
            if (!stopwatch) {
                stopwatch.emplace();
                first_fraction = fraction;
            }
            if (const double seconds = stopwatch->seconds() - paused_seconds; seconds > 1 && fraction > first_fraction)
                entry.seconds_left = seconds * (1 - fraction) / (fraction - first_fraction);
            paused_seconds += wait_for_turn(entry.stop.get_token());
        };
        return work(Renderer(device), {progress, entry.stop.get_token(), warn});
    });
}

double Exporter::wait_for_turn(const std::stop_token& stop) {
    // The wait is long enough for an edit to reach the screen. One slice runs between waits, even during a drag.
    constexpr std::chrono::milliseconds way_given(25);
    if (gives_way_.exchange(false)) std::this_thread::sleep_for(way_given);
    const Stopwatch stopwatch;
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, stop, [this] { return !paused_; });
    return stopwatch.seconds();
}

void Exporter::finish_first(bool saved, const std::string& error) {
    const std::filesystem::path& path = entries_.front().path;
    saved_ += saved;
    if (saved) last_saved_ = path;
    if (!error.empty()) {
        const std::string others = failed_++ > 0 ? fmt::format(" ({} exports have failed)", failed_) : "";
        messages_.error = fmt::format("{} was not exported: {}{}", excerpt(path.filename().string()), error, others);
    }
    entries_.pop_front();
    if (!entries_.empty()) return;

    if (saved_ > 0)
        messages_.notify(saved_ == 1 ? "Saved " + last_saved_.string() : fmt::format("Saved {} files", saved_));
    else if (failed_ == 0)
        messages_.notify("Export cancelled");
    saved_ = failed_ = 0;
    set_paused(false);
}

std::vector<const Exporter::Entry*> Exporter::entries() const {
    std::vector<const Entry*> wanted;
    for (const Entry& entry : entries_)
        if (!entry.stop.stop_requested()) wanted.push_back(&entry);
    return wanted;
}

void Exporter::cancel_all() {
    // The last goes first, so that no export starts when the one before it stops.
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) cancel(*entry);
}

void Exporter::set_paused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
    resumed_.notify_all();
}

} // namespace kiln::viewer
