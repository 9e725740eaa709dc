kiln_module(sampling kiln_flame_io kiln_accumulation)
kiln_variation_table(scalar_variations kiln ScalarVariation sampling/scalar_variations.hpp
                     "scalar_variation<@template@>(apply_scalar<@template@, float>)"
                     "scalar_variation<@template@>(nullptr)")
target_sources(kiln_sampling PRIVATE ${scalar_variations})
