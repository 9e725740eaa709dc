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

/// Each comparison has a shader program of its own, since a software rasteriser pays even for untaken branches.
GLuint make_program(std::string_view comparison) {
    const GLuint program = glCreateProgram();
    const std::string preamble = fmt::format("#version 330 core\n#define {}_view\n", comparison);
    attach_shader(program, GL_VERTEX_SHADER, "picture.vert", preamble);
    attach_shader(program, GL_FRAGMENT_SHADER, "picture.frag", preamble);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw make_error("OpenGL could not link the {} view's shaders", comparison);
    return program;
}

} // namespace

Display::Display(const Device& device) : why_through_host_("the CPU renders") {
    std::ranges::transform(comparison_names, programs_.begin(), make_program);
    glGenVertexArrays(1, &vertex_array_);

    if (!is_gpu(device)) return;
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
        if (interop_ && !is_gpu(state.device())) throw make_error("the CPU renders");
        if (interop_) interop_->finish();
        if (state.live.take_picture(picture_)) upload();
    } catch (const Error& error) {
        drop_textures();
        interop_.reset();
        why_through_host_ = error.what();
    }
}

void Display::upload() {
    const auto& first = textures_[buffer::chosen];
    const bool reachable = picture_->on_host() || interop_;
    if (!reachable || (first && first->size() != std::array{picture_->width, picture_->height})) drop_textures();
    if (!reachable) return;

    std::vector<Interop::Copy> copies;
    for (std::size_t index = 0; index < picture_->buffers_used(); ++index) {
        auto& texture = textures_.at(index);
        if (!texture) texture = std::make_unique<Texture>(picture_->width, picture_->height);
        const u32* pixels = picture_->buffers.at(index).pixels;
        if (picture_->on_host())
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
    if (!picture()) {
        glClearColor(float(background[0]), float(background[1]), float(background[2]), 1);
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }

    // A picture of the previous flame stays where it was, because the new flame's camera means nothing for it.
    const ViewSpec& seen_as = picture_->spec.flame_id == spec.flame_id ? spec : picture_->spec;
    const auto [a, b, c, d, e, f] = reprojection(seen_as.camera(), picture_->camera);
    const double width = picture_->width, height = picture_->height;
    const std::array<float, 6> to_picture{float(a / width),  float(d / height), float(b / width),
                                          float(e / height), float(c / width),  float(f / height)};
    const Comparison comparison = picture_->spec.rival ? state.comparison() : Comparison::none;

    const GLuint program = programs_.at(std::size_t(comparison));
    glUseProgram(program);
    const auto uniform = [program](const char* name) { return glGetUniformLocation(program, name); };
    const std::array<const char*, buffer::count> samplers{"chosen", "rival", "loss"};
    for (std::size_t index = buffer::count; index-- > 0;) {
        glActiveTexture(GLenum(GL_TEXTURE0 + index));
        glBindTexture(GL_TEXTURE_2D, textures_.at(index < picture_->buffers_used() ? index : 0)->id());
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
