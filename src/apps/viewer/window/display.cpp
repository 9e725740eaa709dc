#include "apps/viewer/window/display.hpp"

#include "apps/viewer/window/resources.hpp"

#include <glad/gl.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

void attach_shader(GLuint program, GLenum kind, std::string_view name, const std::string& preamble) {
    const GLuint shader = glCreateShader(kind);
    const std::array sources{preamble.c_str(), embedded(viewer_shaders(), name).data()};
    glShaderSource(shader, GLsizei(sources.size()), sources.data(), nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, GLsizei(log.size()), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!compiled) throw make_error("OpenGL refused {}: {}", name, log.data());
}

/// Each view has a program of its own, since a software rasteriser pays for the branches that it does not take.
GLuint make_program(std::string_view view) {
    const GLuint program = glCreateProgram();
    const std::string preamble = fmt::format("#version 330 core\n#define {}_view\n", view);
    attach_shader(program, GL_VERTEX_SHADER, "picture.vert", preamble);
    attach_shader(program, GL_FRAGMENT_SHADER, "picture.frag", preamble);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw make_error("OpenGL could not link the {} view's shaders", view);
    return program;
}

} // namespace

Display::Display(Backend backend) : why_through_host_("the CPU renders") {
    std::ranges::transform(comparison_names, programs_.begin(), make_program);
    glGenVertexArrays(1, &vertex_array_);

    if (backend != Backend::cuda) return;
    try {
        interop_ = make_interop();
        why_through_host_.clear();
    } catch (const Error& error) {
        why_through_host_ = error.what();
    }
}

Display::~Display() {
    drop_textures();
    glDeleteVertexArrays(1, &vertex_array_);
    for (const GLuint program : programs_) glDeleteProgram(program);
}

void Display::drop_textures() {
    if (interop_) interop_->release_textures();
    textures_ = {};
}

void Display::refresh(ViewerState& state) {
    try {
        if (interop_ && state.device().backend() == Backend::cpu) throw make_error("the CPU renders");
        if (interop_) interop_->finish();
        if (state.live.take_picture(frame_)) upload();
    } catch (const Error& error) {
        drop_textures();
        interop_.reset();
        why_through_host_ = error.what();
    }
}

void Display::upload() {
    const auto& first = textures_[layer::chosen];
    const bool reachable = frame_->on_host() || interop_;
    if (!reachable || (first && first->size() != std::array{frame_->width, frame_->height})) drop_textures();
    if (!reachable) return;

    std::vector<Interop::Copy> copies;
    for (std::size_t index = 0; index < frame_->buffers_used(); ++index) {
        auto& texture = textures_.at(index);
        if (!texture) texture = std::make_unique<Texture>(frame_->width, frame_->height);
        const u32* pixels = frame_->layers.at(index).pixels;
        if (frame_->on_host())
            texture->upload(pixels);
        else
            copies.push_back({pixels, texture.get()});
    }
    if (!copies.empty()) interop_->copy(copies);
}

void Display::draw(const ViewerState& state) const {
    const ViewSpec& spec = state.spec();
    const auto& background = spec.flame->tone.background;
    glViewport(0, 0, spec.width, spec.height);
    if (!frame()) {
        glClearColor(float(background[0]), float(background[1]), float(background[2]), 1);
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }

    // Another flame's camera means nothing for this picture, which then stays where it was.
    const ViewSpec& seen_as = frame_->spec.flame_id == spec.flame_id ? spec : frame_->spec;
    const auto [a, b, c, d, e, f] = reprojection(seen_as.camera(), frame_->camera);
    const double width = frame_->width, height = frame_->height;
    const std::array<float, 6> to_picture{float(a / width),  float(d / height), float(b / width),
                                          float(e / height), float(c / width),  float(f / height)};
    const Comparison view = frame_->spec.rival ? state.comparison() : Comparison::none;

    const GLuint program = programs_.at(std::size_t(view));
    glUseProgram(program);
    const auto uniform = [program](const char* name) { return glGetUniformLocation(program, name); };
    const std::array<const char*, layer::count> samplers{"chosen", "rival", "loss"};
    for (std::size_t index = layer::count; index-- > 0;) {
        glActiveTexture(GLenum(GL_TEXTURE0 + index));
        glBindTexture(GL_TEXTURE_2D, textures_.at(index < frame_->buffers_used() ? index : 0)->id());
        glUniform1i(uniform(samplers.at(index)), GLint(index));
    }
    glUniformMatrix3x2fv(uniform("to_picture"), 1, GL_FALSE, to_picture.data());
    glUniform2f(uniform("window_size"), float(spec.width), float(spec.height));
    glUniform3f(uniform("background"), float(background[0]), float(background[1]), float(background[2]));
    glUniform1f(uniform("divider"), float(spec.viewport.left + state.divider * spec.viewport.width));
    glUniform1f(uniform("gain"), float(state.difference_gain));
    glBindVertexArray(vertex_array_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace kiln::viewer
