kiln_module(cpu kiln_picture TBB::tbb Threads::Threads)
