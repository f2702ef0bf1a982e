package inputgen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// Profile selects the values of generated inputs.
type Profile struct {
	// Integer is the value of the integer uniforms that affect control flow or addresses. They tend to be counts and strides.
	Integer int64
	// Float is the value of such float uniforms, if HasFloat is set. Otherwise they are a little below 1.
	Float    float64
	HasFloat bool
	// IsSmall shrinks runtime arrays and images, for shaders that loop over them.
	IsSmall bool
	// LinksElements makes the integers of each array element the index of a later element, or -1, so that list and tree traversals terminate.
	LinksElements bool
	// UsesNames derives every value from its input's name, so that no two inputs are equal.
	UsesNames bool
	// Overrides gives single uniforms other values. Profiles share the map, so it must not be modified.
	Overrides map[Uniform]float64
}

const defaultInteger = 64

// FallbackProfiles are tried in order until the shader terminates. The first is the default.
var FallbackProfiles = []Profile{
	{Integer: defaultInteger}, {Integer: 4, IsSmall: true}, {Integer: 1, IsSmall: true}, {Integer: 0, IsSmall: true},
	{Integer: 4, IsSmall: true, LinksElements: true},
}

// Assignment is a value for one uniform.
type Assignment struct {
	Uniform Uniform
	Value   float64
}

// ApplyAssignments returns a copy of the profile with more overrides.
func (p Profile) ApplyAssignments(assignments ...Assignment) Profile {
	overrides := map[Uniform]float64{}
	maps.Copy(overrides, p.Overrides)
	for _, a := range assignments {
		overrides[a.Uniform] = a.Value
	}
	p.Overrides = overrides
	return p
}

// selectMaxElement returns the largest integer in an array.
func (p Profile) selectMaxElement() uint64 { return uint64(min(max(p.Integer, 0), defaultInteger)) }

// FormatProfileName identifies a profile and a launch. Results are compared under equal names,
// so every value that depends on one version's source enters it through a hash.
func (g *Generator) FormatProfileName(p Profile, launch Launch) string {
	name := fmt.Sprintf("i%d", p.Integer)
	if p.HasFloat {
		name += fmt.Sprintf(",f%g", float32(p.Float))
	}
	if p.IsSmall {
		name += ",small"
	}
	if p.LinksElements {
		name += ",linked"
	}
	if p.UsesNames {
		name += ",named:" + hashSortedStrings(g.listControlNames())
	}
	var overrides []string // without their names, so that a rename keeps the profile
	for uniform, value := range p.Overrides {
		overrides = append(overrides, fmt.Sprint(uniform.IsFloat(), uniform.component, value))
	}
	if overrides != nil {
		name += ",tuned:" + hashSortedStrings(overrides)
	}
	if g.appliedSettings != nil {
		name += ",set:" + hashSortedStrings(g.appliedSettings)
	}
	return name + "/" + launchNames[launch]
}

func hashSortedStrings(list []string) string {
	return bench.ComputeHash(fmt.Appendf(nil, "%q", slices.Sorted(slices.Values(list)))).String()[:8]
}
