package opencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// image is what differs between OpenCL's image types.
type image struct{ dim, depth, arrayed, access uint32 }

// imageOf reads target("spirv.Image", ...), %spirv.Image._void_... or %opencl.image2d_array_ro_t. It returns nil for any other type.
func imageOf(t *ir.Type) *image {
	name, numbers := opaqueName(t), t.Ints
	if shape, ok := strings.CutPrefix(name, "opencl.image"); ok {
		return imageNamed(strings.Split(shape, "_"))
	} else if list, ok := strings.CutPrefix(name, "spirv.Image._void_"); ok {
		for text := range strings.SplitSeq(list, "_") {
			n, _ := strconv.Atoi(text)
			numbers = append(numbers, n)
		}
	} else if name != "spirv.Image" {
		return nil
	}
	if len(numbers) != 7 || numbers[0] > spirv.Dim3D && numbers[0] != spirv.DimBuffer || max(numbers[1], numbers[2]) > 1 ||
		numbers[3] != 0 || numbers[6] > 2 {
		return nil
	}
	return &image{uint32(numbers[0]), uint32(numbers[1]), uint32(numbers[2]), uint32(numbers[6])}
}

func imageNamed(words []string) *image {
	dim := slices.Index([]string{"1d", "2d", "3d"}, words[0])
	if dim < 0 || slices.Contains(words, "msaa") {
		return nil
	}
	i := &image{dim: uint32(dim)}
	for _, word := range words {
		switch word {
		case "buffer":
			i.dim = spirv.DimBuffer
		case "depth":
			i.depth = 1
		case "array":
			i.arrayed = 1
		case "wo":
			i.access = spirv.AccessQualifierWriteOnly
		case "rw":
			i.access = spirv.AccessQualifierReadWrite
		}
	}
	return i
}

// dimensions counts the coordinates before the layer.
func (i *image) dimensions() int {
	if i.dim == spirv.DimBuffer {
		return 1
	}
	return int(i.dim) + 1
}

func (w *writer) imageType(i *image) spirv.ID {
	w.Require(spirv.CapabilityImageBasic)
	switch i.dim {
	case spirv.Dim1D:
		w.Require(spirv.CapabilitySampled1D)
	case spirv.DimBuffer:
		w.Require(spirv.CapabilitySampledBuffer)
	}
	if i.access == spirv.AccessQualifierReadWrite {
		w.Require(spirv.CapabilityImageReadWrite)
	}
	return w.DeclareType(spirv.OpTypeImage, w.Type(ir.Void), i.dim, i.depth, i.arrayed, 0, 0, spirv.ImageFormatUnknown, i.access)
}

// literalSampler unpacks CLK_NORMALIZED_COORDS_*, CLK_ADDRESS_* and CLK_FILTER_*.
func (c *call) literalSampler() spirv.ID {
	bits := c.literal(0)
	addressing, normalized, linear := bits>>1&7, bits&1, bits>>5&1
	if addressing > spirv.SamplerAddressingModeRepeatMirrored {
		c.Failf("%#x is not a sampler", bits)
	}
	c.Require(spirv.CapabilityLiteralSampler)
	return c.DeclareConstant(spirv.OpConstantSampler, c.Type(c.v.Type), addressing, normalized, linear)
}

// coordinate returns argument at, which may be a float only with a sampler.
func (c *call) coordinate(at int) spirv.ID {
	i, t := imageOf(c.args[0].Type), c.args[at].Type
	if t.Lanes() < i.dimensions()+int(i.arrayed) || t.Scalar() != ir.I32 && (t.Scalar() != ir.Float || at == 1) ||
		c.generic.Lanes() != 4 && (c.generic.Lanes() != 1 || i.depth == 0) {
		c.reject()
	}
	return c.arg(at)
}

func (c *call) readImage() spirv.ID {
	if len(c.args) == 2 {
		return c.emit(spirv.OpImageRead, c.arg(0), c.coordinate(1))
	}
	sampled := c.Emit(spirv.OpSampledImage, c.DeclareType(spirv.OpTypeSampledImage, c.Type(c.args[0].Type)), c.arg(0), c.arg(1))
	lane := c.generic.Scalar()
	texelType := c.Type(c.Module.VectorOf(lane, 4))
	texel := c.Emit(spirv.OpImageSampleExplicitLod, texelType, sampled, c.coordinate(2), spirv.ImageOperandsLod, c.Float(ir.Float, 0))
	if c.generic.IsVector() {
		return texel
	}
	return c.Extract(lane, texel, 0)
}

func (c *call) writeImage() spirv.ID {
	return c.emit(spirv.OpImageWrite, c.arg(0), c.coordinate(1), c.arg(2))
}

func (c *call) imageSize() spirv.ID {
	i := imageOf(c.args[0].Type)
	count, t := i.dimensions()+int(i.arrayed), ir.I32
	if count > 1 {
		t = c.Module.VectorOf(t, count)
	}
	var sizes spirv.ID
	if i.dim == spirv.DimBuffer {
		sizes = c.Emit(spirv.OpImageQuerySize, c.Type(t), c.arg(0))
	} else {
		sizes = c.Emit(spirv.OpImageQuerySizeLod, c.Type(t), c.arg(0), c.Uint(0))
	}
	lane := func(at int) spirv.ID {
		if at >= count {
			return c.Uint(0)
		} else if count == 1 {
			return sizes
		}
		return c.Extract(ir.I32, sizes, at)
	}
	if at := slices.Index([]string{"get_image_width", "get_image_height", "get_image_depth"}, c.name); at >= 0 {
		return lane(at)
	} else if c.name == "get_image_array_size" {
		return c.resize(spirv.OpUConvert, lane(count-1), ir.I32, c.v.Type)
	}
	if !c.v.Type.IsVector() || c.v.Type.Elem != ir.I32 {
		c.reject()
	}
	lanes := make([]spirv.ID, c.v.Type.Len)
	for at := range lanes {
		lanes[at] = lane(at)
	}
	return c.Construct(c.v.Type, lanes...)
}

// imageFormat adds CLK_SNORM_INT8 or CLK_R, the first of OpenCL's values, to SPIR-V's, which count from 0.
func (c *call) imageFormat() spirv.ID {
	if c.name == "get_image_channel_order" {
		return c.emit(spirv.OpIAdd, c.emit(spirv.OpImageQueryOrder, c.arg(0)), c.Uint(0x10B0))
	}
	return c.emit(spirv.OpIAdd, c.emit(spirv.OpImageQueryFormat, c.arg(0)), c.Uint(0x10D0))
}
