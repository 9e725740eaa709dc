#pragma once

#include "apps/viewer/rendering/thumbnails.hpp"
#include "breeding/breeding.hpp"

#include <list>

namespace kiln::viewer {

/// All that decides a grid of new flames.
struct BreedRequest {
    enum class Method { mutation, crossing, random };

    Method method = Method::mutation;
    std::shared_ptr<const Flame> parent;  ///< Null for chance.
    std::shared_ptr<const Flame> partner; ///< Null for a random one.
    Look look = Look::flam3;
    breeding::Mutation mutation = breeding::Mutation::any;
    double amount = breeding::usual_amount;
    breeding::Crossing crossing = breeding::Crossing::any;
    bool plugins = false;
    u64 seed = 0;
    int width = 0, height = 0; ///< Of a thumbnail on screen.

    bool operator==(const BreedRequest&) const = default;
};

/// Breeds flames and draws their thumbnails in the background.
class BreedingGrid {
public:
    static constexpr std::size_t children = 9, parent_index = children;

    struct Child {
        breeding::Offspring offspring;
        Image thumbnail;   ///< Empty if there was a fault,
        std::string error; ///< which this names.
    };

    BreedingGrid(RenderDevice& device, std::function<void()> wake) : renderer_(device), wake_(std::move(wake)) {}
    ~BreedingGrid() { stop_.request_stop(); }

    /// Drops the last brood, unless this is the same.
    void request(const BreedRequest& request);
    /// Null until it is ready. The parent, if there is one, follows its children.
    const std::shared_ptr<const Child>& at(std::size_t place) const { return ready_.at(place); }

    void deliver();
    bool busy() const;

private:
    Image draw(const Flame& flame, const BreedRequest& request, const std::stop_token& stop);

    ThumbnailRenderer renderer_;
    std::function<void()> wake_;
    std::optional<BreedRequest> request_;
    std::array<std::shared_ptr<const Child>, children + 1> ready_;
    std::stop_source stop_;
    std::list<Worker> workers_;
};

} // namespace kiln::viewer
