#include "image/decode.hpp"
#include "render/frames.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"
#include "support/folders.hpp"
#include "util/platform/real_flam3.hpp"

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace kiln::test {
namespace {

using Frames = BackendTest;

Movie movie_of(const std::string& xml, const MovieOptions& timing = {}, const RenderOptions& options = {}) {
    const FlameFile file = FlameFile::parse(xml, "keys.flame");
    std::vector<Flame> flames;
    for (std::size_t i = 0; i < file.size(); ++i) flames.push_back(file.flame(i));
    return Movie(std::move(flames), timing, options);
}

Image draw(Device& device, const Movie& movie, i64 frame) {
    return Renderer(device).render(movie, frame).value().image();
}

/// The root mean square of the difference between the means of square blocks, in 8-bit levels.
double distance(const Image& a, const Image& b, int block = 1) {
    const int columns = a.width / block, rows = a.height / block;
    std::vector<double> sums(std::size_t(3) * columns * rows);
    for (int y = 0; y < rows * block; ++y)
        for (int x = 0; x < columns * block; ++x)
            for (int channel = 0; channel < 3; ++channel) {
                const int at = 4 * (y * a.width + x) + channel;
                sums[3 * (y / block * columns + x / block) + channel] += a.rgba[at] - b.rgba.at(at);
            }
    return std::sqrt(std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / double(sums.size())) / block /
           block;
}

/// Whether a picture is as near to two that differ only in their seed as they are to each other, in detail and in tone.
testing::AssertionResult within_noise(const Image& picture, const Image& one, const Image& other) {
    for (const auto& [block, factor, allowance] : {std::tuple(1, 1.15, 0.3), {12, 1.5, 0.35}}) {
        const double limit = factor * distance(one, other, block) + allowance;
        const double error = (distance(picture, one, block) + distance(picture, other, block)) / 2;
        if (error > limit)
            return testing::AssertionFailure() << error << " is above " << limit << " in blocks of " << block;
    }
    return testing::AssertionSuccess();
}

/// In two frames the camera turns and zooms, the palette goes from fire to sea, and a third xform and a final one
/// appear.
std::string changing_keys(std::string_view settings = "") {
    const std::string common =
        fmt::format(R"(size="60 48" quality="200" gamma="3" temporal_samples="50" {})", settings);
    return fmt::format(R"(<flames><flame time="0" scale="12" brightness="4" {0}>
        <xform weight="1" color="0" julian="0.9" julian_power="3" coefs="0.9 0.2 -0.2 0.9 0.3 0"/>
        <xform weight="1" color="1" linear="1" coefs="0.5 -0.3 0.3 0.5 0.6 0.2"/>
        <color index="0" rgb="255 40 0"/><color index="255" rgb="255 230 60"/></flame>
        <flame time="2" rotate="30" center="0.2 0" scale="22" brightness="16" {0}>
        <xform weight="1" color="0" julian="0.7" julian_power="3" swirl="0.3" coefs="0.6 0.7 -0.7 0.6 0.3 0.3"/>
        <xform weight="1" color="1" opacity="0.6" linear="1" coefs="0.6 0 0 0.6 -0.5 0.2"/>
        <xform weight="0.5" color="0.5" spherical="0.4" coefs="1 0 0 1 0.2 0.9"/>
        <finalxform color="0" color_speed="0" eyefish="1"/>
        <color index="0" rgb="0 60 255"/><color index="255" rgb="40 255 160"/></flame></flames>)",
                       common);
}

Movie with_seed(Movie movie, u64 seed) {
    movie.options.seed = seed;
    return movie;
}

TEST_P(Frames, OneAloneIsTheSameAsInABatch) {
    const Movie movie = movie_of(changing_keys(), {.kind = MovieKind::sequence, .length = 2}, {.quality = 20});
    std::vector<Image> batch(movie.end_frame());
    ASSERT_EQ(batch.size(), 6U);
    Renderer renderer(device());
    const auto open = [&](i64 frame) { return [&, frame](const PictureStrip& strip) { batch[frame] = strip.image; }; };
    render_frames(renderer, movie, frames_between(0, 5), {open});
    for (const int frame : {5, 2, 3, 0}) EXPECT_TRUE(draw(device(), movie, frame).rgba == batch[frame].rgba) << frame;
    EXPECT_FALSE(draw(device(), with_seed(movie, 1), 0).rgba == batch[0].rgba);
}

TEST_P(Frames, BlurredOnesAreTheSameInStrips) {
    for (const char* settings :
         {"", R"(passes="2" temporal_filter_type="gaussian" supersample="2" estimator_radius="3")"}) {
        // The blur of frame 0 reaches back to before the third xform has any weight.
        Movie movie = movie_of(changing_keys(settings), {}, {.width = 60, .height = 150, .quality = 4});
        const Image whole = draw(device(), movie, 0);
        RenderTotals totals;
        for (movie.options.memory = 8 << 20; totals.strips < 3; movie.options.memory -= movie.options.memory / 4) {
            std::vector<u8> joined;
            const auto open = [&](i64) {
                return
                    [&](const PictureStrip& strip) { std::ranges::copy(strip.image.rgba, std::back_inserter(joined)); };
            };
            Renderer renderer(device());
            totals = render_frames(renderer, movie, std::vector<i64>{0}, {open});
            EXPECT_TRUE(joined == whole.rgba) << totals.strips << " strips, " << settings;
        }
    }
}

TEST_P(Frames, BlurredOnesAreNotCutShort) {
    EXPECT_THROW(draw(device(), movie_of(changing_keys(), {}, {.seconds = 1}), 0), Error);
}

TEST_P(Frames, IdenticalKeyframesDoNotGlitch) {
    Flame first = busy(R"(quality="10" temporal_samples="20")"), second = first;
    second.time = 7;
    const Movie movie({first, second});
    const auto with_same_samples = [&](i64 frame) {
        RenderJob job = movie.job(frame);
        job.options.frame = 0;
        return Renderer(device()).render(job).value().image().rgba;
    };
    const std::vector<u8> on_the_key = with_same_samples(0);
    for (const i64 time : {1, 3, 6}) EXPECT_TRUE(with_same_samples(time) == on_the_key) << time;
}

/// The centre of the red light along an axis, and its standard deviation, in pixels.
std::pair<double, double> centre_and_spread(const Image& image, int axis) {
    double mass = 0, first = 0, second = 0;
    for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
        const double light = image.rgba[4 * pixel],
                     place = 0.5 + (axis == 0 ? pixel % image.width : pixel / image.width);
        mass += light;
        first += light * place;
        second += light * place * place;
    }
    return {first / mass, std::sqrt(second / mass - std::pow(first / mass, 2))};
}

TEST_P(Frames, MotionBlurKeepsTheFraming) {
    // A square 12 pixels wide, which the turned camera sees moving sideways by 10 pixels a frame.
    const auto key = [](int time, double y) {
        return fmt::format(
            R"(<flame time="{}" size="96 64" center="0.2 {}" rotate="90" scale="10" zoom="1" supersample="2"
            quality="10" brightness="0.01" gamma="1" estimator_radius="0"><xform weight="1" square="0.6"/>
            <color index="0" rgb="255 0 0"/></flame>)",
            time, y);
    };
    const std::string keys = key(0, 0) + key(2, 1);
    const Image sharp = draw(device(), movie_of(keys, {.time_samples = 1}), 1);
    const Image blurred = draw(device(), movie_of(keys, {.time_samples = 100}), 1);
    for (const Image* image : {&sharp, &blurred}) {
        EXPECT_NEAR(centre_and_spread(*image, 0).first, 58, 0.1);
        EXPECT_NEAR(centre_and_spread(*image, 1).first, 28, 0.1);
    }
    EXPECT_NEAR(centre_and_spread(blurred, 1).second, centre_and_spread(sharp, 1).second, 0.1);
    EXPECT_GT(centre_and_spread(blurred, 0).second, centre_and_spread(sharp, 0).second + 0.8);
}

TEST_P(Frames, ALoopClosesWithoutAJump) {
    const Movie loop = movie_of(changing_keys(), {.kind = MovieKind::loop, .length = 24});
    const Image first = draw(device(), loop, 0), again = draw(device(), with_seed(loop, 1), 0),
                last = draw(device(), loop, 23);
    EXPECT_TRUE(within_noise(draw(device(), loop, 24), first, again));
    EXPECT_FALSE(within_noise(last, first, again)) << "the last frame must not repeat the first";
    const double steps_beside = distance(draw(device(), loop, 22), last) + distance(first, draw(device(), loop, 1));
    EXPECT_NEAR(distance(last, first) / (steps_beside / 2), 1, 0.2);
}

TEST_P(Frames, ColoursDoNotDriftFromTheReference) {
    const Movie movie = movie_of(changing_keys());
    const auto reference = cpu::open_reference(2);
    for (const int frame : {0, 1, 2})
        EXPECT_TRUE(within_noise(draw(device(), movie, frame), draw(*reference, with_seed(movie, 1), frame),
                                 draw(*reference, with_seed(movie, 2), frame)))
            << frame;
}

TEST_P(Frames, MatchThoseOfFlam3Animate) {
    const auto flam3 = find_real_flam3("flam3-animate");
    if (!flam3) GTEST_SKIP() << "flam3-animate is not installed";
    const ScratchFolder folder;
    for (const char* settings : {"", R"(temporal_filter_type="gaussian" temporal_filter_width="1.5")"}) {
        const std::string keys = changing_keys(settings), in = folder.write("keys.flame", keys),
                          out = folder / "out.png";
        const auto by_flam3 = [&](const char* seed) {
            const std::string command =
                fmt::format("in='{}' out='{}' frame=1 isaac_seed={} bits=64 nthreads=1 verbose=0 '{}'", in, out, seed,
                            flam3->string());
            EXPECT_EQ(std::system(command.c_str()), 0) << command;
            return read_png(out);
        };
        const Image one = by_flam3("a"), other = by_flam3("b");
        EXPECT_TRUE(within_noise(draw(device(), movie_of(keys), 1), one, other)) << settings;
        EXPECT_FALSE(within_noise(draw(device(), movie_of(keys, {.shutter = 0.5}), 1), one, other)) << settings;
    }
}

ON_EVERY_BACKEND(Frames);

} // namespace
} // namespace kiln::test
