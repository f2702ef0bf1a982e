package bench

// InputDescription is what a bare shader ran on.
type InputDescription struct {
	Profile         string `json:"profile"`
	InvocationCount int    `json:"invocations"`
	// GroupCount is nil outside compute shaders.
	GroupCount []uint32     `json:"dispatch,omitempty"`
	Values     []InputValue `json:"values"`
	// Branches starts with the one that skipped the most code.
	Branches []BlockingBranch `json:"blockingBranches"`
}

// InputValue is one member or image.
type InputValue struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Value is a number, a list of components, the range of an array's elements, or an image's size and format.
	Value  string      `json:"value"`
	Origin InputOrigin `json:"origin"`
}

// BlockingBranch is a branch on uniforms that kept code from running.
type BlockingBranch struct {
	// File and Line are zero without debug information.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// SkippedPercent is the share of the shader's unoptimised instructions that it kept from running.
	SkippedPercent float64 `json:"skippedPercent"`
	// Uniforms holds the names, as in Values, of the members that its condition depends on.
	Uniforms []string `json:"uniforms"`
}

// InputOrigin says what chose an input's value.
type InputOrigin string

// The origins. A tuned value was chosen because it runs more of the shader's code.
const (
	GeneratedOrigin  InputOrigin = "generated"
	TunedOrigin      InputOrigin = "tuned"
	ConfiguredOrigin InputOrigin = "configured"
)
