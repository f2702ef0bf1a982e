package config

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const maxPermutations = 1 << 16

// Combination is one choice of defines and specialisation constants.
type Combination struct {
	labels []string
	// Defines are written NAME=VALUE.
	Defines []string
	// Constants holds a bool, an int64 or a float64 by SpecId.
	Constants map[uint32]any
}

// FormatLabel returns the suffix that names the combination in results.
func (p Combination) FormatLabel() string { return strings.Join(p.labels, ",") }

func (p Combination) addDefine(name string, value any) (Combination, error) {
	text := formatValue(value)
	switch value {
	case false:
		return p, nil
	case true:
		p.labels, text = append(slices.Clip(p.labels), name), "1"
	default:
		p.labels = append(slices.Clip(p.labels), name+"="+text)
	}
	p.Defines = append(slices.Clip(p.Defines), name+"="+text)
	return p, nil
}

// formatValue keeps the point of a float, which a shading language needs.
func formatValue(value any) string {
	if f, ok := value.(float64); ok && f == math.Trunc(f) {
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return fmt.Sprint(value)
}

func (p Combination) addSpecConstant(name string, value any) (Combination, error) {
	id, err := strconv.ParseUint(name, 10, 32)
	if err != nil {
		return p, fmt.Errorf("%q is not the number of a specialisation constant", name)
	}
	switch v := value.(type) {
	case bool, int64, float64:
	default:
		return p, fmt.Errorf("specialisation constant %s must be a number or a boolean, not %q", name, v)
	}
	constants := map[uint32]any{uint32(id): value}
	maps.Copy(constants, p.Constants)
	p.labels, p.Constants = append(slices.Clip(p.labels), name+"="+formatValue(value)), constants
	return p, nil
}

// expandAxes extends each item of list by every combination of the axes' values.
func expandAxes(list []Combination, axes map[string][]any, extend func(Combination, string, any) (Combination, error)) ([]Combination, error) {
	for _, name := range slices.Sorted(maps.Keys(axes)) {
		if n := len(list) * len(axes[name]); n == 0 || n > maxPermutations {
			return nil, fmt.Errorf("%s gives %d combinations; a permutation must have 1 to %d", name, n, maxPermutations)
		}
		var longer []Combination
		for _, p := range list {
			for _, value := range axes[name] {
				q, err := extend(p, name, value)
				if err != nil {
					return nil, err
				}
				longer = append(longer, q)
			}
		}
		list = longer
	}
	return list, nil
}

// Validate reports a matrix that is empty, too large or has a value of the wrong type.
func (m Permutation) Validate() error {
	_, err := m.Expand(true)
	return err
}

// Expand returns every combination of the matrix. withDefines is false for a module that is already compiled.
func (m Permutation) Expand(withDefines bool) ([]Combination, error) {
	if !withDefines {
		m.Defines = nil
	}
	list, err := expandAxes([]Combination{{}}, m.Defines, Combination.addDefine)
	if err != nil {
		return nil, err
	}
	return expandAxes(list, m.Specialize, Combination.addSpecConstant)
}
