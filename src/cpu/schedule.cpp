#include "cpu/schedule.hpp"

#include "cpu/samples.hpp"

#include <algorithm>

namespace kiln::cpu {

u32 Track::count_at(u64 step) const { return u32(std::min<u64>(width, first_orbit + orbit_count - first_at(step))); }

std::vector<Track> make_tracks(const Orbits& orbits, int threads, u64 most_walkers) {
    const u64 whole = orbits.samples / orbits.length;
    const u64 walkers = most_walkers == 0 ? whole : std::min(whole, most_walkers);
    // Spare tracks let fast threads take over from slow ones, but are not worth narrower flocks.
    const u64 count = std::min(walkers, std::clamp<u64>(walkers / flock_capacity, threads, 2 * u64(threads)));

    std::vector<Track> tracks;
    u64 dealt = 0;
    for (u64 left = count; left > 0; --left) {
        const u64 share = (whole - dealt) / left, widest = std::min<u64>(flock_capacity, divide_up(walkers, count));
        tracks.push_back({dealt, share, u32(divide_up(share, divide_up(share, widest))), orbits.length});
        dealt += share;
    }
    if (const u32 rest = orbits.length_of(whole)) tracks.push_back({whole, 1, 1, rest});
    return tracks;
}

} // namespace kiln::cpu
