package inputgen

import (
	"regexp"
	"slices"
	"strings"
)

// nameHint gives typical values to the uniforms whose names contain one of its words.
type nameHint struct {
	words                    []string
	integerValue, floatValue float64
}

var inverseWords = []string{"inv", "inverse", "rcp", "reciprocal"}

// nameHints is in order of precedence.
var nameHints = []nameHint{
	{[]string{"offset", "start", "begin", "first", "base", "min", "bias", "threshold", "cutoff"}, 0, 0.01},
	{[]string{"near", "znear"}, 1, 0.1},
	{[]string{"far", "zfar", "max", "end", "range", "distance"}, 16, 100},
	{[]string{"texel"}, 1, 1.0 / textureSize},
	{[]string{"width", "height", "resolution", "size", "extent", "dim", "dimensions", "viewport"}, textureSize, textureSize},
	{[]string{"count", "num", "samples", "steps", "iterations", "taps"}, 16, 16},
	{[]string{"index", "id"}, 1, 1},
}

// A perspective projection with a field of view of 90 degrees and depths from 0.1 to infinity, and its inverse, by columns.
var (
	projectionMatrix        = []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0}
	inverseProjectionMatrix = []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -10, 0, 0, -1, 10}
)

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// ListHintAssignments returns typical values for the uniforms that affect control flow and have telling names.
func (g *Generator) ListHintAssignments() (assignments []Assignment) {
	for _, m := range g.listMembers() {
		if m.affectsControl && len(m.dimensions) == 0 {
			for component, value := range inferValuesFromName(m) {
				if uniform := (Uniform{m, component}); uniform.CanAssign(value) {
					assignments = append(assignments, Assignment{uniform, value})
				}
			}
		}
	}
	return assignments
}

// inferValuesFromName returns a value for each component of a member, or nil.
func inferValuesFromName(m *member) []float64 {
	words := wordPattern.FindAllString(m.name[strings.LastIndexByte(m.name, '.')+1:], -1)
	containsAny := func(list ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, strings.ToLower(word)) })
	}
	isInverse := containsAny(inverseWords...)
	if m.rowCount > 0 {
		switch {
		case len(m.componentOffsets) != len(projectionMatrix) || !containsAny("projection", "proj"):
			return nil
		case isInverse:
			return inverseProjectionMatrix
		}
		return projectionMatrix
	}
	for _, hint := range nameHints {
		if !containsAny(hint.words...) {
			continue
		}
		value := hint.integerValue
		if m.isFloat() {
			if value = hint.floatValue; isInverse && value > 1 {
				value = 1 / value
			}
		}
		values := slices.Repeat([]float64{value}, len(m.componentOffsets))
		if m.isFloat() && len(values) == 4 && value == textureSize {
			values[2], values[3] = 1/value, 1/value // By convention, a size is followed by its reciprocal.
		}
		return values
	}
	return nil
}
