kiln_module(flame_io kiln_flame kiln_image pugixml::pugixml LibArchive::LibArchive)
kiln_embed(kiln_flame_io palette_assets ${PROJECT_SOURCE_DIR}/assets ${PROJECT_SOURCE_DIR}/assets/palettes.xml)
