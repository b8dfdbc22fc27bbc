package diag

import "strings"

// Suggest returns `; did you mean "x"?` for the known name nearest to word,
// or "" when none is near.
func Suggest(word string, known []string) string {
	const longestWord = 200
	if len(word) > longestWord {
		return ""
	}
	best, bestCost := "", max(2, len(word)/3)+1
	for _, name := range known {
		if len(name) > 2*longestWord {
			continue
		}
		cost := editDistance(word, name)
		if len(word) >= 4 && strings.Contains(name, word) {
			cost = min(cost, 2)
		}
		if cost < bestCost {
			best, bestCost = name, cost
		}
	}
	if best == "" {
		return ""
	}
	return `; did you mean "` + best + `"?`
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
