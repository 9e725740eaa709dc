kiln_tests(movie kiln_movie)
