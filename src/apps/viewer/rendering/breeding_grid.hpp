#pragma once

#include "apps/viewer/rendering/thumbnails.hpp"
#include "breeding/breeding.hpp"

#include <algorithm>
#include <list>

namespace kiln::viewer {

/// Everything that decides a grid of new flames.
struct BreedRequest {
    enum class Method { mutation, crossing, random };

    Method method = Method::mutation;
    std::shared_ptr<const Flame> parent;  ///< The parent flame; null when the grid shows random flames.
    std::shared_ptr<const Flame> partner; ///< The flame to cross with; null to cross with random flames.
    Look look = Look::flam3;
    breeding::Mutation mutation = breeding::Mutation::any;
    double amount = breeding::usual_amount;
    breeding::Crossing crossing = breeding::Crossing::any;
    bool plugins = false; ///< Whether variations that flam3 lacks may be used.
    u64 seed = 0;
    int width = 0, height = 0; ///< The size of a thumbnail on screen.

    bool operator==(const BreedRequest&) const = default;
};

/// Breeds a grid of flames and renders their thumbnails in the background.
class BreedingGrid {
public:
    static constexpr std::size_t children = 9, parent_index = children;

    BreedingGrid(ThumbnailRenderer& renderer, UiQueue& queue) : renderer_(renderer), queue_(queue) {}
    ~BreedingGrid() { stop_.request_stop(); }

    /// Replaces the grid, unless the request is the same as the last one.
    void request(const BreedRequest& request);
    /// A child, or the parent at `parent_index`; null until it is ready.
    const std::shared_ptr<const Thumbnail>& at(std::size_t index) const { return ready_.at(index); }
    bool busy() const { return std::ranges::any_of(workers_, &Worker::busy); }

private:
    ThumbnailRenderer& renderer_;
    UiQueue& queue_;
    std::optional<BreedRequest> request_;
    std::array<std::shared_ptr<const Thumbnail>, children + 1> ready_;
    std::stop_source stop_;
    std::list<Worker> workers_;
};

} // namespace kiln::viewer
