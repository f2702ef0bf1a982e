package corpus

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv"
)

// encodeConstants converts each value to the type of the module's constant. As in Vulkan, an unknown id is ignored.
// Constants that share an id always get one value.
func encodeConstants(p config.Combination, module []byte) (map[uint32]uint64, error) {
	// A malformed module is reported when it is compiled.
	constants, _ := spirv.ListSharedSpecDefaults(module)
	if p.Constants == nil {
		return constants, nil
	}
	types, err := spirv.ListSpecConstantTypes(module)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(p.Constants)) {
		if t, ok := types[id]; ok {
			if constants[id], ok = encodeConstant(p.Constants[id], t); !ok {
				return nil, fmt.Errorf("specialisation constant %d, an integer of %d bits, cannot hold %v", id, t.Type.Bits(), p.Constants[id])
			}
		}
	}
	return constants, nil
}

// encodeConstant converts a value, and reports whether it fits. An integer may be written signed or unsigned.
func encodeConstant(value any, t spirv.SpecConstantType) (bits uint64, fits bool) {
	integer, _ := value.(int64)
	if value == true {
		integer = 1
	}
	number, isFloat := value.(float64)
	if !isFloat {
		number = float64(integer)
	} else {
		integer = int64(number)
	}
	if t.NumericKind == ir.FloatNumber {
		return t.Type.Format().FromFloat64(number), true
	}
	bits = uint64(integer)
	return bits, float64(integer) == number && (bits <= t.Type.Mask() || t.Type.Signed(bits) == integer)
}

// expandPermutations replaces each file by its permutations. Scripts and archives have their own specialisation.
func (c *Corpus) expandPermutations(files []Item) ([]Item, error) {
	var items []Item
	for _, file := range files {
		seen := map[string]bool{}
		for _, matrix := range c.Permutations {
			if file.fileKind == amberScript || file.fileKind == fossilizeArchive || !c.matchGlob(matrix.Match, file.path) {
				continue
			}
			list, err := matrix.Expand(file.fileKind >= presetSource)
			if err != nil {
				return nil, err
			}
			for _, file.permutation = range list {
				if label := file.permutation.FormatLabel(); !seen[label] {
					seen[label] = true
					items = append(items, file)
				}
			}
		}
		if len(seen) == 0 {
			items = append(items, file)
		}
	}
	return items, nil
}

// maxFlippedConstantCount limits the rows that a shader's boolean specialisation constants add.
const maxFlippedConstantCount = 8

// appendFlippedShaders follows each bare shader by a copy for each boolean specialisation constant, with its default
// inverted. Constants that the permutation sets keep their values. file is the content of the item's file.
func appendFlippedShaders(shaders []*Shader, permutation config.Combination, file []byte) (all []*Shader) {
	for _, s := range shaders {
		if all = append(all, s); s.Err != nil || s.Program != nil || s.SPIRV == nil {
			continue
		}
		// A malformed module is reported when it is compiled.
		defaults, _ := spirv.ListBooleanSpecConstants(s.SPIRV)
		maps.DeleteFunc(defaults, func(id uint32, _ bool) bool { return permutation.Constants[id] != nil })
		separator := ":"
		if permutation.FormatLabel() != "" {
			separator = ","
		}
		for _, id := range slices.Sorted(maps.Keys(defaults))[:min(len(defaults), maxFlippedConstantCount)] {
			flipped := *s
			flipped.Shader = fmt.Sprintf("%s%s%d=%t", s.Shader, separator, id, !defaults[id])
			flipped.SpecConstants = map[uint32]uint64{id: 1}
			if defaults[id] {
				flipped.SpecConstants[id] = 0
			}
			maps.Copy(flipped.SpecConstants, s.SpecConstants)
			flipped.SourceHash = flipped.computeSourceHash(permutation.Defines, file)
			all = append(all, &flipped)
		}
	}
	return all
}

// matchInputSection reports whether a section applies to an item. A script has its own inputs.
func (c *Corpus) matchInputSection(section config.Input, item Item) bool {
	return item.fileKind != amberScript && c.matchGlob(section.Match, item.path)
}

// ListInputSections returns the indices of the [[corpus.input]] sections that match an item.
func (c *Corpus) ListInputSections(item Item) (indices []int) {
	for i, input := range c.Inputs {
		if c.matchInputSection(input, item) {
			indices = append(indices, i)
		}
	}
	return indices
}
