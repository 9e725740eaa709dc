#include <kiln/kiln.hpp>

#include <iostream>

int main(int count, char** arguments) {
    if (count != 3) return 2;
    const auto picture = kiln::Renderer().render(kiln::Flame::load(arguments[1]), {.width = 320, .quality = 20});
    picture->save(arguments[2]);
    std::cout << picture->statistics().iterations << " iterations\n";
}
