package corpus

import (
	"fmt"
	"slices"
)

// UnmatchedSection is a section of the configuration whose glob selects no shader.
type UnmatchedSection struct {
	// Table is corpus.front-end or corpus.input, and Index counts its sections from 0.
	Table string
	Index int
	Match string
}

// FormatKey returns the dotted key of the section's glob.
func (s UnmatchedSection) FormatKey() string { return fmt.Sprintf("%s.%d.match", s.Table, s.Index) }

// ListUnmatchedSections returns the front-end and input sections that apply to none of items.
func (c *Corpus) ListUnmatchedSections(items []Item) (sections []UnmatchedSection) {
	for i, section := range c.FrontEnds {
		isMatch := func(item Item) bool { return c.matchFrontEndSection(&section, item.path) }
		if section.Match != "" && !slices.ContainsFunc(items, isMatch) {
			sections = append(sections, UnmatchedSection{"corpus.front-end", i, section.Match})
		}
	}
	for i, section := range c.Inputs {
		if !slices.ContainsFunc(items, func(item Item) bool { return c.matchInputSection(section, item) }) {
			sections = append(sections, UnmatchedSection{"corpus.input", i, section.Match})
		}
	}
	return sections
}
