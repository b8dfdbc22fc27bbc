package exec_test

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

const dxcThreads, dxcWave = 16, 8

// input is what thread t loads as x.
func input(t int) uint32 { return uint32(t+1) * 0x9E3779B9 }

// overWave folds the inputs of the lanes in t's wave that keep accepts.
func overWave(t int, result uint32, keep func(other int) bool, f func(result uint32, other int) uint32) uint32 {
	for other := t / dxcWave * dxcWave; other < (t/dxcWave+1)*dxcWave; other++ {
		if keep == nil || keep(other) {
			result = f(result, other)
		}
	}
	return result
}

func addInput(sum uint32, t int) uint32 { return sum + input(t) }
func addOdd(sum uint32, t int) uint32   { return sum + input(t)&1 }
func addLane(mask uint32, t int) uint32 { return mask | 1<<(t%dxcWave) }

func packBytes(f func(i int) int) (packed uint32) {
	for i := range 4 {
		packed |= uint32(uint8(f(i))) << (8 * i)
	}
	return packed
}

// dxcCases pair HLSL that sets r with a model of it. The corpus has none of these operations.
var dxcCases = []struct {
	hlsl  string
	model func(t int) uint32
}{
	{"r = WaveGetLaneCount()", func(int) uint32 { return dxcWave }},
	{"r = WaveReadLaneFirst(x)", func(t int) uint32 { return input(t / dxcWave * dxcWave) }},
	{"r = WaveActiveAllEqual(t / 12)", func(t int) uint32 { return uint32(1 - t/dxcWave) }},
	{"r = WaveActiveBallot(t % 3 == 0).x", func(t int) uint32 { return overWave(t, 0, func(o int) bool { return o%3 == 0 }, addLane) }},
	{"r = WaveActiveProduct(x | 1)", func(t int) uint32 {
		return overWave(t, 1, nil, func(r uint32, o int) uint32 { return r * (input(o) | 1) })
	}},
	{"r = WaveActiveBitXor(x)", func(t int) uint32 { return overWave(t, 0, nil, func(r uint32, o int) uint32 { return r ^ input(o) }) }},
	{"r = WaveActiveBitOr(1u << t)", func(t int) uint32 { return 0xFF << (t / dxcWave * dxcWave) }},
	{"r = WaveActiveBitAnd(~(1u << t))", func(t int) uint32 { return ^(0xFF << (t / dxcWave * dxcWave)) }},
	{"r = WavePrefixSum(x)", func(t int) uint32 { return overWave(t, 0, func(o int) bool { return o < t }, addInput) }},
	{"r = WavePrefixProduct(2.0f)", func(t int) uint32 { return 1 << (t % dxcWave) }},
	{"r = WavePrefixCountBits(x & 1)", func(t int) uint32 { return overWave(t, 0, func(o int) bool { return o < t }, addOdd) }},
	{"r = WaveMatch(t % 3).x", func(t int) uint32 { return overWave(t, 0, func(o int) bool { return o%3 == t%3 }, addLane) }},
	{"r = WaveMultiPrefixSum(x, WaveMatch(t % 3))", func(t int) uint32 { return overWave(t, 0, func(o int) bool { return o < t && o%3 == t%3 }, addInput) }},
	{"r = WaveMultiPrefixCountBits(x & 1, WaveMatch(t % 3))", func(t int) uint32 {
		return overWave(t, 0, func(o int) bool { return o < t && o%3 == t%3 }, addOdd)
	}},
	{"for (;;) { if (WaveReadLaneFirst(t % 3) == t % 3) { r = WaveActiveSum(x); break; } }", func(t int) uint32 {
		return overWave(t, 0, func(o int) bool { return o%3 == t%3 }, addInput)
	}},
	{"[loop] for (uint i = 0; i < t % 3; i++) r = WaveActiveSum(x + i) - i * WaveActiveCountBits(true)", func(t int) uint32 {
		return overWave(t, 0, func(o int) bool { return t%3 > 0 && o%3 >= t%3 }, addInput)
	}},
	{"r = QuadReadAcrossX(x)", func(t int) uint32 { return input(t ^ 1) }},
	{"r = QuadReadAcrossY(x)", func(t int) uint32 { return input(t ^ 2) }},
	{"r = QuadReadAcrossDiagonal(x)", func(t int) uint32 { return input(t ^ 3) }},
	{"r = QuadReadLaneAt(x, 2)", func(t int) uint32 { return input(t&^3 | 2) }},
	{"r = QuadAny(t == 5) + 2 * QuadAll(t < 7)", func(t int) uint32 { return [...]uint32{2, 1, 0, 0}[t/4] }},
	{"r = ddx_fine(float(t * t))", func(t int) uint32 { return uint32((t|1)*(t|1) - (t&^1)*(t&^1)) }},
	{"r = ddy_coarse(float(t * t))", func(t int) uint32 { return uint32((t&^3+2)*(t&^3+2) - (t&^3)*(t&^3)) }},
	{"r = unpack_s8s32(int8_t4_packed(x)).z", func(t int) uint32 { return uint32(int8(input(t) >> 16)) }},
	{"r = pack_clamp_u8(int4(0, 1, 2, 3) * 30 * int(t) - 200)", func(t int) uint32 { return packBytes(func(i int) int { return min(max(i*30*t-200, 0), 255) }) }},
	{"r = pack_clamp_s8(int4(0, 1, 2, 3) * 30 * int(t) - 200)", func(t int) uint32 {
		return packBytes(func(i int) int { return min(max(i*30*t-200, -128), 127) })
	}},
	{"r = msad4(0x00102030, uint2(t * 0x01010101, 0), 5).x", func(t int) uint32 { return uint32(5 + 0x60 - 3*t) }},
	{"r = msad4(0x00102030, uint2(0, t), 0).z", func(t int) uint32 { return uint32(0x60 - t) }},
	{"r = f32tof16(2049.0f + 2 * t)", func(t int) uint32 { return uint32(0x6800 + t) }},
	{"r = firstbithigh(uint64_t(x) << t)", func(t int) uint32 { return uint32(bits.Len32(input(t)) - 1 + t) }},
	{"r = isfinite(1.0f / t)", func(t int) uint32 { return uint32(min(t, 1)) }},
	{"r = uint(fma(double(t), 3.0L, 1.0L))", func(t int) uint32 { return uint32(3*t + 1) }},
	{"StructuredBuffer<uint2> pairs = ResourceDescriptorHeap[7]; r = pairs[t].y", func(t int) uint32 { return input(2*t+1) * uint32(1-t/8) }},
	{"InterlockedAdd(Cells[0], 3, r)", func(t int) uint32 { return uint32(3 * t) }},
	{"InterlockedCompareExchange(Cells[1], t, t + 1, r)", func(t int) uint32 { return uint32(t) }},
	{"uint64_t old; Bytes.InterlockedMax64(8, uint64_t(t) << 32, old); r = old >> 32", func(t int) uint32 { return uint32(max(t-1, 0)) }},
	{"float old; Bytes.InterlockedExchangeFloat(0, t, old); r = old", func(t int) uint32 { return uint32(max(t-1, 0)) }},
	{"Shared[t] = x; Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE); r = Shared[15 - t]", func(t int) uint32 { return input(15 - t) }},
}

// TestOperationsFromDXC has Microsoft's compiler, which stands beside its validator, pick the opcodes.
func TestOperationsFromDXC(t *testing.T) {
	if os.Getenv("DXV") == "" {
		t.Skip("DXV is not set")
	}
	source := `StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
RWBuffer<uint> Cells : register(u1);
RWByteAddressBuffer Bytes : register(u2);
groupshared uint Shared[16];
[WaveSize(8)] [numthreads(16, 1, 1)] void main(uint t : SV_GroupIndex) {
  uint x = In[t];
`
	var inputs, want []uint32
	for i, c := range dxcCases {
		source += fmt.Sprintf("  { uint r = 0; %s; Out[%d + t] = r; }\n", c.hlsl, i*dxcThreads)
		for thread := range dxcThreads {
			inputs, want = append(inputs, input(thread)), append(want, c.model(thread))
		}
	}
	container := filepath.Join(t.TempDir(), "shader.dxil")
	testkit.Run(t, nil, filepath.Join(filepath.Dir(os.Getenv("DXV")), "dxc"), "-T", "cs_6_8", "-Fo", container, testkit.TempFile(t, "shader.hlsl", []byte(source+"}\n")))
	result := run(t, testkit.Read(t, container), marshal(t, object{"resources": []object{
		{"name": "In", "kind": "StructuredBuffer", "dx": object{"register": 0}, "heap": 7, "data": inputs[:dxcThreads]},
		{"name": "Out", "dx": object{"register": 0}, "count": len(want)},
		{"name": "Cells", "dx": object{"register": 1}, "count": 2}, {"name": "Bytes", "dx": object{"register": 2}, "count": 4},
	}}))
	for i, w := range want {
		if got := result.Buffers["Out"][0][8*i:][:8]; !strings.EqualFold(got, fmt.Sprintf("%08x", bits.ReverseBytes32(w))) {
			t.Errorf("%s: thread %d stored the bytes %s, want the value %#x", dxcCases[i/dxcThreads].hlsl, i%dxcThreads, got, w)
		}
	}
}
