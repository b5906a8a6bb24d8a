// Colours come in and go out as sRGB, which is what egui's target holds. Light adds up linearly.

struct Globals {
    to_screen: mat4x4f,
    to_shadow: mat4x4f,
    eye: vec3f,
    // From the eye to what it looks at.
    range: f32,
    to_sun: vec3f,
    shadow_texel: f32,
    // The width of a pixel: in 3D, at a distance of 1.
    pixel: f32,
    top: f32,
    height: f32,
    grid_cell: f32,
}

struct Instance {
    @location(0) position: vec3f,
    @location(1) rotation: vec4f,
    @location(2) size: vec3f,
    @location(3) extra: f32,
    @location(4) colour: vec4f,
    @location(5) marking: u32,
}

struct Vertex {
    @location(6) position: vec3f,
    @location(7) normal: vec3f,
    @location(8) end: f32,
}

const SPIN = 1u;
const GRID = 2u;
const GROUND = 3u;
const RIM = 4u;

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

fn turn(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn on_screen(world: vec3f) -> vec4f {
    return globals.to_screen * vec4f(world, 1.0);
}

// A corner of a square from -1 to 1, drawn as a strip.
fn corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// A point of the plane across a unit `axis`.
fn across(axis: vec3f, at: vec2f) -> vec3f {
    let u = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.9), axis));
    return u * at.x + cross(axis, u) * at.y;
}

// 1 within `distance` < 0, and 0 without, blended over one pixel.
fn within(distance: f32, pixel: f32) -> f32 {
    return saturate(0.5 - distance / pixel);
}

// --- Sky and light ---

fn sky(pixel_y: f32) -> vec3f {
    return mix(vec3f(0.075, 0.09, 0.135), vec3f(0.15, 0.17, 0.225), (pixel_y - globals.top) / globals.height);
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner(index), 0.0, 1.0);
}

@fragment
fn sky_fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(sky(at.y), 1.0);
}

fn sunlit(world: vec3f, normal: vec3f) -> f32 {
    let at = (globals.to_shadow * vec4f(world + normal * globals.shadow_texel * 2.0, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.75 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        lit += 0.25 * textureSampleCompareLevel(shadow_map, shadow_sampler, uv + corner(tap) * step, min(at.z, 1.0));
    }
    return mix(lit, 1.0, smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y))));
}

fn shade(colour: vec3f, world: vec3f, normal: vec3f, gloss: f32) -> vec3f {
    let to_eye = normalize(globals.eye - world);
    let sun = max(dot(normal, globals.to_sun), 0.0) * sunlit(world, normal);
    let ambient = mix(vec3f(0.10, 0.09, 0.11), vec3f(0.26, 0.30, 0.40), normal.y * 0.5 + 0.5);
    let fill = 0.14 * max(dot(normal, to_eye), 0.0);
    let glint = gloss * sun * pow(max(dot(normal, normalize(to_eye + globals.to_sun)), 0.0), 48.0);
    return sqrt(colour * colour * (ambient + fill + sun * vec3f(0.86, 0.78, 0.64)) + glint);
}

// --- Balls: a square that faces the eye, and a ray for each of its pixels ---

struct Ball {
    @builtin(position) at: vec4f,
    @location(0) offset: vec3f,
    @location(1) @interpolate(flat) centre: vec3f,
    @location(2) @interpolate(flat) radius: f32,
    @location(3) @interpolate(flat) colour: vec3f,
    // Its own y, or zero for a ball that shows no spin.
    @location(4) @interpolate(flat) pole: vec3f,
}

struct BallPixel {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn ball_vertex(@builtin(vertex_index) index: u32, ball: Instance) -> Ball {
    let radius = ball.size.x;
    let range = distance(globals.eye, ball.position);
    let outline = radius / sqrt(max(1.0 - radius * radius / (range * range), 1e-4));
    let offset = across((globals.eye - ball.position) / range, corner(index) * (outline + 0.5 * globals.pixel * range));
    let pole = turn(ball.rotation, vec3f(0.0, f32(ball.marking == SPIN), 0.0));
    return Ball(on_screen(ball.position + offset), offset, ball.position, radius, ball.colour.rgb, pole);
}

@fragment
fn ball_fragment(ball: Ball) -> BallPixel {
    let ray = ball.centre - globals.eye + ball.offset;
    let pixel = globals.pixel * length(ray);
    let direction = normalize(ray);
    let nearest = ball.offset - direction * dot(ball.offset, direction);
    let cover = within(length(nearest) - ball.radius, pixel);
    if cover == 0.0 {
        discard;
    }
    let normal = normalize(nearest - direction * sqrt(max(ball.radius * ball.radius - dot(nearest, nearest), 0.0)));
    let world = ball.centre + normal * ball.radius;
    let spins = dot(ball.pole, ball.pole);
    let cap = spins * within(0.9 - abs(dot(normal, ball.pole)), 0.5 * pixel / ball.radius) * saturate(0.1 * ball.radius / pixel - 0.3);
    let colour = shade(mix(ball.colour, vec3f(1.0), 0.35 * cap), world, normal, 0.3 * spins);
    let at = on_screen(world);
    return BallPixel(vec4f(colour, cover), at.z / at.w);
}

struct BallShadow {
    @builtin(position) at: vec4f,
    @location(0) corner: vec2f,
}

// A disc through the centre: the half that the sun lights is all in front of it.
@vertex
fn ball_shadow_vertex(@builtin(vertex_index) index: u32, ball: Instance) -> BallShadow {
    let world = ball.position + across(globals.to_sun, corner(index) * ball.size.x);
    return BallShadow(globals.to_shadow * vec4f(world, 1.0), corner(index));
}

@fragment
fn ball_shadow_fragment(ball: BallShadow) {
    if length(ball.corner) > 1.0 {
        discard;
    }
}

// --- Models: triangles, scaled by `size`, with each end moved along y by `extra` ---

struct Model {
    @builtin(position) at: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) marking: u32,
    @location(4) end: f32,
}

fn place(model: Instance, vertex: Vertex) -> vec3f {
    return model.position + turn(model.rotation, vertex.position * model.size + vec3f(0.0, vertex.end * model.extra, 0.0));
}

@vertex
fn model_vertex(model: Instance, vertex: Vertex) -> Model {
    let world = place(model, vertex);
    return Model(on_screen(world), world, turn(model.rotation, normalize(vertex.normal / model.size)), model.colour, model.marking, vertex.end);
}

@vertex
fn model_shadow_vertex(model: Instance, vertex: Vertex) -> @builtin(position) vec4f {
    return globals.to_shadow * vec4f(place(model, vertex), 1.0);
}

@fragment
fn model_fragment(model: Model) -> @location(0) vec4f {
    let normal = normalize(model.normal);
    let cells = model.world.xz / globals.grid_cell;
    let width = fwidth(cells) + 1e-6;
    let lines = saturate(1.0 - abs(fract(cells + 0.5) - 0.5) / width) * saturate(1.0 - 4.0 * width);
    let is_ruled = (model.marking == GRID || model.marking == GROUND) && normal.y > 0.99;
    let paint = model.colour.rgb * (1.0 + 0.22 * max(lines.x, lines.y) * f32(is_ruled));
    let colour = shade(paint, model.world, normal, 0.15 * f32(model.marking == SPIN));
    let haze = smoothstep(1.0, 3.5, distance(model.world, globals.eye) / globals.range);
    return vec4f(mix(colour, sky(model.at.y), haze * f32(model.marking == GROUND)), 1.0);
}

@fragment
fn glass_fragment(model: Model) -> @location(0) vec4f {
    let facing = abs(dot(normalize(model.normal), normalize(globals.eye - model.world)));
    return vec4f(model.colour.rgb, model.colour.a * (1.3 - 0.7 * facing));
}

// --- 2D: polygons, and tiles: boxes of half size `size` with corners of radius `extra` ---

const RIM_PIXELS = 1.5;

fn rimmed(colour: vec4f, rim: f32) -> vec4f {
    return mix(colour, vec4f(mix(colour.rgb, vec3f(1.0), 0.3), min(colour.a * 3.0, 1.0)), rim);
}

@fragment
fn polygon_fragment(model: Model) -> @location(0) vec4f {
    return rimmed(model.colour, within(model.end - RIM_PIXELS * globals.pixel, globals.pixel));
}

struct Tile {
    @builtin(position) at: vec4f,
    @location(0) local: vec2f,
    @location(1) @interpolate(flat) half_size: vec2f,
    @location(2) @interpolate(flat) radius: f32,
    @location(3) @interpolate(flat) colour: vec4f,
    @location(4) @interpolate(flat) marking: u32,
}

@vertex
fn tile_vertex(@builtin(vertex_index) index: u32, tile: Instance) -> Tile {
    let local = corner(index) * (tile.size.xy + globals.pixel);
    let world = tile.position + turn(tile.rotation, vec3f(local, 0.0));
    return Tile(on_screen(world), local, tile.size.xy, tile.extra, tile.colour, tile.marking);
}

@fragment
fn tile_fragment(tile: Tile) -> @location(0) vec4f {
    let pixel = globals.pixel;
    let beyond = abs(tile.local) - tile.half_size + tile.radius;
    let distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - tile.radius;
    let spoke = f32(tile.marking == SPIN) * within(max(abs(tile.local.y) - 0.6 * pixel, -tile.local.x), pixel);
    // Marks fade from shapes too small to show them.
    let detail = saturate(0.25 * max(tile.half_size.x, tile.half_size.y) / pixel - 0.5);
    let rim = max(within(-distance - RIM_PIXELS * pixel, pixel), spoke) * detail * f32(tile.marking != 0u);
    let colour = rimmed(tile.colour, rim);
    return vec4f(colour.rgb, colour.a * within(distance, pixel));
}

// --- Lines: from `position` to `size` ---

struct Line {
    @builtin(position) at: vec4f,
    @location(0) colour: vec4f,
}

@vertex
fn line_vertex(@builtin(vertex_index) index: u32, line: Instance) -> Line {
    // A little towards the eye, or half of a line on a surface would be under it.
    let at = on_screen(select(line.position, line.size, index == 1u));
    return Line(vec4f(at.xy, at.z - 2e-4 * at.w, at.w), line.colour);
}

@fragment
fn line_fragment(line: Line) -> @location(0) vec4f {
    return line.colour;
}
