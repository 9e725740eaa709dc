#include "backends/cuda/plan_tables.hpp"

#include "backends/cuda/kernel_source.hpp"

#include <algorithm>
#include <utility>

namespace kiln::cuda {
namespace {

constexpr std::string_view purpose = "the flame's tables";

/// One table of every time sample, end to end.
template <class To, class From> std::vector<To> joined(const SamplePlan& plan, std::vector<From> TimeSample::*table) {
    std::vector<To> all;
    all.reserve(plan.time_samples.size() * (plan.time_samples[0].*table).size());
    for (const TimeSample& time_sample : plan.time_samples)
        all.insert(all.end(), (time_sample.*table).begin(), (time_sample.*table).end());
    return all;
}

std::vector<u32> joined_choices(std::span<const TimeSample> time_samples) {
    std::vector<u32> all;
    for (const TimeSample& time_sample : time_samples)
        std::copy_n(time_sample.choices.data(), time_sample.choices.size(), std::back_inserter(all));
    return all;
}

template <class Real> StepSettings<Real> rounded(const StepSettings<double>& settings) {
    return convert_settings<Real>(settings, [](double value) { return Real(value); });
}

} // namespace

template <class Real>
void PlanTables::upload_numbers(const PlanPart& part, cudaStream_t stream, IterateArguments& arguments) {
    const SamplePlan& plan = *part.plan;
    const std::vector<Real> values = joined<Real>(plan, &TimeSample::values);
    std::vector<StepSettings<Real>> settings;
    for (const TimeSample& time_sample : plan.time_samples)
        settings.push_back(rounded<Real>(part.settings_at(time_sample)));
    const std::byte* uploaded = values_.upload(std::as_bytes(std::span(values)), stream, purpose);
    arguments.tables = plan.tables_at(plan.time_samples[0], reinterpret_cast<const float*>(uploaded));
    arguments.time_samples.settings = settings_.upload(std::as_bytes(std::span(settings)), stream, purpose);
}

const Table* PlanTables::upload_variation_tables(const VariationTables& tables, cudaStream_t stream) {
    if (tables.owners.empty() || tables.owners == variation_tables_) return variation_views_.data();
    variation_tables_.clear();
    std::vector<float> numbers;
    for (const SharedTable& table : tables.owners) numbers.insert(numbers.end(), table->begin(), table->end());
    const float* next = variation_numbers_.upload(numbers, stream, purpose);
    std::vector<Table> views = tables.views;
    for (Table& view : views) view.values = std::exchange(next, next + view.size);
    const Table* const uploaded = variation_views_.upload(views, stream, purpose);
    variation_tables_ = tables.owners;
    return uploaded;
}

void PlanTables::upload(const PlanPart& part, cudaStream_t stream, IterateArguments& arguments) {
    if (part.plan == uploaded_.plan && part.format == uploaded_.format) return;
    // An upload that throws leaves no table that can be trusted.
    uploaded_ = {};
    const SamplePlan& plan = *part.plan;
    const TimeSample& first = plan.time_samples[0];
    arguments.settings = rounded<float>(part.settings_at(first));
    std::copy_n(first.values.begin(), std::min(first.values.size(), std::size_t(argument_values)), arguments.values);

    arguments.is_paired = plan.structure.is_paired;
    const std::size_t tables = choices_move(plan) ? plan.time_samples.size() : 1;
    const std::vector<u32> choices = joined_choices(std::span(plan.time_samples).first(tables));
    std::vector<u64> first_orbits;
    for (const TimeSample& time_sample : plan.time_samples) first_orbits.push_back(time_sample.first_orbit);
    arguments.time_samples = {first_orbits_.upload(first_orbits, stream, purpose), nullptr,
                              u32(plan.time_samples.size()), u32(first.values.size()),
                              tables > 1 ? u32(choices.size() / tables) : 0};
    if (plan.precision == Precision::float64)
        upload_numbers<double>(part, stream, arguments);
    else
        upload_numbers<float>(part, stream, arguments);

    arguments.tables.layouts = layouts_.upload(plan.structure.layouts, stream, purpose);
    arguments.tables.operations = operations_.upload(plan.structure.operations, stream, purpose);
    arguments.tables.variation_tables = upload_variation_tables(plan.structure.tables, stream);
    arguments.tables.choices = choices_.upload(choices, stream, purpose);
    arguments.tables.weight_classes = classes_.upload(joined<u32>(plan, &TimeSample::weight_classes), stream, purpose);
    arguments.bins.tables = {colours_.upload(plan.colours.entries, stream, purpose),
                             weights_.upload(plan.class_weights, stream, purpose)};
    uploaded_ = part;
}

} // namespace kiln::cuda
