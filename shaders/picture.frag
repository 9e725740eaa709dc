// The picture, or one of the ways of comparing two. The viewer puts the version and the view's name before this.

uniform sampler2D chosen, rival, loss;
uniform float divider, gain;
uniform vec3 background; // Fills what a moved picture has not covered yet.

in vec2 place;
out vec4 colour;

bool covered() { return place == clamp(place, 0.0, 1.0); }

// A transparent picture lies over a chequerboard.
vec3 look_up(sampler2D picture) {
    if (!covered()) return background;
    vec4 pixel = textureLod(picture, place, 0.0);
    ivec2 square = ivec2(gl_FragCoord.xy) / 12;
    return mix(vec3(((square.x + square.y) & 1) == 0 ? 0.2 : 0.3), pixel.rgb, pixel.a);
}

void main() {
    vec3 shown = look_up(chosen);
#if defined(split_view)
    if (gl_FragCoord.x > divider) shown = look_up(rival);
#elif defined(difference_view)
    shown = gain * abs(shown - look_up(rival));
#elif defined(loss_view)
    // Unfiltered, since a blend of two colours of the scale is not on it.
    vec4 heat = covered() ? texelFetch(loss, ivec2(place * vec2(textureSize(loss, 0))), 0) : vec4(0.0);
    shown = mix(vec3(0.4 * dot(abs(shown - background), vec3(0.3, 0.5, 0.2))), heat.rgb, heat.a);
#endif
    colour = vec4(shown, 1.0);
}
