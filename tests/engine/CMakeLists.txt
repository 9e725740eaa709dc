kiln_tests(engine kiln_engine)
