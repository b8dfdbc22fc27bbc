package command

// This file reads the values of flags that are lists.

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/passes"
)

// setPasses splits at commas, except those inside a pass's <options>.
func setPasses(a *arguments, list string) error {
	depth, start := 0, 0
	for i, c := range []byte(list + ",") {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && (depth <= 0 || i == len(list)):
			a.options.Passes, start = append(a.options.Passes, list[start:i]), i+1
		}
	}
	return nil
}

func setSignature(a *arguments, value string) error {
	if value == "guess" {
		a.options.Signature = &passes.Signature{Guess: true}
	} else {
		a.signature = value
	}
	return nil
}

func limitNames() (names []string) {
	for field := range reflect.TypeFor[passes.Limits]().Fields() {
		names = append(names, field.Tag.Get("js"))
	}
	return names
}

func setLimits(a *arguments, list string) error {
	names := limitNames()
	for setting := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(setting, "=")
		at := slices.Index(names, name)
		if at < 0 {
			return fmt.Errorf("has no limit %q%s", name, diag.Suggest(name, names))
		}
		n, err := strconv.Atoi(value)
		if err != nil {
			return fmt.Errorf("takes an integer for %s, not %q", name, value)
		}
		reflect.ValueOf(&a.options.Limits).Elem().Field(at).SetInt(int64(n))
	}
	return nil
}

func setShifts(a *arguments, list string) error {
	if a.options.Bindings.Shift == nil {
		a.options.Bindings.Shift = map[string]int{}
	}
	for setting := range strings.SplitSeq(list, ",") {
		class, value, _ := strings.Cut(setting, "=")
		n, err := strconv.Atoi(value)
		if err != nil {
			return fmt.Errorf("takes an integer for %s, not %q", class, value)
		}
		a.options.Bindings.Shift[strings.TrimSpace(class)] = n
	}
	return nil
}

// eachSetting reads NAME=VALUE,... A register in another space has a comma of its own, as in u0,space1=r32float.
func eachSetting(list string, set func(name, value string) error) error {
	for list != "" {
		name, rest, found := strings.Cut(list, "=")
		if !found {
			return fmt.Errorf("takes NAME=VALUE, not %q", list)
		}
		var value string
		value, list, _ = strings.Cut(rest, ",")
		if err := set(strings.TrimSpace(name), value); err != nil {
			return err
		}
	}
	return nil
}

func put[T any](settings *map[string]T, name string, value T) {
	if *settings == nil {
		*settings = map[string]T{}
	}
	(*settings)[name] = value
}

func namedTexts(field func(*arguments) *map[string]string) func(*arguments, string) error {
	return func(a *arguments, list string) error {
		return eachSetting(list, func(name, value string) error {
			put(field(a), name, value)
			return nil
		})
	}
}

func setArrayLengths(a *arguments, list string) error {
	return eachSetting(list, func(name, value string) error {
		length, err := strconv.Atoi(value)
		if err != nil {
			return fmt.Errorf("takes an integer for %s, not %q", name, value)
		}
		put(&a.options.WGSL.ArrayLengths, name, length)
		return nil
	})
}

func setLODRanges(a *arguments, list string) error {
	return eachSetting(list, func(name, levels string) error {
		low, high, _ := strings.Cut(levels, ":")
		least, badLow := strconv.ParseFloat(low, 32)
		greatest, badHigh := strconv.ParseFloat(high, 32)
		if badLow != nil || badHigh != nil || math.IsNaN(least-greatest) || math.IsInf(least-greatest, 0) {
			return fmt.Errorf("takes NAME=MIN:MAX, not %q", name+"="+levels)
		}
		put(&a.options.WGSL.LODRanges, name, []float64{least, greatest})
		return nil
	})
}

func setSampleCount(a *arguments, value string) (err error) {
	a.options.SampleCount, err = strconv.Atoi(value)
	if err != nil {
		return fmt.Errorf("%q is not a number", value)
	}
	return nil
}

func setSamplePositions(a *arguments, list string) error {
	for position := range strings.SplitSeq(list, ",") {
		first, second, _ := strings.Cut(position, ":")
		x, xErr := strconv.ParseFloat(first, 64)
		y, yErr := strconv.ParseFloat(second, 64)
		if xErr != nil || yErr != nil {
			return fmt.Errorf("%q is not X:Y", position)
		}
		a.options.SamplePositions = append(a.options.SamplePositions, []float64{x, y})
	}
	return nil
}

func setLocalRootSignature(a *arguments, setting string) error {
	name, text, hasName := strings.Cut(setting, "=")
	if !hasName || strings.Contains(name, "(") {
		return fmt.Errorf("%q is not NAME=TEXT", setting)
	}
	put(&a.options.LocalRootSignatures, name, text)
	return nil
}

func addStreamOutput(a *arguments, list string) (err error) {
	var buffer passes.StreamOutput
	if stream, rest, hasStream := strings.Cut(list, ":"); hasStream {
		list = rest
		if buffer.Stream, err = strconv.Atoi(stream); err != nil {
			return fmt.Errorf("%q is not the number of a stream", stream)
		}
	}
	buffer.Semantics = strings.Split(list, ",")
	a.options.StreamOutput = append(a.options.StreamOutput, buffer)
	return nil
}
