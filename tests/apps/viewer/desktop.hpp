#pragma once
// The real viewer on a real X server, driven from outside as a user would.

#include "image/image.hpp"
#include "support/folders.hpp"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <map>
#include <vector>

namespace kiln::test {

/// A child process, which is ended with its owner.
class Process {
public:
    /// The first argument is looked for on PATH. Standard output goes to `output`, if that is given.
    Process(std::vector<std::string> arguments, const std::map<std::string, std::string>& environment = {},
            const std::filesystem::path& output = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return id_; }
    /// The exit status: empty while the process runs, and 128 plus the signal's number if a signal ended it.
    std::optional<int> status();

private:
    int id_;
    std::optional<int> status_;
};

/// Polls until the condition holds. Throws, naming `what`, after far longer than the slowest machine needs.
void eventually(const std::string& what, const std::function<bool()>& holds);

bool is_installed(const std::string& program);

/// The base of the tests that drive a window. They are skipped without Xvfb or xdotool.
class WindowTest : public testing::Test {
protected:
    void SetUp() override;

    ScratchFolder home;
};

using Pixel = std::array<int, 2>;
using Report = std::map<std::string, std::string>;

/// Runs on an Xvfb of its own, or on $DISPLAY if $KILN_TEST_DISPLAY is set.
class Viewer {
public:
    /// Keeps its settings in `home`. Returns once the window is up.
    Viewer(const ScratchFolder& home, std::vector<std::string> arguments);

    /// The state that the viewer last reported.
    Report report() const;
    std::string operator[](const std::string& name) const { return report()[name]; }
    /// Waits for one report to have all of these values, and returns it.
    Report await(const Report& values);
    /// Like await(), and also waits for the finished picture to be on screen.
    Report await_finished(Report values = {});
    /// Waits for the window's pixels to pass a check, and returns them.
    Image await_pixels(const std::string& what, const std::function<bool(const Image&)>& check);
    /// Waits for an item to be in view, and returns its middle.
    Pixel find(const std::string& item);

    void press(const std::string& keys);
    /// Replaces the text of the field that is being edited.
    void type(const std::string& text);
    void move(Pixel to);
    void click(const std::string& item);
    /// `held` is a key such as "shift".
    void drag(Pixel from, Pixel to, const std::string& held = {});
    void scroll(Pixel at, int notches);
    /// Runs an xdotool command on the window, such as windowsize.
    void command(const std::string& name, const std::vector<std::string>& arguments = {});
    /// Offers text on the clipboard and presses Ctrl+V.
    void paste(const std::string& text);
    void drop(const std::filesystem::path& file);
    /// Asks the window to close, as the window manager's close button does.
    void ask_to_close();
    /// await_exit() and quit() return the exit status.
    int await_exit();
    int quit();
    void crash();

    std::string title() const;
    Image screenshot() const;
    /// Saves into $KILN_SCREENSHOTS, if that is set.
    void save_screenshot(const std::string& name) const;

private:
    std::string xdotool(std::vector<std::string> arguments) const;
    void await_alive(const std::string& what, const std::function<bool()>& holds);

    ScratchFolder scratch_;
    Process process_;
    unsigned long window_ = 0;
};

} // namespace kiln::test
