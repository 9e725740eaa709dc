#pragma once
// Each program returns its exit status, or throws.

namespace kiln::flam3 {

class GenomeOutput;

/// The exit status of flam3-genome for bad usage.
inline constexpr int usage_status = 255;

int render();
int animate();
int genome();

/// Runs flam3-genome's modes clone, mutate and cross0 with cross1. With none of them set, it prints random flames.
void breed(GenomeOutput& output);

} // namespace kiln::flam3
