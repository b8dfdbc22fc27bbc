package logical

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// The default binding of a register is its number plus the base of its class, so that b0, t0, u0 and s0 differ.
// Registers from 128 on repeat the pattern in each further thousand. The set is the register's space.
const (
	registersPerBlock, bindingsPerBlock = 128, 1000
	UAVBase                             = 256
	// CounterBase is for the counter of a u register.
	CounterBase = 512
	// ReadViewBase is for the second view of a storage texture in WGSL.
	ReadViewBase = 640
	// HeapBase is for the descriptor heaps, in set 0.
	HeapBase = 768
	// SpareBase is for the bindings that no register stands for, and for those that must leave their own.
	SpareBase = 800
)

var classBases = [...]int{handle.CBV: 0, handle.SRV: 128, handle.UAV: UAVBase, handle.Sampler: 384}

// DefaultBinding places a register behind a base.
// The last registers of all, which engines reserve for themselves, count down from 900 in each thousand.
func DefaultBinding(base, register int) int {
	const highBase, highPerBlock = 900, 16
	if fromTop := math.MaxUint32 - register; fromTop < 1<<20 {
		return fromTop/highPerBlock*bindingsPerBlock + highBase + base/registersPerBlock*highPerBlock + fromTop%highPerBlock
	}
	return register/registersPerBlock*bindingsPerBlock + base + register%registersPerBlock
}

// placeBindings is place-bindings. It gives each resource its slot and format, in the interface. From here on
// a handle names its resource by ID, so a later pass moves a resource by changing that one record.
//
//	handlefrombinding(set, binding, count, %index, @name)   =>   handle(id, %index)
func placeBindings(c *pass.Context) {
	m := c.Module
	checkPlacements(c)
	identifyResources(m)
	for _, r := range shader.Of(m).Resources {
		if r.Role.TakesSlot() && r.Role != shader.Heap && r.Register.Index != shader.Unassigned {
			place(c, r)
		}
	}
	for _, h := range shader.Handles(m) {
		applyFormat(h)
	}
	placeHeaps(c)
	for _, f := range m.Functions() {
		if f.IntrinsicID != intrinsic.None && !f.HasUses() {
			f.Erase()
		}
	}
	warnOfCollisions(c)
}

// AfterPlacing makes a pass that needs slots and IDs fit to run alone.
func AfterPlacing(run func(*pass.Context)) func(*pass.Context) {
	lacksSlot := func(r *shader.Resource) bool { return r.Slot == nil && r.Role.TakesSlot() }
	return func(c *pass.Context) {
		if slices.ContainsFunc(shader.Of(c.Module).Resources, lacksSlot) {
			placeBindings(c)
		}
		run(c)
	}
}

func checkPlacements(c *pass.Context) {
	for key, shift := range c.Bindings.Shift {
		if shift > math.MaxInt32 {
			diag.Raisef(diag.BadUsage, "bindings.shift gives %q the shift %d, which is past any binding", key, shift)
		}
	}
	for key, slot := range c.Bindings.Map {
		if min(slot.Set, slot.Binding) < 0 || max(slot.Set, slot.Binding) > math.MaxInt32 {
			diag.Raisef(diag.BadUsage, "bindings.map gives %q the set %d and binding %d, which cannot be", key, slot.Set, slot.Binding)
		}
	}
	for name, format := range c.StorageFormats {
		if FormatCode(format) <= 0 && !slices.Contains(bufferFormats, format) {
			diag.Raisef(diag.BadUsage, "storageFormats gives %q the unknown format %q%s", name, format,
				diag.Suggest(format, formatNames[1:]))
		}
	}
}

func place(c *pass.Context, r *shader.Resource) {
	source := r.Register
	shift, isShifted := c.Bindings.Shift[source.Class.String()]
	if !isShifted {
		shift, isShifted = c.Bindings.Shift[source.Class.Register()]
	}
	slot, isMapped := LookUp(c.Bindings.Map, r)
	switch {
	case isMapped:
	case r.Stated.Slot != nil:
		slot, isMapped = *r.Stated.Slot, true
	case source.Direct3D && r.Role == shader.Counter:
		slot = report.Slot{Set: source.Space, Binding: DefaultBinding(CounterBase, source.Index)}
	case isShifted:
		slot = report.Slot{Set: source.Space, Binding: source.Index + shift}
	case r.Slot != nil:
		// An earlier call has placed it.
		slot = *r.Slot
	case source.Direct3D:
		slot = report.Slot{Set: source.Space, Binding: DefaultBinding(classBases[source.Class], source.Index)}
	default:
		slot = report.Slot{Set: source.Space, Binding: source.Index}
	}
	r.Slot = &slot
	if source.Direct3D && !isMapped && clashesWithNextStage(c, r) {
		r.Slot = FreeSlot(c, slot.Set)
	}
	if r.Slot.Binding > math.MaxUint32 {
		FailAt(c.Module, r, "the register %s has no default binding; give it one in the option bindings", source)
	}
	format, isGiven := LookUp(c.StorageFormats, r)
	if isGiven && (r.Class == handle.UAV && r.Kind.IsTyped() || r.Kind == handle.TypedBuffer) {
		r.Format = format
	}
}

// applyFormat makes the type of a handle and the record of its resource agree on the format.
func applyFormat(h *ir.Value) {
	r := shader.ResourceOf(h, h)
	t, _ := handle.Describe(h.Type)
	switch {
	case !t.Kind.IsTyped():
	case r.Format == "":
		r.Format = FormatName(t.Format)
	case FormatCode(r.Format) == t.Format:
	case !ParseFormat(r.Format).Holds(t.Elem.Scalar(), t.Signed):
		ir.Failf(h, "storageFormats gives %s the format %s, but the shader declares texels of %s",
			r.Label(), r.Format, shader.TypeName(t.Elem, t.Signed))
	case t.Class == handle.UAV && FormatCode(r.Format) > 0:
		t.Format = FormatCode(r.Format)
		Retype(h, t)
	}
}

func warnOfCollisions(c *pass.Context) {
	owners := map[report.Slot]*shader.Resource{}
	for _, r := range shader.Of(c.Module).Resources {
		if r.Slot == nil {
			continue
		}
		if other := owners[*r.Slot]; other != nil && !aliasOnPurpose(c, r, other) {
			c.Warnf(nil,
				"%s and %s share set %d, binding %d; part them with the option bindings, by a shift for each register class or a map",
				other.Label(), r.Label(), r.Slot.Set, r.Slot.Binding)
		}
		owners[*r.Slot] = r
	}
}

// aliasOnPurpose recognizes the arrays through which a bindless engine sees one run of descriptors as several types.
// Arrays of two register classes may also meet by accident, as clang gives t0 and u0 one binding.
func aliasOnPurpose(c *pass.Context, a, b *shader.Resource) bool {
	wasPlaced := func(r *shader.Resource) bool {
		_, isMapped := LookUp(c.Bindings.Map, r)
		return isMapped || r.Stated.Slot != nil || r.Role == shader.Heap
	}
	holdTheSame := a.Count != 1 && b.Count != 1 && heapNumber(a.Kind, a.Class, false) == heapNumber(b.Kind, b.Class, false)
	return holdTheSame && (a.Class == b.Class || wasPlaced(a) && wasPlaced(b))
}
