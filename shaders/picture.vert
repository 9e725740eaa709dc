// One triangle that covers the window.

uniform vec2 window_size;
uniform mat3x2 to_picture; // From the window's pixels, top row first.

out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    place = to_picture * vec3(corner * window_size, 1.0);
    gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
}
