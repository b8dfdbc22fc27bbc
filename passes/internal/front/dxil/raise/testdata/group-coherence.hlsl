// dxil: -T cs_6_6
// Within a group, a barrier is all that Direct3D needs. The atomic makes a second view of the array.
RWByteAddressBuffer Buffers[] : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  Buffers[0].Store(4 * t, t + 1);
  DeviceMemoryBarrierWithGroupSync();
  Buffers[0].InterlockedAdd64(8, Buffers[0].Load(4 - 4 * t));
}

/* [
  {
    "only": ["spirv"],
    "has": {"spirv": ["Coherent", "Aliased"]},
    "job": {
      "resources": [{"name": "Buffers", "kind": "RWByteAddressBuffer", "dx": {"register": 0}, "count": 4}],
      "expect": [{"name": "Buffers", "data": [1, 2, 3, 0]}]
    }
  }
] */
