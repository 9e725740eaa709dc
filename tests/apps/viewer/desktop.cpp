#include "apps/viewer/desktop.hpp"

#include "image/writer.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace kiln::test {
namespace {

constexpr double patience_seconds = 30;

std::string contents_of(const std::filesystem::path& path) {
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

/// One X server and one connection for all of this program's tests. The connection keeps the server from resetting.
class Desktop {
public:
    Desktop() {
        if (!std::getenv("KILN_TEST_DISPLAY")) {
            const std::filesystem::path number = scratch_ / "display";
            server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24",
                                                     "-nolisten", "tcp", "-noreset"},
                            Report{}, number);
            eventually("Xvfb starts", [&] {
                if (server_->status()) throw make_error("Xvfb did not start");
                return contents_of(number).ends_with('\n');
            });
            setenv("DISPLAY", fmt::format(":{}", std::stoi(contents_of(number))).c_str(), 1);
        }
        display = XOpenDisplay(nullptr);
        if (!display) throw make_error("cannot open $DISPLAY");
        // A window that is resized while it is read fails the read, which is then tried again.
        XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
        owner = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    }

    Atom atom(const char* name) const { return XInternAtom(display, name, False); }

    void own(const char* selection) const {
        XSetSelectionOwner(display, atom(selection), owner, CurrentTime);
        XSync(display, False);
    }

    /// Waits for the viewer to ask for a selection, and hands it over.
    void serve(const std::string& text) const {
        XEvent event;
        eventually("the viewer asks for the text",
                   [&] { return XCheckTypedEvent(display, SelectionRequest, &event) != 0; });
        const XSelectionRequestEvent asked = event.xselectionrequest;
        XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(text.data()), int(text.size()));
        event.xselection = {SelectionNotify, 0,         True, display, asked.requestor, asked.selection, asked.target,
                            asked.property,  asked.time};
        XSendEvent(display, asked.requestor, False, 0, &event);
        XSync(display, False);
    }

    void send(Window to, const char* message, long flags, long type) const {
        XEvent event{};
        event.xclient = {ClientMessage, 0, True, display, to, atom(message), 32, {.l = {long(owner), flags, type}}};
        XSendEvent(display, to, False, 0, &event);
    }

    Display* display = nullptr;
    Window owner = 0;

private:
    ScratchFolder scratch_;
    std::optional<Process> server_;
};

const Desktop& desktop() {
    static const Desktop only;
    return only;
}

std::vector<std::string> viewer_command(std::vector<std::string> arguments) {
    desktop();
    arguments.insert(arguments.begin(), program_folder() / "kiln-view");
    return arguments;
}

std::string describe(const Report& values) {
    std::string text;
    for (const auto& [name, value] : values)
        if (!name.starts_with('@')) text += fmt::format(" {}={}", name, value);
    return text;
}

} // namespace

Process::Process(std::vector<std::string> arguments, const std::map<std::string, std::string>& environment,
                 const std::filesystem::path& output)
    : id_(fork()) {
    if (id_ < 0) throw make_error("cannot start {}", arguments[0]);
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    if (!output.empty()) dup2(creat(output.c_str(), 0600), STDOUT_FILENO);
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    execvp(pointers[0], pointers.data());
    _exit(127);
}

Process::~Process() {
    if (status()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return status_;
}

void eventually(const std::string& what, const std::function<bool()>& holds) {
    for (const Stopwatch watch; !holds(); std::this_thread::sleep_for(std::chrono::milliseconds(15)))
        if (watch.seconds() > patience_seconds) throw make_error("gave up waiting until {}", what);
}

bool is_installed(const std::string& program) {
    return std::system(fmt::format("command -v {} >/dev/null", program).c_str()) == 0;
}

void WindowTest::SetUp() {
    if (!is_installed("xdotool")) GTEST_SKIP() << "xdotool is not installed";
    if (!std::getenv("KILN_TEST_DISPLAY") && !is_installed("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
}

Viewer::Viewer(const ScratchFolder& home, std::vector<std::string> arguments)
    : process_(viewer_command(std::move(arguments)), {{"XDG_CONFIG_HOME", home.path()},
                                                      {"XDG_STATE_HOME", home.path()},
                                                      {"KILN_VIEW_REPORT", scratch_ / "report"}}) {
    await({{"at_rest", "true"}});
    window_ = std::stoul(xdotool({"search", "--onlyvisible", "--pid", std::to_string(process_.id())}));
    command("windowfocus");
    move({2, 2});
}

Report Viewer::report() const {
    Report report;
    std::ifstream file(scratch_ / "report");
    for (std::string name, value; std::getline(file, name, '\t') && std::getline(file, value);) report[name] = value;
    return report;
}

void Viewer::await_alive(const std::string& what, const std::function<bool()>& holds) {
    try {
        eventually(what, [&] {
            if (const auto status = process_.status())
                throw make_error("the viewer exited with {} before {}", *status, what);
            return holds();
        });
    } catch (const Error& error) {
        if (window_ && !process_.status()) save_screenshot(fmt::format("failed-{}", process_.id()));
        throw make_error("{}; its last report was{}", error.what(), describe(report()));
    }
}

Report Viewer::await(const Report& values) {
    Report seen;
    await_alive("it reports" + describe(values), [&] {
        seen = report();
        return std::ranges::includes(seen, values);
    });
    return seen;
}

Report Viewer::await_finished(Report values) {
    values["finished"] = "true";
    return await(values);
}

Image Viewer::await_pixels(const std::string& what, const std::function<bool(const Image&)>& check) {
    Image image;
    await_alive(what, [&] {
        image = screenshot();
        return image.width > 0 && check(image);
    });
    return image;
}

Pixel Viewer::find(const std::string& item) {
    Pixel middle{};
    await_alive(item + " is in view", [&] {
        Report seen = report();
        return seen["at_rest"] == "true" && std::istringstream(seen["@" + item]) >> middle[0] >> middle[1];
    });
    return middle;
}

std::string Viewer::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    Process process(arguments, {}, scratch_ / "output");
    eventually("xdotool ends", [&] { return process.status().has_value(); });
    if (process.status() != 0) throw make_error("xdotool {} failed", arguments[1]);
    return contents_of(scratch_ / "output");
}

void Viewer::press(const std::string& keys) { xdotool({"key", "--delay", "0", keys}); }

void Viewer::type(const std::string& text) {
    await({{"typing", "true"}});
    press("ctrl+a");
    // GLFW takes two presses of a key in one millisecond for one.
    xdotool({"type", "--delay", "4", text});
}

void Viewer::move(Pixel to) {
    xdotool({"mousemove", "--window", std::to_string(window_), std::to_string(to[0]), std::to_string(to[1])});
}

void Viewer::click(const std::string& item) {
    move(find(item));
    const std::string before = report()["clicks"];
    xdotool({"click", "--delay", "0", "1"});
    // Until then, the report would give the places of a layout that the click may change.
    eventually("the click arrives", [&] { return process_.status() || report()["clicks"] != before; });
}

void Viewer::drag(Pixel from, Pixel to, const std::string& held) {
    if (!held.empty()) xdotool({"keydown", held});
    move(from);
    xdotool({"mousedown", "1"});
    move(to);
    xdotool({"mouseup", "1"});
    if (!held.empty()) xdotool({"keyup", held});
}

void Viewer::scroll(Pixel at, int notches) {
    move(at);
    xdotool({"click", "--repeat", std::to_string(std::abs(notches)), "--delay", "1", notches > 0 ? "4" : "5"});
}

void Viewer::command(const std::string& name, const std::vector<std::string>& arguments) {
    std::vector<std::string> all{name, std::to_string(window_)};
    all.insert(all.end(), arguments.begin(), arguments.end());
    xdotool(all);
}

void Viewer::paste(const std::string& text) {
    desktop().own("CLIPBOARD");
    press("ctrl+v");
    desktop().serve(text);
}

void Viewer::drop(const std::filesystem::path& file) {
    constexpr long protocol_version = 5L << 24;
    const Desktop& x = desktop();
    x.own("XdndSelection");
    x.send(window_, "XdndEnter", protocol_version, long(x.atom("text/uri-list")));
    x.send(window_, "XdndDrop", 0, CurrentTime);
    x.serve("file://" + file.string() + "\r\n");
}

void Viewer::ask_to_close() {
    const Desktop& x = desktop();
    XEvent event{};
    event.xclient = {ClientMessage,
                     0,
                     True,
                     x.display,
                     window_,
                     x.atom("WM_PROTOCOLS"),
                     32,
                     {.l = {long(x.atom("WM_DELETE_WINDOW"))}}};
    XSendEvent(x.display, window_, False, 0, &event);
    XSync(x.display, False);
}

int Viewer::quit() {
    press("ctrl+q");
    return await_exit();
}

void Viewer::crash() {
    kill(process_.id(), SIGKILL);
    await_exit();
}

int Viewer::await_exit() {
    eventually("the viewer exits", [&] { return process_.status().has_value(); });
    return process_.status().value_or(-1);
}

std::string Viewer::title() const {
    const std::string line = xdotool({"getwindowname", std::to_string(window_)});
    return line.substr(0, line.size() - 1);
}

Image Viewer::screenshot() const {
    XWindowAttributes size{};
    XGetWindowAttributes(desktop().display, window_, &size);
    XImage* shot = XGetImage(desktop().display, window_, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    if (!shot) return {};
    Image image{size.width, size.height};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const unsigned long rgb = XGetPixel(shot, x, y);
            for (const unsigned long byte : {rgb >> 16, rgb >> 8, rgb, 255UL}) image.rgba.push_back(u8(byte));
        }
    }
    XDestroyImage(shot);
    return image;
}

void Viewer::save_screenshot(const std::string& name) const {
    const char* folder = std::getenv("KILN_SCREENSHOTS");
    const Image image = folder ? screenshot() : Image{};
    if (image.width == 0) return;
    std::filesystem::create_directories(folder);
    write_image(std::filesystem::path(folder) / ("test-" + name + ".png"), image);
}

} // namespace kiln::test
