package inputgen

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Value is a user's value for a member.
type Value struct {
	// Numbers holds one number for all components, or the components of one or more elements, column by column.
	// With IsRange, it holds the inclusive bounds of pseudo-random values.
	Numbers []float64
	IsRange bool
}

// memberSetting is a Value for the elements that indices selects. An index of anyIndex, or a missing one, selects all.
type memberSetting struct {
	Value
	indices []int
}

const anyIndex = -1

var subscriptPattern = regexp.MustCompile(`\[([0-9]{0,9})\]`)

// matchesName reports whether name is an input's path, or the end of it.
func matchesName(path, name string) bool { return path == name || strings.HasSuffix(path, "."+name) }

// SetValue sets the members with a name, such as params.taps or lights[2].color, and reports whether there are any.
func (g *Generator) SetValue(name string, value Value) (isFound bool, err error) {
	setting := memberSetting{Value: value}
	for _, subscript := range subscriptPattern.FindAllStringSubmatch(name, -1) {
		index, err := strconv.Atoi(subscript[1])
		if err != nil {
			index = anyIndex
		}
		setting.indices = append(setting.indices, index)
	}
	path, members := subscriptPattern.ReplaceAllString(name, ""), g.listSettableMembers()
	hasExactMatch := slices.ContainsFunc(members, func(m *member) bool { return m.name == path })
	for _, m := range members {
		if m.name != path && (hasExactMatch || !matchesName(m.name, path)) {
			continue
		}
		if err := m.validateSetting(setting); err != nil {
			return true, err
		}
		m.settings, isFound = append(m.settings, setting), true
	}
	if isFound {
		g.appliedSettings = append(g.appliedSettings, fmt.Sprint(name, value))
	}
	return isFound, nil
}

func (g *Generator) listSettableMembers() []*member {
	return slices.DeleteFunc(g.listMembers(), func(m *member) bool { return m.scalarLayout.Number == ir.AddressNumber })
}

func (m *member) validateSetting(s memberSetting) error {
	if len(s.indices) > len(m.dimensions) {
		return fmt.Errorf("%s has %d array dimensions, but the name has %d subscripts", m.name, len(m.dimensions), len(s.indices))
	}
	for i, index := range s.indices {
		if count := int(m.dimensions[i].Count); count > 0 && index >= count {
			return fmt.Errorf("index %d is out of range for the %d elements of %s", index, count, m.name)
		}
	}
	count, componentCount := len(s.Numbers), len(m.componentOffsets)
	isElementList := count%componentCount == 0 && (m.countElements() == 0 || count/componentCount <= m.countElements())
	if !s.IsRange && count != 1 && !isElementList {
		return fmt.Errorf("%s has the type %s, which does not take %d numbers", m.name, m.formatType(), count)
	}
	for _, number := range s.Numbers {
		if !m.canRepresentValue(number) {
			return fmt.Errorf("%s has the type %s, which cannot hold %v", m.name, m.formatType(), number)
		}
	}
	return nil
}

// countElements returns the number of instances of a member, or 0 in a runtime array.
func (m *member) countElements() int {
	count := 1
	for _, array := range m.dimensions {
		count *= int(array.Count)
	}
	return count
}

func (m *member) canRepresentValue(value float64) bool {
	switch limit := math.Ldexp(1, 8*int(m.scalarLayout.Size)); m.scalarLayout.Number {
	case ir.FloatNumber:
		format := m.scalarLayout.Type.Format()
		return !math.IsNaN(value) && !math.IsInf(format.ToFloat64(format.FromFloat64(value)), 0)
	case ir.SignedNumber:
		return value == math.Trunc(value) && value >= -limit/2 && value < limit/2
	case ir.UnsignedNumber:
		return value == math.Trunc(value) && value >= 0 && value < limit
	}
	return false
}

// evaluateSettings returns the user's value for one scalar, if there is one. The parameters are those of generateValue.
func (m *member) evaluateSettings(indices []int, elementIndex, component int, hash uint64) (value float64, isSet bool) {
	for _, s := range slices.Backward(m.settings) {
		switch {
		case !slices.EqualFunc(s.indices, indices[:len(s.indices)], func(selected, index int) bool { return selected == anyIndex || selected == index }):
		case !s.IsRange:
			return s.Numbers[(elementIndex*len(m.componentOffsets)+component)%len(s.Numbers)], true
		case m.isFloat():
			return convertToRange(hash, s.Numbers[0], s.Numbers[1]), true
		default:
			return math.Floor(convertToRange(hash, s.Numbers[0], s.Numbers[1]+1)), true
		}
	}
	return 0, false
}

func (b *block) hasSettings() bool {
	return slices.ContainsFunc(b.members, func(m *member) bool { return m.settings != nil })
}

// SetImage sets the size and format of the images with a name, and reports whether there are any. size lists the image's
// axes and then its layers, and may be shorter. formatName is that of a Vulkan format, or empty.
func (g *Generator) SetImage(name string, size []int, formatName string) (isFound bool, err error) {
	for _, b := range g.bindings {
		if b.imageFormat == nil || b.name != name {
			continue
		}
		if err := b.setImageSize(size); err != nil {
			return true, err
		}
		if err := b.setImageFormat(formatName); err != nil {
			return true, err
		}
		isFound, g.appliedSettings = true, append(g.appliedSettings, fmt.Sprint(name, size, formatName))
	}
	return isFound, nil
}

func (b *binding) setImageSize(size []int) error {
	t := b.resource.Image
	axisCount := (&texture.Image{Dim: texture.Dim(t.Dim)}).AxisCount()
	maxLength := axisCount
	if t.Arrayed {
		maxLength++
	}
	switch {
	case size == nil:
		return nil
	case len(size) < axisCount || len(size) > maxLength:
		return fmt.Errorf("size %v has %d numbers, but %s takes %d", size, len(size), b.name, maxLength)
	case t.Dim == ir.DimCube && size[0] != size[1]:
		return fmt.Errorf("size %v is not square, but %s is a cube map", size, b.name)
	}
	if b.imageSize = size; axisCount == 1 && len(size) == 2 {
		b.imageSize = []int{size[0], 1, size[1]}
	}
	return nil
}

func (b *binding) setImageFormat(name string) error {
	if name == "" {
		return nil
	}
	format, err := texture.ParseFormat(strings.TrimPrefix(strings.ToUpper(name), "VK_FORMAT_"))
	switch t := b.resource.Image; {
	case err != nil:
		return fmt.Errorf("%w; expected an uncompressed Vulkan format such as R8G8B8A8_UNORM", err)
	case t.Format != 0 && format.Name != b.imageFormat.Name:
		return fmt.Errorf("format %s differs from %s, which the shader declares for %s", format.Name, b.imageFormat.Name, b.name)
	case format.IsInteger() != (t.Texel != ir.FloatNumber):
		return fmt.Errorf("format %s does not have the type of texel that the shader reads from %s", format.Name, b.name)
	}
	b.imageFormat = format
	return nil
}

// SetDispatch sets the number of workgroups of a full launch. It reports false unless the shader is a compute shader.
func (g *Generator) SetDispatch(groupCount [3]uint32) bool {
	if g.function.Interface.Stage != ir.Compute {
		return false
	}
	g.groupCount, g.appliedSettings = groupCount, append(g.appliedSettings, fmt.Sprint(groupCount))
	return true
}

// HasSettings reports whether the user has set any input of this shader.
func (g *Generator) HasSettings() bool { return g.appliedSettings != nil }

// HasDispatchSetting reports whether the user has set the number of workgroups.
func (g *Generator) HasDispatchSetting() bool { return g.groupCount != [3]uint32{} }

// ListNames returns the names that SetValue and SetImage accept.
func (g *Generator) ListNames() (memberNames, imageNames []string) {
	for _, m := range g.listSettableMembers() {
		memberNames = append(memberNames, m.name)
	}
	for _, b := range g.bindings {
		if b.imageFormat != nil {
			imageNames = append(imageNames, b.name)
		}
	}
	return memberNames, imageNames
}
