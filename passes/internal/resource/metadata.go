package resource

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
)

// fromMetadata reads the !dx.resources of finished DXIL.
func fromMetadata(lists *ir.Metadata) []report.Resource {
	var list []report.Resource
	for _, class := range [...]handle.Class{handle.CBV, handle.Sampler, handle.SRV, handle.UAV} {
		for records, i := lists.At(int(class)), 0; i < records.Len(); i++ {
			list = append(list, fromRecord(class, records.At(i)))
		}
	}
	return list
}

func fromRecord(class handle.Class, record *ir.Metadata) report.Resource {
	// The fields of a record. What detail is depends on the class.
	const name, space, register, count, detail, isROV = 2, 3, 4, 5, 6, 9
	const strideTag, mostTags = 1, 16
	number := func(node *ir.Metadata, i int) int {
		n, _ := node.At(i).Int()
		return int(uint32(n))
	}
	r := report.Resource{
		Name: record.At(name).Str(), Class: class.String(),
		Space: number(record, space), Binding: number(record, register), Count: max(-1, int(int32(number(record, count)))),
	}
	t := handle.Type{Class: class}
	switch n := number(record, detail); {
	case class == handle.CBV:
		t.Kind, r.Size = handle.CBuffer, n
	case class == handle.Sampler:
		t.Kind, t.Comparison = handle.SamplerState, n == 1
	case n < int(handle.NumKinds):
		t.Kind, t.ROV = handle.Kind(n), class == handle.UAV && number(record, isROV) != 0
		for tags, i := record.At(record.Len()-1), 0; i < min(tags.Len(), 2*mostTags); i += 2 {
			if number(tags, i) == strideTag {
				r.Size = number(tags, i+1)
			}
		}
	}
	r.Kind = t.Name()
	return r
}
