enable subgroups;
diagnostic(off, subgroup_uniformity);

@group(0) @binding(256) var<storage, read_write> Out: array<u32>;

fn store_Out(index: u32, value: u32) {
    if index >= arrayLength(&Out) {
        return;
    }
    Out[index] = value;
}

@compute @workgroup_size(4, 4, 1)
fn main(
    @builtin(local_invocation_index) local_invocation_index: u32,
    @builtin(workgroup_id) workgroup_id: vec3u,
) {
    let v1 = local_invocation_index;
    let v2 = v1 % 16u;
    let v3 = v2 / 4u;
    let v4 = v2 % 4u;
    let v5 = ((v3 % 2u) * 2u) + (v4 % 2u);
    let v6 = workgroup_id.x;
    let v7 = v5 + (((((v3 / 2u) * 2u) + (v4 / 2u)) + ((v1 / 16u) * 4u)) * 4u);
    let v8 = quadSwapX((v6 * 4u) + v5);
    let v9 = quadSwapY(v7);
    store_Out(((v6 << 4u) + v7), (v8 * 100u) + v9);
}
