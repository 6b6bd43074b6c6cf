// Shrinks a part of the game's picture by averaging, and gives opaque sRGB.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

// In UV: the part, and one pixel of the result.
uniform vec2 start;
uniform vec2 extent;
uniform vec2 pixel_size;
uniform ivec2 taps;
// HDR 2D keeps linear light, which can pass 1.
uniform bool is_linear = false;

vec3 to_srgb(vec3 light) {
	light = clamp(light, 0.0, 1.0);
	return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void fragment() {
	vec3 sum = vec3(0.0);
	for (int y = 0; y < taps.y; y++) {
		for (int x = 0; x < taps.x; x++) {
			vec2 offset = (vec2(float(x), float(y)) + 0.5) / vec2(taps) - 0.5;
			vec3 color = textureLod(TEXTURE, start + UV * extent + offset * pixel_size, 0.0).rgb;
			sum += is_linear ? to_srgb(color) : color;
		}
	}
	COLOR = vec4(sum / float(taps.x * taps.y), 1.0);
}
