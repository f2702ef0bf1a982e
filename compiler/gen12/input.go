package gen12

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectInput(v ir.Value, in *ir.Instr) {
	switch in.Op {
	case ir.System:
		if in.Builtin() != ir.FrontFacing {
			s.defineValue(v, s.selectSystemValue(v, in))
		}
	case ir.Attribute:
		var components [4]mir.Operand
		for i := range components {
			components[i] = s.lookupAttribute(uint8(in.Slot()), uint8(i))
		}
		s.defineDwords(v, components[:])
	case ir.Barycentric:
		first := s.layout.Perspective
		if in.Interpolation() == ir.Linear {
			first = s.layout.Linear
		}
		s.defineValue(v, s.registers[first+in.Component()*s.simdWidth/dwordsPerRegister])
	case ir.Interpolate:
		i, j := s.materializeConstant(s.selectFloatSource(in.Args[0])), s.materializeConstant(s.selectFloatSource(in.Args[1]))
		partial := s.emitTernary(isa.Mad, s.allLanesControl, isa.F, s.lookupPlaneCoefficient(in, abi.PlaneOrigin), s.lookupPlaneCoefficient(in, abi.PlaneI), i)
		s.defineValue(v, s.emitTernary(isa.Mad, s.allLanesControl, isa.F, partial, j, s.lookupPlaneCoefficient(in, abi.PlaneJ)))
	case ir.FlatInput:
		s.defineValue(v, s.lookupPlaneCoefficient(in, abi.PlaneOrigin))
	}
}

// selectClock reads both dwords of the timestamp at once. It implements both the subgroup and the device clock.
func (s *selector) selectClock(v ir.Value) {
	both := s.newUniformRegisters(1)
	s.emit(toMachineOp(isa.Mov), scalarExec.replaceExecSize(2), 1, both, retypeOperand(mir.NewFixedOperand(fixedTimestamp), isa.UD)).Flags |= mir.Fence
	s.defineParts(v, extractDword(both, 0), extractDword(both, 1))
}

func (s *selector) lookupAttribute(location, component uint8) mir.Operand {
	i := slices.Index(s.launch.Attributes, abi.Attribute{Location: location, Component: component})
	if i < 0 {
		return mir.NewUndefOperand()
	}
	return s.registers[s.layout.InputRegister+i]
}

func (s *selector) lookupPlaneCoefficient(in *ir.Instr, term int) mir.Operand {
	below := uint64(1)<<in.Slot() - 1
	index := bits.OnesCount64(s.varyingSlotMask&below) + 2*bits.OnesCount64(s.perVertexSlotMask&below) + in.Vertex()
	word := 4*in.Component() + term
	return retypeOperand(extractDword(s.registers[s.layout.InputRegister+2*index+word/dwordsPerRegister], word%dwordsPerRegister), isa.F)
}

func (s *selector) selectSystemValue(v ir.Value, in *ir.Instr) mir.Operand {
	switch b := in.Builtin(); b {
	case ir.LocalID:
		return s.emitLocalID(in.Component())
	case ir.LocalIndex:
		return s.localIndex
	case ir.LaneID:
		return s.emitUnary(isa.Mov, s.allLanesControl, isa.UD, s.laneIndices)
	case ir.GroupID:
		return extractDword(newFixedRegister(0), [...]int{abi.GroupIDX, abi.GroupIDY, abi.GroupIDZ}[in.Component()])
	case ir.GroupCount:
		return s.lookupParameter(abi.Word{Kind: abi.WordGroupCount, Offset: uint32(in.Component())})
	case ir.SubgroupID:
		if s.isSingleThreadWorkgroup() {
			return newImmediate(isa.UD, 0)
		}
		return s.lookupParameter(abi.Word{Kind: abi.WordSubgroupID})
	case ir.FragCoord:
		return s.selectFragCoord(v, in.Component())
	default:
		mask := vertexSystemValueMasks[b]
		value := s.lookupAttribute(abi.SystemValues, uint8(bits.TrailingZeros8(mask)))
		if mask &= mask - 1; mask != 0 {
			value = s.emitBinary(isa.Add, s.allLanesControl, isa.UD, value, s.lookupAttribute(abi.SystemValues, uint8(bits.TrailingZeros8(mask))))
		}
		return value
	}
}

func (s *selector) emitLocalID(axis int) mir.Operand {
	size, below := s.irFunc.Interface.WorkgroupSize, uint32(1)
	for _, n := range size[:axis] {
		below *= n
	}
	n := size[axis]
	if n == 1 {
		return newImmediate(isa.UD, 0)
	}
	rows := s.divideLocalIndex(below)
	switch {
	case below*n == s.irFunc.Interface.Invocations():
		return rows
	case n&(n-1) == 0:
		return s.emitBinary(isa.And, s.allLanesControl, isa.UD, rows, newImmediate(isa.UD, n-1))
	}
	return s.emitTernary(isa.Mad, s.allLanesControl, isa.D, retypeOperand(rows, isa.D), retypeOperand(s.divideLocalIndex(below*n), isa.D), newImmediate(isa.W, -n))
}

// divideLocalIndex divides the local index, which is small enough for a 16-bit reciprocal to be exact.
func (s *selector) divideLocalIndex(by uint32) mir.Operand {
	x, shift := s.localIndex, uint32(bits.Len32(by)-1)
	if by&(by-1) != 0 {
		shift += 16
		x = s.emitBinary(isa.Mul, s.allLanesControl, isa.UD, x, newImmediate(isa.UW, uint32(1<<shift/uint64(by)+1)))
	}
	if shift == 0 {
		return x
	}
	return s.emitBinary(isa.Shr, s.allLanesControl, isa.UD, x, newImmediate(isa.UD, shift))
}

func isPixelCenter(in *ir.Instr) bool {
	return in.Op == ir.System && in.Builtin() == ir.FragCoord && in.Component() < 2
}

// selectFragCoord also records the integer pixel position in s.dwordPool, for conversions to integer.
func (s *selector) selectFragCoord(v ir.Value, component int) mir.Operand {
	switch component {
	case 2:
		return s.registers[s.layout.SourceDepth]
	case 3:
		return s.emitUnary(isa.Math, s.allLanesControl|encodeFunction(isa.MathInv), isa.F, retypeOperand(s.registers[s.layout.SourceW], isa.F))
	}
	origins := applyRegion(extractField(extractDword(newFixedRegister(1), abi.QuadOrigins), isa.UW, 2*component), 2, 4, 0)
	inQuad := newImmediate(isa.V, [...]uint32{0x10101010, 0x11001100}[component])
	pixels := applyRegion(retypeOperand(s.newRegisters(1), isa.UW), 8, 8, 1)
	s.emit(toMachineOp(isa.Add), s.allLanesControl|noMask, 1, pixels, origins, inQuad)
	s.valueStates[v].partsIndex, s.dwordPool = int32(len(s.dwordPool)), append(s.dwordPool, pixels)
	return s.emitBinary(isa.Add, s.allLanesControl, isa.F, s.emitUnary(isa.Mov, s.allLanesControl, isa.F, pixels), newImmediate(isa.F, math.Float32bits(0.5)))
}
