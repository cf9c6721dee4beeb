// The shaders. A vertex shader defines `Vertex shape()`, in model space, and `PLACED` does the rest.

/** The texels in a row of a texture that holds an array. */
export const ARRAY_WIDTH = 2048;

/** The sky, in sRGB. */
export const SKY = [0.87, 0.895, 0.93];

/** Linear colours, for what has none of its own. The inspected character has the first. */
export const TINTS = [
  [1, 0.3, 0.035],
  [0.06, 0.25, 0.62],
  [0.05, 0.42, 0.4],
  [0.2, 0.42, 0.78],
  [0.07, 0.13, 0.33],
  [0.26, 0.2, 0.62],
  [0.22, 0.56, 0.62],
];

const COMMON = `#version 300 es
precision highp float;
precision highp int;
uniform mat4 toClip;
uniform mat4 toShadow;
`;

const PLACED = `
layout(location = 0) in vec4 row0;
layout(location = 1) in vec4 row1;
layout(location = 2) in vec4 row2;
layout(location = 3) in vec4 character; // Its tint's index, its opacity, padding, and its first joint's matrix's index.
uniform highp sampler2D poses;
out vec3 place;
out vec3 normal;
flat out vec4 tint;
out vec2 uv;

const vec3 TINTS[] = vec3[](${TINTS.map((tint) => `vec3(${tint})`)});

struct Vertex { vec3 place; vec3 normal; vec2 uv; };
Vertex shape();

vec4 texel(highp sampler2D array, int index) {
  return texelFetch(array, ivec2(index % ${ARRAY_WIDTH}, index / ${ARRAY_WIDTH}), 0);
}

// Its columns are the engine's rows, so it goes to the right of a vector.
mat3x4 matrixAt(highp sampler2D array, int index) {
  return mat3x4(texel(array, index), texel(array, index + 1), texel(array, index + 2));
}

mat3x4 joint(float index) {
  return matrixAt(poses, 3 * (int(character.w) + int(index)));
}

void main() {
  Vertex vertex = shape();
  mat3x4 model = mat3x4(row0, row1, row2);
  place = vec4(vertex.place, 1) * model;
  normal = normalize(vec4(vertex.normal, 0) * model);
  tint = vec4(TINTS[int(character.x)], character.y);
  uv = vertex.uv;
  gl_Position = toClip * vec4(place, 1);
}
`;

export const MESH_VERTEX = `${COMMON}${PLACED}
layout(location = 4) in vec3 position;
layout(location = 5) in vec3 facing;
layout(location = 6) in vec2 inImage;
layout(location = 7) in vec4 bound;
layout(location = 8) in vec4 weights;
uniform highp sampler2D bindings;

Vertex shape() {
  Vertex sum = Vertex(vec3(0), vec3(0), inImage);
  for (int at = 0; at < 4 && weights[at] > 0.0; at++) {
    int binding = 4 * int(bound[at]);
    mat3x4 inverseBind = matrixAt(bindings, binding);
    mat3x4 pose = joint(texel(bindings, binding + 3).x);
    sum.place += weights[at] * (vec4(vec4(position, 1) * inverseBind, 1) * pose);
    sum.normal += weights[at] * (vec4(vec4(facing, 0) * inverseBind, 0) * pose);
  }
  return sum;
}
`;

export const BONE_VERTEX = `${COMMON}${PLACED}
layout(location = 4) in vec3 facing;
layout(location = 5) in vec2 joints;
layout(location = 6) in vec2 alongAndRadius;

Vertex shape() {
  vec3 start = vec4(0, 0, 0, 1) * joint(joints.x);
  vec3 span = vec4(0, 0, 0, 1) * joint(joints.y) - start;
  vec3 z = dot(span, span) > 0.0 ? normalize(span) : vec3(0, 1, 0);
  vec3 y = normalize(cross(z, abs(z.x) < 0.8 ? vec3(1, 0, 0) : vec3(0, 0, 1)));
  vec3 outward = mat3(cross(y, z), y, z) * facing;
  return Vertex(start + span * alongAndRadius.x + outward * alongAndRadius.y, outward, vec2(0));
}
`;

export const FLOOR_VERTEX = `${COMMON}
uniform vec3 plane; // Its slopes along X and Z, and its height at the origin.
uniform vec3 eye;
uniform vec2 fog;
out vec3 place;

void main() {
  vec2 level = eye.xz + (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (fog.x + 6.0 * fog.y);
  place = vec3(level.x, dot(level, plane.xy) + plane.z, level.y);
  gl_Position = toClip * vec4(place, 1);
}
`;

const LIT = `${COMMON}
uniform highp sampler2DShadow shadows;
uniform float shadowStrength;
uniform float shadowTexel; // In the world's units.
uniform vec3 sun;
uniform vec3 eye;
uniform vec2 fog; // Where it starts, and the distance in which it thickens.
in vec3 place;
out vec4 result;

float sunlight(vec3 normal) {
  vec3 at = (toShadow * vec4(place + 2.5 * shadowTexel * normal, 1)).xyz;
  float strength = shadowStrength * (1.0 - smoothstep(0.85, 1.0, max(abs(at.x), max(abs(at.y), abs(at.z)))));
  if (strength == 0.0) return 1.0;
  vec2 texel = 1.0 / vec2(textureSize(shadows, 0));
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.2 * texel;
    lit += 0.25 * textureLod(shadows, at * 0.5 + 0.5 + vec3(offset, 0), 0.0);
  }
  return mix(1.0, lit, strength);
}

void finish(vec3 linear) {
  float haze = 1.0 - exp(-max(distance(place, eye) - fog.x, 0.0) / fog.y);
  result = vec4(mix(pow(min(linear, 1.0), vec3(1.0 / 2.2)), vec3(${SKY}), haze), 1);
}
`;

export const SOLID_FRAGMENT = `${LIT}
uniform sampler2D image;
uniform vec4 color; // With alpha 0, the character's tint takes its place.
in vec3 normal;
flat in vec4 tint;
in vec2 uv;

void main() {
  vec3 toEye = normalize(eye - place);
  vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
  vec3 base = mix(tint.rgb, color.rgb, color.a) * texture(image, uv).rgb;
  float direct = max(dot(facing, sun), 0.0) * sunlight(facing);
  vec3 ambient = mix(vec3(0.15, 0.14, 0.15), vec3(0.36, 0.39, 0.47), 0.5 + 0.5 * facing.y);
  float glance = 1.0 - abs(dot(facing, toEye));
  float gloss = 0.14 * direct * pow(max(dot(facing, normalize(sun + toEye)), 0.0), 40.0);
  finish(base * (ambient + 0.24 * (1.0 - glance) + direct * vec3(0.66, 0.6, 0.5)) + gloss + 0.05 * pow(glance, 4.0));
  result.a = tint.a;
}
`;

export const FLOOR_FRAGMENT = `${LIT}
uniform vec3 grid; // The origin's X and Z within it, and the side of a cell.
uniform vec3 ring; // X, Z and radius.

// Lines a pixel wide, which fade as they crowd together.
float lines(vec2 cells) {
  vec2 pixel = fwidth(cells);
  vec2 near = (1.0 - min(abs(fract(cells + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.02, 0.25, pixel));
  return max(near.x, near.y);
}

void main() {
  vec2 cells = (place.xz + grid.xy) / grid.z;
  vec3 base = vec3(0.66, 0.69, 0.745) * (1.0 - 0.17 * lines(cells) - 0.15 * lines(cells / 5.0));
  float away = distance(place.xz, ring.xy) - ring.z;
  float inside = 1.0 - smoothstep(0.0, fwidth(away), away);
  float rim = 1.0 - smoothstep(0.0, fwidth(away), abs(away) - 0.03 * ring.z);
  if (ring.z > 0.0) base = mix(base, vec3(1.0, 0.36, 0.05), max(0.14 * inside, rim));
  finish(base * mix(vec3(0.56, 0.6, 0.7), vec3(1), sunlight(vec3(0, 1, 0))));
}
`;

export const DEPTH_FRAGMENT = `${COMMON}
void main() {}
`;
