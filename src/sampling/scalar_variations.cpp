#include "sampling/scalar_variations.hpp"

#include <array>
#include <bit>
#include <vector>

namespace kiln {

void apply_in_double(u32 id, const double* values, Stage stage, const FloatWalkers& walkers) {
    using StateWords = std::array<double, sizeof(XformState<double>) / sizeof(double)>;
    const ScalarVariation& variation = *scalar_variations[id];
    const u32 count = walkers.count;
    for (u32 walker = 0; walker < count; ++walker) {
        StateWords words;
        double memory[max_memory_size];
        for (u32 i = 0; i < words.size(); ++i) words[i] = walkers.state[i * count + walker];
        for (u32 i = 0; i < variation.memory_size; ++i) memory[i] = walkers.storage.memory[i * count + walker];
        auto state = std::bit_cast<XformState<double>>(words);
        Random<double> random{{walkers.stream[walker], walkers.stream[count + walker]}, walkers.use_box_muller};

        variation.in_double(values, stage, state, random, {memory, walkers.storage.table});

        walkers.stream[walker] = random.stream.state;
        words = std::bit_cast<StateWords>(state);
        for (u32 i = 0; i < words.size(); ++i) walkers.state[i * count + walker] = float(words[i]);
        for (u32 i = 0; i < variation.memory_size; ++i) walkers.storage.memory[i * count + walker] = float(memory[i]);
    }
}

void HostVariations::apply(const Operation& operation, const double* values, XformState<double>& state,
                           Random<double>& random, Storage<double> storage) {
    run_placed(operation.placement, state, [&](XformState<double>& placed) {
        scalar_variations[operation.type]->in_double(values, operation.placement.form, placed, random, storage);
    });
}

void HostVariations::apply(const Operation& operation, const float* values, XformState<float>& state,
                           Random<float>& random, Storage<float> storage) {
    const ScalarVariation& variation = *scalar_variations[operation.type];
    const Stage form = operation.placement.form;
    run_placed(operation.placement, state, [&](XformState<float>& placed) {
        if (variation.in_float != nullptr) return variation.in_float(values, form, placed, random, storage);
        const std::vector<double> widened(values, values + variation.value_count);
        apply_in_double(operation.type, widened.data(), form,
                        {1, reinterpret_cast<float*>(&placed), storage, reinterpret_cast<u32*>(&random.stream),
                         random.use_box_muller});
    });
}

} // namespace kiln
