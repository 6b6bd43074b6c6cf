// Shrinks the game's picture by averaging, and gives opaque sRGB.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

// One pixel of the result, in UV.
uniform vec2 pixel_size;
uniform int taps = 1;
// HDR 2D keeps linear light, which can pass 1.
uniform bool is_linear = false;

vec3 to_srgb(vec3 light) {
	light = clamp(light, 0.0, 1.0);
	return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void fragment() {
	vec3 sum = vec3(0.0);
	for (int y = 0; y < taps; y++) {
		for (int x = 0; x < taps; x++) {
			vec2 offset = (vec2(float(x), float(y)) + 0.5) / float(taps) - 0.5;
			vec3 color = textureLod(TEXTURE, UV + offset * pixel_size, 0.0).rgb;
			sum += is_linear ? to_srgb(color) : color;
		}
	}
	COLOR = vec4(sum / float(taps * taps), 1.0);
}
