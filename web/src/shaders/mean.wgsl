// The mean of each range of rows, of WIDTH numbers. A workgroup makes one.

@group(0) @binding(0) var<storage, read> input: array<f32>;
@group(0) @binding(1) var<storage, read> ranges: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let rows = ranges[group.x];
  for (var column = thread; column < WIDTH; column += 32u) {
    var sum = 0.0;
    for (var row = rows.x; row < rows.y; row++) {
      sum += input[row * WIDTH + column];
    }
    output[group.x * WIDTH + column] = sum / f32(rows.y - rows.x);
  }
}
