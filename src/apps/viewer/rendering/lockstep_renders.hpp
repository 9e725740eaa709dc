#pragma once

#include "apps/viewer/rendering/live_picture.hpp"

namespace kiln::viewer {

/// One scene's samples, fed to one mode or to two in step, and the frames made from them. Used by one thread.
class LockstepRenders {
public:
    /// A stop cuts a slow expose() short, and leaves a picture that is of no use.
    explicit LockstepRenders(Device& device, std::stop_token stop = {});

    /// With `general_only`, a GPU neither looks for the flame's own kernel nor compiles it.
    void start(const ViewSpec& spec, int divisor, bool general_only = false,
               Precision precision = Precision::automatic);
    /// Takes a scene that differs only in tone.
    void retone(const ViewSpec& spec);

    /// With `flush`, each mode is done before the next starts, so that their timers do not overlap.
    void advance(u64 iterations, bool flush);
    void flush();

    /// Needs a flush since the last advance.
    void filter();
    /// Tone-maps the last exposure.
    void tone_map(LivePicture& frame);

    /// As of the last exposure. Empty outside the picture, or with no rival.
    std::optional<PixelCounts> counts_at(Position point);

    bool finished() const { return lanes_[0].builder->progress() >= 1; }
    double progress() const { return lanes_[0].builder->progress(); }
    bool draft() const { return divisor_ > 1; }
    bool exposed() const { return exposed_.has_value(); }
    const Statistics& statistics(std::size_t side) const { return lanes_.at(side).statistics; }
    const Flame& flame() const { return flame_; }
    const SamplePlan& plan() const { return *plan_; }
    double pixels() const { return double(flame_.camera.width) * flame_.camera.height; }

private:
    struct Lane {
        std::unique_ptr<HistogramBuilder> builder;
        std::unique_ptr<PostProcessor> post_processor;
        Statistics statistics;
    };
    struct Exposure {
        std::array<Statistics, 2> statistics;
        bool finished;
    };

    std::size_t sides() const { return spec_.rival ? 2 : 1; }
    ViewCamera camera() const;
    void hand_over(PixelBuffer& layer);

    Device& device_;
    std::stop_token stop_;
    std::unique_ptr<DeviceTools> tools_;
    ViewSpec spec_;
    int divisor_ = 1;
    Flame flame_;
    std::shared_ptr<const SamplePlan> plan_;
    /// The chosen mode, its rival, and if both can lose updates, a third that knows what was deposited.
    std::vector<Lane> lanes_;
    std::size_t exact_lane_ = 0;
    DeviceArray<PixelCounts> counts_;
    std::optional<Exposure> exposed_;
};

} // namespace kiln::viewer
