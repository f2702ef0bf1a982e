package inputgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Describe lists the inputs of a profile, and the branches that skipped some of the instructionCount instructions.
func (g *Generator) Describe(p Profile, launch Launch, skipped []ir.Value, instructionCount int) *bench.InputDescription {
	d := &bench.InputDescription{
		Profile: g.FormatProfileName(p, launch), InvocationCount: g.CountInvocations(launch),
		Values: []bench.InputValue{}, Branches: []bench.BlockingBranch{},
	}
	shader := g.function.Interface
	if groupCount := g.computeGroupCount(launch); shader.Stage == ir.Compute {
		d.GroupCount = groupCount[:]
	}
	for _, m := range g.listSettableMembers() {
		d.Values = append(d.Values, p.describeMember(m))
	}
	for _, b := range g.bindings {
		if b.imageFormat != nil {
			d.Values = append(d.Values, p.describeImage(b))
		}
	}
	for _, branch := range g.FindBlockingBranches(skipped) {
		described := bench.BlockingBranch{SkippedPercent: 100 * float64(branch.SkippedCount) / float64(instructionCount)}
		// An If has the line of its condition, since front ends may give it none.
		if line := g.function.Lines[g.function.At(branch.Instruction).Args[0]]; line != 0 && line.File() < len(shader.Sources) {
			described.File, described.Line = shader.Sources[line.File()].Name, line.Number()
		}
		for _, uniform := range branch.Uniforms {
			if !slices.Contains(described.Uniforms, uniform.member.name) {
				described.Uniforms = append(described.Uniforms, uniform.member.name)
			}
		}
		d.Branches = append(d.Branches, described)
	}
	return d
}

func (p Profile) describeImage(b *binding) bench.InputValue {
	format, size := b.resolveImage(p.IsSmall)
	d := bench.InputValue{Name: b.name, Type: "image", Value: fmt.Sprintf("%dx%dx%d %s", size[0], size[1], size[2], format.Name), Origin: bench.GeneratedOrigin}
	if b.imageSize != nil || format.Name != selectImageFormat(b.resource).Name {
		d.Origin = bench.ConfiguredOrigin
	}
	return d
}

func (p Profile) describeMember(m *member) bench.InputValue {
	d := bench.InputValue{Name: m.name, Type: m.formatType(), Origin: bench.GeneratedOrigin}
	var components []float64
	for component := range m.componentOffsets {
		components = append(components, p.EvaluateUniform(Uniform{m, component}))
		if _, isOverridden := p.Overrides[Uniform{m, component}]; isOverridden {
			d.Origin = bench.TunedOrigin
		}
	}
	if m.settings != nil {
		d.Origin = bench.ConfiguredOrigin
	}
	switch {
	case len(m.dimensions) == 0:
		d.Value = formatNumbers(components)
	case m.settings != nil:
		var parts []string
		for _, s := range m.settings {
			parts = append(parts, s.format())
		}
		d.Value = strings.Join(parts, "; ")
	case m.rowCount > 0:
		d.Value = "near the identity"
	case m.isFloat():
		d.Value = "-0.5 to 1.5"
	case p.LinksElements:
		d.Value = "a later index, or -1"
	default:
		d.Value = fmt.Sprintf("0 to %d", p.selectMaxElement())
	}
	return d
}

// EvaluateUniform returns a uniform's value under the profile.
func (p Profile) EvaluateUniform(u Uniform) float64 {
	return p.generateValue(u.member, p.selectMemberSeed(u.member, 0), make([]int, len(u.member.dimensions)), 0, u.component)
}

func (s memberSetting) format() string {
	text := formatNumbers(s.Numbers)
	if s.IsRange {
		text = formatNumbers(s.Numbers[:1]) + " to " + formatNumbers(s.Numbers[1:])
	}
	if slices.ContainsFunc(s.indices, func(index int) bool { return index != anyIndex }) {
		text += fmt.Sprint(" at ", s.indices)
	}
	return text
}

func formatNumbers(numbers []float64) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		if texts[i] = strconv.FormatFloat(number, 'g', 4, 64); number == float64(int64(number)) {
			texts[i] = strconv.FormatInt(int64(number), 10)
		}
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// formatType returns a type such as uint32, float32x3 or float32x4x4[8].
func (m *member) formatType() string {
	text := fmt.Sprint([...]string{ir.FloatNumber: "float", ir.SignedNumber: "int", ir.UnsignedNumber: "uint"}[m.scalarLayout.Number], 8*m.scalarLayout.Size)
	if count := len(m.componentOffsets); m.rowCount > 0 {
		text += fmt.Sprintf("x%dx%d", count/m.rowCount, m.rowCount)
	} else if count > 1 {
		text += fmt.Sprintf("x%d", count)
	}
	for _, array := range m.dimensions {
		if array.Count == 0 {
			text += "[]"
		} else {
			text += fmt.Sprintf("[%d]", array.Count)
		}
	}
	return text
}
