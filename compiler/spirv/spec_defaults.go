package spirv

import (
	"maps"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// ListBooleanSpecConstants returns the default of each boolean specialization constant, by its SpecId.
func ListBooleanSpecConstants(module []byte) (defaults map[uint32]bool, err error) {
	specIDs := map[uint32]uint32{}
	defaults = map[uint32]bool{}
	return defaults, visitDeclarations(module, func(op spv.Op, in spv.Operands) {
		switch op {
		case spv.OpDecorate:
			if decorationKind(in.GetWord(1)) == spv.DecorationSpecID {
				specIDs[in.GetWord(0)] = in.GetWord(2)
			}
		case spv.OpSpecConstantTrue, spv.OpSpecConstantFalse:
			if id, ok := specIDs[in.GetWord(1)]; ok {
				defaults[id] = op == spv.OpSpecConstantTrue
			}
		}
	})
}

// ListSharedSpecDefaults returns a value for each SpecId that several 32-bit constants share with different defaults: the
// one that is not 1. GLSL's local_size_x_id declares a constant of 1 beside the shader's own, and no pipeline uses both values.
func ListSharedSpecDefaults(module []byte) (values map[uint32]uint64, err error) {
	specIDs, hasDefaultOfOne := map[uint32]uint32{}, map[uint32]bool{}
	values = map[uint32]uint64{}
	err = visitDeclarations(module, func(op spv.Op, in spv.Operands) {
		if op == spv.OpDecorate && decorationKind(in.GetWord(1)) == spv.DecorationSpecID {
			specIDs[in.GetWord(0)] = in.GetWord(2)
		} else if op == spv.OpSpecConstant {
			if id, ok := specIDs[in.GetWord(1)]; ok && in.GetWord(2) == 1 {
				hasDefaultOfOne[id] = true
			} else if ok && in.GetWord(2) > 1 {
				values[id] = uint64(in.GetWord(2))
			}
		}
	})
	maps.DeleteFunc(values, func(id uint32, _ uint64) bool { return !hasDefaultOfOne[id] })
	return values, err
}
