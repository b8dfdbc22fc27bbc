package report

// Argument says what igc-promote-stateless-to-bindless did with one pointer argument.
type Argument struct {
	Function string `json:"function" js:"function"`
	Name     string `json:"name" js:"name"`
	Promoted bool   `json:"promoted" js:"promoted"`
}
