// norm(update + residual), for rows of WIDTH numbers. A workgroup makes one row.

@group(0) @binding(0) var<storage, read> update: array<f32>;
@group(0) @binding(1) var<storage, read> residual: array<f32>;
@group(0) @binding(2) var<storage, read> gain: array<f32>;
@group(0) @binding(3) var<storage, read> bias: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

const THREADS = 32u;
var<workgroup> shares: array<f32, THREADS>;

// The row's mean, from each thread's sum.
fn mean_of(thread: u32, sum: f32) -> f32 {
  shares[thread] = sum;
  workgroupBarrier();
  var total = 0.0;
  for (var other = 0u; other < THREADS; other++) {
    total += shares[other];
  }
  workgroupBarrier();
  return total / f32(WIDTH);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = row.x * WIDTH;
  var sum = 0.0;
  for (var at = start + thread; at < start + WIDTH; at += THREADS) {
    sum += update[at] + residual[at];
  }
  let mean = mean_of(thread, sum);
  var squares = 0.0;
  for (var at = start + thread; at < start + WIDTH; at += THREADS) {
    let gap = update[at] + residual[at] - mean;
    squares += gap * gap;
  }
  let factor = inverseSqrt(mean_of(thread, squares) + EPSILON);
  for (var at = start + thread; at < start + WIDTH; at += THREADS) {
    output[at] = (update[at] + residual[at] - mean) * factor * gain[at - start] + bias[at - start];
  }
}
