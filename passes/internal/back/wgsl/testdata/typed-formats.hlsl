// dxil: -T cs_6_0
// vk.ll: compute -O3
// The shader converts the texels of a typed buffer. Channels that a format lacks read as 0, 0, 0, 1.
Buffer<float4> In : register(t1);
RWBuffer<float4> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = In[t]; }

/* [
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rgba8unorm"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "data": ["0xff330001", "0x000000ff"]},
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Float32", "count": 8}
      ],
      "expect": [{"name": "Out", "data": [0.003922, 0, 0.2, 1, 1, 0, 0, 0], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rg8snorm"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "data": ["0x7f81c080"]},
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Float32", "count": 8}
      ],
      "expect": [{"name": "Out", "data": [-1, -0.503937, 0, 1, -1, 1, 0, 1], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rg11b10ufloat"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "data": ["0x702003c0", "0xfbf"]},
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Float32", "count": 8}
      ],
      "expect": [{"name": "Out", "data": [1, 2, 0.5, 1, 65024, 9.5367431640625e-07, 0, 1]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rgba16float"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "data": ["0xc0003c00", "0x7bff3800", 0, 0]},
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Float32", "count": 8}
      ],
      "expect": [{"name": "Out", "data": [1, -2, 0.5, 65504, 0, 0, 0, 0]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "rgba8unorm"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": ["0x40ff0080", "0x000033ff"]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "rgba8snorm"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": ["0x207f8140", "0xc000197f"]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "r8unorm"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "data": ["0x12345678"]}
      ],
      "expect": [{"name": "Out", "data": ["0x1234ff80"]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "rgb10a2unorm"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": ["0x7ff00200", "0x337ff"]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "rg16float"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": ["0xc0003800", "0x32663c00"]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"u0": "rg11b10ufloat"}},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5, -2, 1000000000.0, 0.25, 1, 0.2, "nan", -0.5]
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": ["0xf7c00380", "0xfc1933c0"]}]
    }
  },
  {
    "options": {"storageFormats": {"In": "rgba8uint"}},
    "refused": {"spirv": "declares texels of float", "wgsl": "declares texels of float"}
  }
] */
