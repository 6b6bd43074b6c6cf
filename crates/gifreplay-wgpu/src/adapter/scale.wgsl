// Draws a part of a texture smaller, as 8-bit sRGB.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(0) @binding(2) var<uniform> part: Part;

struct Part {
    // In the source's pixels.
    start: vec2f,
    size: vec2f,
    // How many samples each pixel of the result takes, across and down.
    taps: vec2f,
    padding: vec2f,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index == 1u), f32(index == 2u)) * 2.0;
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

// The mean of a grid of taps across the pixel.
fn average(corner: Corner) -> vec3f {
    let centre = (part.start + corner.uv * part.size) / vec2f(textureDimensions(source));
    let spacing = abs(vec2f(dpdx(centre.x), dpdy(centre.y))) / part.taps;
    let first = centre - spacing * (part.taps - 1.0) / 2.0;
    var sum = vec3f();
    for (var y = 0.0; y < part.taps.y; y += 1.0) {
        for (var x = 0.0; x < part.taps.x; x += 1.0) {
            let uv = first + spacing * vec2f(x, y);
            sum += saturate(textureSampleLevel(source, source_sampler, uv, 0.0).rgb);
        }
    }
    return sum / (part.taps.x * part.taps.y);
}

@fragment
fn from_srgb(corner: Corner) -> @location(0) vec4f {
    return vec4f(average(corner), 1.0);
}

@fragment
fn from_linear(corner: Corner) -> @location(0) vec4f {
    let light = average(corner);
    let curve = 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, light * 12.92, light <= vec3f(0.0031308)), 1.0);
}
