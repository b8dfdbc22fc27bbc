// dxil: -T cs_6_0
// Each continue brings its own mix of old and new values to the end of the loop.
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  uint sums[24] = (uint[24])0;
  [loop] for (uint i = 0; i < Out[24]; i++) {
#define STEP(k) sums[k] += i + k; if (Out[25 + i] == k) continue;
#define FOUR(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3)
    FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20)
  }
  [unroll] for (uint k = 0; k < 24; k++) Out[k] = sums[k];
}

/* [
  {
    "lacks": {"wgsl": ["v300"]},
    "job": {
      "resources": [
        {
          "name": "Out",
          "kind": "RWStructuredBuffer",
          "dx": {"register": 0},
          "data": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 3, 99, 0, 17]
        }
      ],
      "expect": [
        {
          "name": "Out",
          "data": [6, 7, 10, 13, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 19, 20, 21, 22, 23, 24, 4, 3, 99, 0, 17]
        }
      ]
    }
  }
] */
