package structure

import "github.com/gpulower/gpulower/internal/ir"

// separateTokens splits each block where its convergence token changes. The
// optimiser freely joins the end of one iteration with the code after the loop.
func separateTokens(f *ir.Function) {
	var splits []*ir.Value
	for b := range f.Blocks() {
		var current *ir.Value
		for v := range b.Instructions() {
			token := tokenOf(v)
			if token != nil {
				if current != nil && token != current {
					splits = append(splits, v)
				}
				current = token
			}
		}
	}
	for i := len(splits) - 1; i >= 0; i-- {
		head := splits[i].Block
		tail := head.SplitBefore(splits[i], "converged")
		ir.AtEnd(head).Br(tail)
	}
}

// tokenOf returns the token that v makes or runs under, or nil.
func tokenOf(v *ir.Value) *ir.Value {
	if v.Type == ir.Token {
		return v
	}
	bundles := v.Bundles()
	if len(bundles) > 0 && bundles[0].Tag == "convergencectrl" && bundles[0].Count == 1 {
		return v.Operand(v.NumArgs())
	}
	return nil
}
