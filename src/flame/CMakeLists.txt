kiln_module(flame kiln_base kiln_variations kiln_image pugixml::pugixml LibArchive::LibArchive)
kiln_embed(kiln_flame palette_assets ${PROJECT_SOURCE_DIR}/assets ${PROJECT_SOURCE_DIR}/assets/palettes.xml)
