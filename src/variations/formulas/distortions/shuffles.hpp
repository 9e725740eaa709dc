#pragma once
// Variations that cut the plane into pieces, and move, flip or drop each as a whole.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Keeps the points on one side of a conic section, and sends the others to the origin.
template <class Real> struct Chunk {
    KILN_VARIATION("chunk", from::jwildfire, (a, 1), (b, 0), (c, 1), (d, 0), (e, 0), (f, -1),
                   (mode, 0, .limits = integers(0, 1)));
    Context<Real> context;
    Real depth_gain = context.preserves_z() ? weight : 0;

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto [x, y] = p.xy;
        const bool inside = weight * (a * x * x + b * x * y + c * y * y + d * x + e * y + f) <= 0;
        return inside == (mode == 0) ? Vec3<Real>{p.xy, depth_gain * p.z} : Vec3<Real>{};
    }
};

/// Reflects every second stripe along each axis. The regular variations after it see the reflected point.
template <class Real> struct Lazysensen {
    KILN_VARIATION("lazysensen", from::jwildfire, (scale_x, 1), (scale_y, 1), (scale_z, 0));

    static Real flipped(Real t, Real frequency) {
        return negate_if(frequency != 0 && is_odd(floor(frequency * t)) == (frequency * t >= 0), t);
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage),
                         value = vec3<Real>(flipped(p.xy.x, scale_x), flipped(p.xy.y, scale_y), flipped(p.z, scale_z));
        state.replace(Stage::pre, value);
        state.write(stage, weight * value);
    }
};

/// Turns alternate bands of a logarithmic spiral by half a turn. The weight has no effect on x and y.
template <class Real> struct TargetSp {
    KILN_VARIATION("target_sp", from::jwildfire, (twist, 0), (arms, 1, .name = "n_of_sp", .limits = truncated()),
                   (size, 1.25), (tightness, 0.55));
    KILN_TRAITS(trait::flat);
    Vec2<Real> turn = cis(pi * twist);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real level = tightness * log(length(p)) + arms * (argument(p) / pi + 1);
        return fmod(level < 0 ? size / 2 - level : level, size) < size / 2 ? p * turn : -(p * turn);
    }
};

/// Cuts the plane into sectors and pulls them apart.
template <class Real> struct Spligon {
    KILN_VARIATION("spligon", from::jwildfire, (sides, 3), (distance, 1, .name = "r"), (slant, 1, .name = "i"));
    KILN_TRAITS(trait::flat);
    Real sector = tau / (round(sides) == 0 ? 1 : sides);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (p + from_polar(distance, sector * (floor(argument(p) / sector) - slant / 4)));
    }
};

/// Scales the cells of a grid by sines of their numbers, which tears the picture into strips.
template <class Real> struct Shredded {
    KILN_VARIATION("shredded", from::jwildfire, (x_step, 1, .name = "x1"), (x_cells, 3, .name = "x2"),
                   (x_size, 1, .name = "x3"), (x_blur_amount, 0.1), (y_step, 1, .name = "y1"),
                   (y_cells, 3, .name = "y2"), (y_size, 1, .name = "y3"), (y_blur_amount, 0.1),
                   (z_step, 1, .name = "z1"), (z_cells, 3, .name = "z2"), (z_size, 1, .name = "z3"),
                   (z_blur_amount, 0.1), (type, 0, .kind = Kind::mode, .limits = integers(0, 2)),
                   (blur, 0, .limits = integers(0, 1)));
    Vec3<Real> gain = weight * vec3<Real>(x_size, y_size, z_size);

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const auto x_phase = [&](Real t) { return x_step * floor(x_cells * t); };
        const auto y_phase = [&](Real t) { return y_step * floor(y_cells * t); };
        const Real z_phase = z_step * floor(z_cells * p.z);
        Vec3<Real> waves = vec3<Real>(sin(x_phase(p.xy.x)), cos(y_phase(p.xy.y)), sin(z_phase));
        if (type == 0) waves += vec3<Real>(cos(x_phase(p.xy.y)), sin(y_phase(p.xy.x)), cos(z_phase));
        const Vec3<Real> carrier{type == 2 ? p.xy : swapped(p.xy), blur == 1 && type > 0 ? 1 : p.z};
        if (blur == 0) return scaled(scaled(gain, waves), carrier);
        const auto shake = [&](Real amount) { return amount * sin(tau * random.uniform()); };
        return scaled(gain, waves) +
               scaled(Vec3<Real>{{shake(x_blur_amount), shake(y_blur_amount)}, shake(z_blur_amount)}, carrier);
    }
};

/// Moves or reflects four regions of the plane, whose bounds grow with the weight. `preset` has no effect of its own.
template <class Real> struct Tqmirror {
    KILN_VARIATION("tqmirror", from::jwildfire, (preset, 0, .kind = Kind::mode, .limits = integers()), (a, 1), (b, 1),
                   (c, 1), (d, 1), (e, 1), (f, 1), (g, 1), (h, 1), (i, 1), (j, 1), (k, 1), (l, 0), (m, 0), (n, 0),
                   (o, 0), (p, 0), (q, 0), (r, 1), (s, 1), (type, 0, .limits = truncated(0, 1)),
                   (mode, 0, .kind = Kind::mode, .limits = truncated(0, 2)));
    Context<Real> context;
    Real depth_gain = context.preserves_z() ? weight : 0;

    Vec3<Real> operator()(Vec3<Real> point) const {
        const auto [x, y] = point.xy;
        const Real z = depth_gain * point.z;
        const bool is_far = weight * d + x < l || weight * e + y < m;
        if (is_far) return type == 0 ? vec3<Real>(r * y, s * x, z) : vec3<Real>(r * x, s * y, 0);
        if (x < n && y < o) return vec3<Real>(x + weight * f, y + weight * g, z);
        const bool is_central = x + q < weight && y < weight * a && x + weight * b > l && y + weight * c > p;
        if (is_central) return vec3<Real>(negate_if(mode != 2, h * y), -i * x, z);
        return vec3<Real>(negate_if(mode == 1, j * x), negate_if(mode != 0, k * y), z);
    }
};

/// Reflects every nth stripe along each axis, and scales each cell of a grid of triangles by a hash.
template <class Real> struct Glitchy1 {
    KILN_VARIATION("glitchy1", from::jwildfire, (scale_x, 1), (shift_x, 0), (n_x, 2, .limits = integers(1, 100)),
                   (scale_y, 1), (shift_y, 0), (n_y, 2, .limits = integers(1, 100)), (scale_z, 0), (shift_z, 0),
                   (n_z, 2, .limits = integers(1, 100)), (width, 1),
                   (seed, 42, .kind = Kind::seed, .limits = integers()), (angle, 30), (u, 1), (v, 1), (w, 1));
    Vec2<Real> slope{u * cos(radians(angle)), sin(radians(angle))};
    Exact<Real> exact_seed = exactly(seed);

    static Real flipped(Real t, Real frequency, Real mirror, Real period) {
        const Real stripe = floor(frequency * (t - mirror));
        return frequency != 0 && fmod(stripe, period) == (stripe >= 0 ? period - 1 : 0) ? 2 * mirror - t : t;
    }
    /// The number of the stripe that holds t, moved by up to 2 either way. Sums and products of these wrap.
    u32 jittered_stripe(Real t, u32 key) const {
        const int stripe = saturated(floor(width * t));
        return u32(saturated(stripe + 2.0 - 4 * wang_hash(int(key * u32(stripe) + 1))));
    }
    Vec3<Real> operator()(Vec3<Real> p) const {
        const u32 key = u32(saturated(exact_seed()));
        const u32 first = jittered_stripe(u * p.xy.x, key) + jittered_stripe(v * dot(p.xy, slope), key),
                  second = key * jittered_stripe(w * dot(p.xy, conjugate(slope)), key);
        const Real gain = wang_hash(int(first - second)) + wang_hash(int(first + u32(int(second) / 2)));
        return weight * gain *
               vec3<Real>(flipped(p.xy.x, scale_x, shift_x, n_x), flipped(p.xy.y, scale_y, shift_y, n_y),
                          flipped(p.z, scale_z, shift_z, n_z));
    }
};

/// Draws a rose window: copies of one shape ring the origin, and the point turns if an even or odd number hold it.
template <class Real> struct Rosoni {
    KILN_VARIATION("rosoni", from::jwildfire, (copies, 25, .name = "maxiter", .limits = integers(1, 1024)),
                   (steps_turned, 3, .name = "sweetiter", .limits = integers(0, 1023)),
                   (altshapes, 0, .kind = Kind::toggle, .limits = integers()), (cutoff, 1), (radius, 0.4), (dx, 0.6),
                   (dy, 0));
    KILN_TRAITS(trait::flat);
    Vec2<Real> step = cis(tau / copies), turn = cis(tau * min(steps_turned / copies, 1));

    /// Whether p is in a disc of this size, or in a square if the size is negative.
    static bool is_within(Vec2<Real> p, Real size) {
        return (size < 0 ? max(abs(p.x), abs(p.y)) : length(p)) <= abs(size);
    }
    /// The alternative shapes are a wedge and one loop of a lemniscate.
    bool shape_holds(Vec2<Real> p) const {
        if (altshapes == 0) return is_within(p, radius);
        if (radius < 0) return abs(argument(p)) <= -pi * radius;
        return p.x >= 0 && square(p.y) <= square(p.x) * (square(radius) - square(p.x));
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        if (!is_within(p, cutoff)) return weight * p;
        bool turns = dx > 0;
        Vec2<Real> turned = p;
        for (int copy = 0; copy < int(copies); ++copy, turned *= step)
            turns ^= shape_holds(turned - Vec2<Real>{dx, dy});
        if (!turns) return weight * p;
        return weight * (steps_turned > 0 ? p * turn : dy == 0 ? conjugate(p) : -p);
    }
};

#ifdef KILN_CATALOG
/// The cell to which scrambly sends each cell of its grid. Seeds from 0 to 50 shift the cells, and others shuffle them.
inline std::vector<float> scrambled_cells(double side, double seed, bool by_rows) {
    const int count = int(side * side), group = by_rows ? int(side) : count;
    const bool only_shifts = seed >= 0 && seed <= 50;
    std::vector<float> cells;
    for (int cell = 0; cell < count; ++cell)
        cells.push_back(float(only_shifts ? (int(seed) + cell + 1) % count : cell));
    if (only_shifts) return cells;
    for (int first = 0; first < count; first += group) {
        const u32 key = u32(saturated(seed)) + u32(first / group);
        u32 hash = 1;
        for (int cell = first, last = first + group - 1; cell < last; ++cell) {
            hash = 1103515245 * hash + 12345;
            hash = (hash & 0xffff0000) | (hash << 8 & 0xff00) | (hash >> 8 & 0xff);
            hash = (hash & 4) != 0 ? hash - key : hash ^ key;
            if (int(hash) < 0) hash = -hash;
            std::swap(cells[cell], cells[cell + 1 + hash % u32(last - cell)]);
        }
    }
    return cells;
}
#endif

/// Cuts a square about the origin into a grid and shuffles its cells.
template <class Real> struct Scrambly {
    KILN_VARIATION("scrambly", from::jwildfire, (side_given, 3, .name = "l", .limits = integers()),
                   (seed, 51, .kind = Kind::seed, .limits = integers()),
                   (byrows, 0, .kind = Kind::toggle, .limits = integers()),
                   (size, 0.1, .name = "cellsize", .limits = reals(0)));
    KILN_TRAITS(trait::flat);
    Real side = limited(abs(side_given), 3, 25);
    KILN_TABLE(scrambled_cells, side, seed, byrows != 0);

    Vec2<Real> operator()(Vec2<Real> p, Table destinations) const {
        const Vec2<Real> cell = each_floor(side * (p / size + Vec2<Real>{0.5, 0.5}));
        if (!(cell.x >= 0 && cell.x < side && cell.y >= 0 && cell.y < side)) return weight * p;
        const int destination = int(destinations[int(cell.x + side * cell.y)]);
        const int column = destination % int(side), row = destination / int(side);
        return weight * (p + size / side * (Vec2<Real>{Real(column), Real(row)} - cell));
    }
};

} // namespace kiln::variations
