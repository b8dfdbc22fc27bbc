package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// dxcShift is one -fvk-t-shift or the like. DXC shifts each register space apart, and we shift a class in all of them.
// So the flags are taken where that comes to the same, which only the shader's resources can tell.
type dxcShift struct {
	class         string
	amount, space int
}

const allSpaces = -1

var registerLetters = map[string]string{"cbv": "b", "srv": "t", "uav": "u", "sampler": "s"}

func addDXCShift(class string) func(*arguments, string) error {
	return func(a *arguments, value string) error {
		amountText, spaceText, _ := strings.Cut(value, " ")
		amount, badAmount := strconv.Atoi(amountText)
		space, badSpace := strconv.Atoi(spaceText)
		switch {
		case badAmount == nil && spaceText == "all":
			space = allSpaces
		case badAmount != nil || badSpace != nil || space < 0:
			return fmt.Errorf("takes a shift, and then a register space or all, not %q", value)
		}
		a.dxc.shifts = append(a.dxc.shifts, dxcShift{class, amount, space})
		return nil
	}
}

// applyDXCShifts leaves a class that has no flag at its register numbers, as DXC does.
func (a *arguments) applyDXCShifts() error {
	if a.dxc.shifts == nil {
		return nil
	}
	if a.options.Bindings.Shift != nil {
		return fmt.Errorf("give -shift or -fvk-%s-shift, not both", a.dxc.shifts[0].class)
	}
	amounts := map[string]int{"b": 0, "t": 0, "u": 0, "s": 0}
	for _, shift := range a.dxc.shifts {
		amounts[shift.class] = shift.amount
	}
	for _, shift := range a.dxc.shifts {
		if amounts[shift.class] != shift.amount {
			return fmt.Errorf("-fvk-%s-shift must be the same in every space; -bindings=FILE.json places single resources", shift.class)
		}
	}
	a.options.Bindings.Shift = amounts
	return nil
}

// checkShiftedSpaces refuses a resource that we have shifted and DXC would not.
func (a *arguments) checkShiftedSpaces(resources []passes.Resource) error {
	if a.dxc.shifts == nil {
		return nil
	}
	for _, r := range resources {
		if r.From == nil || r.From.Space == nil || r.From.Register == nil {
			continue
		}
		class, space := registerLetters[r.From.Class], *r.From.Space
		amount := a.options.Bindings.Shift[class]
		isShifted := amount != 0 && r.Binding == *r.From.Register+amount
		isAsked := slices.Contains(a.dxc.shifts, dxcShift{class, amount, space}) ||
			slices.Contains(a.dxc.shifts, dxcShift{class, amount, allSpaces})
		if isShifted && !isAsked {
			return fmt.Errorf("-fvk-%s-shift must be the same in every space, but leaves out space %d, where %s is", class, space, r.Name)
		}
	}
	return nil
}
