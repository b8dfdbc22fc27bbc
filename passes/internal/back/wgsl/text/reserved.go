package text

import (
	"strings"
	"sync"

	"github.com/gpulower/gpulower/passes/internal/logical"
)

// keywords has WGSL's keywords and reserved words.
const keywords = `alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm asm_fragment async
attribute auto await become binding_array cast catch class co_await co_return co_yield coherent column_major common compile
compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do
dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared
highp impl implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package
packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless register
reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine
super target template this thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use
using varying virtual volatile wgsl where with writeonly yield`

// predeclared has the names that a declaration would hide from our own text. A field may have one.
const predeclared = `array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison vec2 vec3 vec4 vec2f vec3f vec4f vec2h vec3h vec4h
vec2i vec3i vec4i vec2u vec3u vec4u function private workgroup uniform storage read write read_write handle
abs acos all any arrayLength asin atan atan2 bitcast ceil clamp cos cosh countLeadingZeros countOneBits countTrailingZeros cross
degrees distance dot dot4I8Packed dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 faceForward
firstLeadingBit firstTrailingBit floor fma fract fwidth inverseSqrt ldexp length log log2 max min mix normalize pack2x16float pow
radians reflect refract reverseBits round saturate select sign sin sinh smoothstep sqrt step storageBarrier tan tanh trunc
unpack2x16float workgroupBarrier workgroupUniformLoad
textureBarrier textureDimensions textureGather textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples
textureSample textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore
atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor
float_from_bits required_wave_size`

// reserved is true for a keyword, and false for a predeclared name.
var reserved = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(predeclared) {
		words[word] = false
	}
	for word := range strings.FieldsSeq(keywords) {
		words[word] = true
	}
	return words
})

func isKeyword(name string) bool { return reserved()[name] }

func isReserved(name string) bool {
	if len(name) >= len("mat2x2") && len(name) <= len("mat2x2f") && name[:3] == "mat" && name[3] <= '4' && name[4] == 'x' {
		return true
	}
	for _, prefix := range [...]string{"texture_", "subgroup", "quadSwap", "quadBroadcast"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	_, isListed := reserved()[name]
	return isListed || logical.FormatCode(name) > 0
}
