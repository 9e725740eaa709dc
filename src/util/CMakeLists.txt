kiln_module(util fmt::fmt Iconv::Iconv)
