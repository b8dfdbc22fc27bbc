package logical

import (
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// LookUp finds the option for a resource by its name, or else by any spelling of the register that it has in the source.
func LookUp[T any](options map[string]T, r *shader.Resource) (option T, found bool) {
	if len(options) == 0 {
		return option, false
	}
	suffix := ""
	if r.Role == shader.Counter {
		suffix = report.CounterSuffix
	}
	source := r.Register
	for _, key := range [...]string{r.Name, source.String()} {
		option, found = options[key+suffix]
		if found {
			return option, true
		}
	}
	wanted := report.RegisterKey{Letter: source.Class.Register()[0], Register: source.Index, Space: source.Space, IsCounter: suffix != ""}
	// The least of several spellings wins, so that the map's order does not matter.
	least := ""
	for text, value := range options {
		key, isRegister := report.ParseRegisterKey(text)
		if isRegister && key == wanted && (!found || text < least) {
			option, found, least = value, true, text
		}
	}
	return option, found
}

// IsNamed is LookUp for an option that is a list.
func IsNamed(names []string, r *shader.Resource) bool {
	options := make(map[string]bool, len(names))
	for _, name := range names {
		options[name] = true
	}
	named, _ := LookUp(options, r)
	return named
}
