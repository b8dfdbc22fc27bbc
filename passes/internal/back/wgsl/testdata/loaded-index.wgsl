@group(0) @binding(256) var<storage, read_write> Out: array<u32>;
var<workgroup> links: array<u32, 4>;

fn load_Out(index: u32) -> u32 {
    if index >= arrayLength(&Out) {
        return 0u;
    }
    return Out[index];
}

fn store_Out(index: u32, value: u32) {
    if index >= arrayLength(&Out) {
        return;
    }
    Out[index] = value;
}

@compute @workgroup_size(1, 1, 1)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
    var local: array<u32, 4>;
    var v9: u32;
    let v1 = local_invocation_index;
    let v2 = load_Out(0u);
    local[0] = v2;
    links[0] = v2;
    let v3 = load_Out(1u);
    local[1] = v3;
    links[1] = v3;
    let v4 = load_Out(2u);
    local[2] = v4;
    links[2] = v4;
    let v5 = load_Out(3u);
    local[3] = v5;
    links[3] = v5;
    let v6 = min(load_Out(v1), 0x3ffffffau);
    store_Out(v1, load_Out(v6));
    store_Out(v6, 99u);
    let v7 = local[v1];
    local[v1] = local[v7];
    local[v7] = 77u;
    let v8 = links[v1];
    links[v1] = links[v8];
    workgroupBarrier();
    links[v8] = 55u;
    v9 = 0u;
    loop {
        store_Out(min(v9 + 4u, 0x3ffffffau), local[v9]);
        store_Out(min(v9 + 8u, 0x3ffffffau), links[v9]);
        let v10 = v9 + 1u;
        if v10 == 4u {
            break;
        }
        v9 = v10;
    }
}
