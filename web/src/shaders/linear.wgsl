// input * weightsᵀ + bias, and then the GELU if THEN_GELU. A workgroup makes a tile of 32 rows by 64 columns.

struct Scales {
  inputs: u32,
  outputs: u32,
  by_output: array<f32>,
}

@group(0) @binding(0) var<storage, read> input: array<f32>;
// Four int8 to a word. Each output's are padded to whole words.
@group(0) @binding(1) var<storage, read> weights: array<i32>;
@group(0) @binding(2) var<storage, read> scales: Scales;
@group(0) @binding(3) var<storage, read> bias: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

// Eight words' worth of the tile's inputs and weights.
var<workgroup> left: array<array<vec4f, 8>, 32>;
var<workgroup> right: array<array<vec4f, 64>, 8>;

fn input_at(row: u32, column: u32) -> f32 {
  let at = row * scales.inputs + column;
  if column < scales.inputs && at < arrayLength(&input) {
    return input[at];
  }
  return 0.0;
}

// With erf by Abramowitz and Stegun's formula 7.1.26.
fn gelu(x: f32) -> f32 {
  let t = 1.0 / (1.0 + 0.23164189 * abs(x));
  let series = t * (0.2548296 + t * (-0.28449672 + t * (1.4214138 + t * (-1.4531521 + t * 1.0614054))));
  return max(x, 0.0) - 0.5 * abs(x) * series * exp(max(-0.5 * x * x, -40.0));
}

fn store(row: u32, first_column: u32, sums: vec4f) {
  for (var part = 0u; part < 4u; part++) {
    let column = first_column + 16u * part;
    let at = row * scales.outputs + column;
    if column < scales.outputs && at < arrayLength(&output) {
      let value = sums[part] * scales.by_output[column] + bias[column];
      output[at] = select(value, gelu(value), THEN_GELU);
    }
  }
}

@compute @workgroup_size(16, 8)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) own: vec3u, @builtin(local_invocation_index) index: u32) {
  let words = (scales.inputs + 3u) / 4u;
  // A column for each of this thread's four rows.
  var sums = mat4x4f();
  for (var first = 0u; first < words; first += 8u) {
    let word = first + index % 8u;
    for (var row = index / 8u; row < 32u; row += 16u) {
      let at = vec2u(32u * tile.y + row, 4u * word);
      left[row][index % 8u] = vec4f(input_at(at.x, at.y), input_at(at.x, at.y + 1u), input_at(at.x, at.y + 2u), input_at(at.x, at.y + 3u));
    }
    for (var column = index / 8u; column < 64u; column += 16u) {
      // Past the edge any weights will do, since they meet zeros or are not stored.
      let packed = weights[min((64u * tile.x + column) * words + word, arrayLength(&weights) - 1u)];
      right[index % 8u][column] = vec4f((vec4i(packed) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));
    }
    workgroupBarrier();
    for (var step = 0u; step < 8u; step++) {
      let columns = mat4x4f(right[step][own.x], right[step][own.x + 16u], right[step][own.x + 32u], right[step][own.x + 48u]);
      let row = 4u * own.y;
      sums += transpose(columns) * mat4x4f(left[row][step], left[row + 1u][step], left[row + 2u][step], left[row + 3u][step]);
    }
    workgroupBarrier();
  }
  for (var row = 0u; row < 4u; row++) {
    store(32u * tile.y + 4u * own.y + row, 64u * tile.x + own.x, sums[row]);
  }
}
