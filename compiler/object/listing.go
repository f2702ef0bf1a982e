package object

import "strings"

// Instruction is one line of a listing.
type Instruction struct {
	Offset int
	// Label is set if the instruction is a branch target. Text uses labels instead of branch offsets.
	Label, Text string
}

// FormatListing returns instructions as text for an assembler.
func FormatListing(code []Instruction, indent string) string {
	var text strings.Builder
	for _, in := range code {
		if in.Label != "" {
			text.WriteString(in.Label + ":\n")
		}
		text.WriteString(indent + in.Text + "\n")
	}
	return text.String()
}
