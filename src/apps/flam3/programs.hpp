#pragma once
// Each program returns its exit status, or throws.

namespace kiln::flam3 {

class GenomeOutput;

/// flam3-genome's status for what it takes as bad usage.
inline constexpr int usage_status = 255;

int render();
int animate();
int genome();

/// flam3-genome's clone, mutate, cross0 with cross1, or else random flames.
void breed(GenomeOutput& output);

} // namespace kiln::flam3
