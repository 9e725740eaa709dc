kiln_module(base fmt::fmt Iconv::Iconv)
