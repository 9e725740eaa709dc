kiln_module(sampling kiln_flame kiln_accumulation)
kiln_variation_table(scalar_variations kiln ScalarVariation sampling/scalar_variations.hpp
                     "{apply_scalar<@template@<float>>, apply_scalar<@template@<double>>}")
target_sources(kiln_sampling PRIVATE ${scalar_variations})
