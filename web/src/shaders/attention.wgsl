// Attention with HEADS heads of DEPTH numbers. A thread makes one head of one token, in one pass over the keys.

struct Sequence {
  start: u32,
  end: u32,
  index: u32,
  // Of all in the batch.
  longest: u32,
}

@group(0) @binding(0) var<storage, read> projected: array<f32>;
// One for each thread. Past the last token they are empty.
@group(0) @binding(1) var<storage, read> sequences: array<Sequence>;
// [sequences, heads, query, key], if HAS_BIAS.
@group(0) @binding(2) var<storage, read> bias: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;

const WIDTH = HEADS * DEPTH;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let own = sequences[id.x];
  if own.start == own.end {
    return;
  }
  var query: array<f32, DEPTH>;
  for (var at = 0u; at < DEPTH; at++) {
    query[at] = projected[3u * WIDTH * id.x + DEPTH * id.y + at] * SCALE;
  }
  let first_bias = ((own.index * HEADS + id.y) * own.longest + id.x - own.start) * own.longest;

  // Both sums are of shares relative to the highest score so far.
  var highest = -1e30;
  var total = 0.0;
  var mixed: array<f32, DEPTH>;
  for (var token = own.start; token < own.end; token++) {
    let key = 3u * WIDTH * token + WIDTH + DEPTH * id.y;
    var score = 0.0;
    if HAS_BIAS {
      score = bias[first_bias + token - own.start];
    }
    for (var at = 0u; at < DEPTH; at++) {
      score += query[at] * projected[key + at];
    }
    let shares = exp(max(vec2f(highest, score) - max(highest, score), vec2f(-40.0)));
    highest = max(highest, score);
    total = total * shares.x + shares.y;
    for (var at = 0u; at < DEPTH; at++) {
      mixed[at] = mixed[at] * shares.x + projected[key + WIDTH + at] * shares.y;
    }
  }
  for (var at = 0u; at < DEPTH; at++) {
    output[WIDTH * id.x + DEPTH * id.y + at] = mixed[at] / total;
  }
}
