// Prints the seconds of each warm 1080p render through the C++ library, for bench.py to compare Python's with.

#include <kiln/kiln.hpp>

#include <chrono>
#include <iostream>

int main(int count, char** arguments) try {
    if (count != 4) throw kiln::Error("usage: kiln-library-bench FLAME QUALITY RUNS");
    const auto flame = kiln::Flame::load(arguments[1]);
    const kiln::RenderOptions options{.width = 1920, .height = 1080, .quality = std::stod(arguments[2])};
    kiln::Renderer renderer;
    renderer.render(flame, options);
    for (int run = 0; run < std::stoi(arguments[3]); ++run) {
        const auto start = std::chrono::steady_clock::now();
        renderer.render(flame, options);
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
