kiln_module(flame kiln_base kiln_variations kiln_image pugixml::pugixml)
