package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// operandCache caches copies and constants, so that each is emitted once.
type operandCache struct {
	scopes mir.ScopeTracker
	// crossFileCopies has, for a machine value, its copy in the other register file.
	crossFileCopies []crossFileCopy
	// constantCache holds the constants, and sums with a constant, that the current block has materialized.
	constantCache       [8]cachedConstant
	cachedConstantCount int
	// lastScaledAngle is the operand of the last v_sin or v_cos, in turns. Its Key is the IR value in radians.
	lastScaledAngle mir.CachedOperand
	// quadOrigins is a direct-mapped cache. Its keys are IR values.
	quadOrigins [13]quadOrigin
}

// quadOrigin holds a value as the first lane of each quad has it.
type quadOrigin struct {
	mir.CachedOperand
	execID execMaskID
}

type crossFileCopy struct {
	value mir.Value
	scope mir.Scope
}

type cachedConstant struct {
	base    mir.Operand // zero for a constant alone
	bits    uint32
	operand mir.Operand
}

func (s *selector) resetOperandCache() {
	s.scopes, s.crossFileCopies, s.lastScaledAngle = s.scopes.NewRootScopes(), s.crossFileCopies[:0], mir.CachedOperand{}
	clear(s.quadOrigins[:])
}

func (s *selector) leaveScope(outer mir.Scope) {
	s.scopes.LeaveScope(outer)
	s.cachedConstantCount = 0
}

// initConstant sets the operand of a Const or Undef.
func (s *selector) initConstant(v ir.Value, in *ir.Instr) {
	state := &s.valueStates[v]
	state.operand = newConstant(in.Imm)
	switch in.Type {
	case ir.Bool:
		state.operand = newConstant(-in.Imm)
	case ir.B64:
		state.flags |= flagDeferred
	}
}

// getOperand returns the result of v, and emits it now if it was deferred. The upper bits of a subdword value are undefined.
func (s *selector) getOperand(v ir.Value) mir.Operand {
	state := &s.valueStates[v]
	if state.flags&flagDeferred != 0 && !s.scopes.IsOpen(state.scope) {
		in := s.irFunc.At(v)
		if in.Op == ir.Undef {
			return s.emitCollect(false, zeroConstant, zeroConstant)
		}
		state.operand = s.selectOperation(v, in)
		state.scope = s.scopes.CurrentScope
	}
	return state.operand
}

// getDeferredInstr returns the instruction of a deferred value that has not been emitted, or nil.
func (s *selector) getDeferredInstr(v ir.Value) *ir.Instr {
	if state := &s.valueStates[v]; state.flags&flagDeferred != 0 && !s.scopes.IsOpen(state.scope) {
		return s.irFunc.At(v)
	}
	return nil
}

// isConstantEqualTo reports whether v is a constant with the bits expected.
func (s *selector) isConstantEqualTo(v ir.Value, expected uint64) bool {
	bits, ok := s.irFunc.Constant(v)
	return ok && bits == expected
}

// getDwordOf64 returns dword i of a 64-bit value.
func (s *selector) getDwordOf64(v ir.Value, i int) mir.Operand {
	switch in := s.irFunc.At(v); in.Op {
	case ir.Const, ir.Undef:
		return newConstant(in.Imm >> (32 * i))
	case ir.Pack:
		return s.getOperand(in.Args[i])
	}
	return extractDword(s.getOperand(v), i)
}

// getDword returns dword i of a value of any size.
func (s *selector) getDword(v ir.Value, i int) mir.Operand {
	if s.irFunc.At(v).Type == ir.B64 {
		return s.getDwordOf64(v, i)
	}
	return s.getOperand(v)
}

// buildValuePerDword builds a value of type t by calling compute for each of its dwords.
func (s *selector) buildValuePerDword(t ir.Type, compute func(i int) mir.Operand) mir.Operand {
	low := compute(0)
	if t != ir.B64 {
		return low
	}
	high := compute(1)
	return s.emitCollect(isVGPR(low) || isVGPR(high), low, high)
}

func extractDword(o mir.Operand, i int) mir.Operand { return extractDwords(o, i, 1) }

func extractDwords(o mir.Operand, first, n int) mir.Operand {
	o.Offset += uint8(first)
	o.Size = uint8(n)
	return o
}

func countDwords(t ir.Type) int { return selectValue(t == ir.B64, 2, 1) }

func (s *selector) getOperandSize(o mir.Operand) int {
	if o.Size == 0 && o.IsValue() {
		return int(s.mirFunc.Values[o.Value].Size)
	}
	return max(1, int(o.Size))
}

func (s *selector) newSGPR(size int) mir.Operand {
	return mir.NewVirtualOperand(s.mirFunc.NewValue(mir.Class{File: scalarFile, Size: uint8(size), Align: uint8(selectValue(size > 2, 4, size)), Flags: mir.WholeWave}))
}

func (s *selector) newVGPR(size int) mir.Operand {
	o := mir.NewVirtualOperand(s.mirFunc.NewValue(mir.Class{File: vectorFile, Size: uint8(size), Flags: selectValue(s.isInWWM, mir.WholeWave|mir.NoSpill, 0)}))
	o.Mods = modVGPR
	return o
}

func (s *selector) newValue(vector bool, size int) mir.Operand {
	if vector {
		return s.newVGPR(size)
	}
	return s.newSGPR(size)
}

func (s *selector) newLaneMask() mir.Operand { return s.newSGPR(s.irFunc.Width / 32) }

// newVCCHintedMask returns a lane mask with an allocation hint for VCC, which allows the 32-bit encodings.
func (s *selector) newVCCHintedMask() mir.Operand {
	o := s.newLaneMask()
	s.mirFunc.Values[o.Value].Hint = mir.Reg(isa.VCC)
	return o
}

// emitCollect puts operands in consecutive registers.
func (s *selector) emitCollect(vector bool, parts ...mir.Operand) mir.Operand {
	size := 0
	for _, p := range parts {
		size += s.getOperandSize(p)
	}
	result := s.newValue(vector, size)
	s.emitMIR(mir.OpCollect, result, parts)
	return result
}

// emitSplit splits a tuple and appends the parts to operandPool. Each part has its own live range.
func (s *selector) emitSplit(tuple mir.Operand, partSize int) {
	n := s.getOperandSize(tuple) / partSize
	if s.getOperandSize(tuple) == partSize {
		s.operandPool = append(s.operandPool, tuple)
		return
	}
	for range n {
		s.operandPool = append(s.operandPool, s.newValue(isVGPR(tuple), partSize))
	}
	s.operandPool = append(s.operandPool, tuple)
	s.mirFunc.Emit(mir.OpSplit, n, s.operandPool[len(s.operandPool)-n-1:]...)
	s.operandPool = s.operandPool[:len(s.operandPool)-1]
}

// getComponent returns what an Extract reads. It may be a subdword.
func (s *selector) getComponent(extract *ir.Instr) mir.Operand {
	return s.operandPool[int(s.valueStates[extract.Args[0]].poolIndex)+int(extract.Imm)]
}

// shiftSubdwordToLow shifts a subdword down to bit 0. The upper bits are undefined.
func (s *selector) shiftSubdwordToLow(o mir.Operand) mir.Operand {
	shift := getSubdwordShift(decodeSelectMods(o.Mods))
	switch {
	case shift == 0:
		return clearModifiers(o)
	case isVGPR(o):
		return s.emitVALU(isa.VLshrrevB32, newConstant(shift), clearModifiers(o))
	}
	return s.emitSALU(isa.SLshrB32, clearModifiers(o), newConstant(shift))
}

func getSubdwordShift(part isa.SDWASelect) int { return [...]int{0, 8, 16, 24, 0, 16, 0}[part] }

// findCrossFileCopy returns the cache entry for the copy of o in the other register file, or nil.
func (s *selector) findCrossFileCopy(o mir.Operand) *crossFileCopy {
	if o.Size != 0 || s.isInWWM || !o.IsValue() {
		return nil
	}
	if missing := len(s.mirFunc.Values) - len(s.crossFileCopies); missing > 0 {
		s.crossFileCopies = append(s.crossFileCopies, make([]crossFileCopy, missing)...)
	}
	return &s.crossFileCopies[o.Value]
}

// copyToVGPR returns the operand in VGPRs, with its modifiers.
func (s *selector) copyToVGPR(o mir.Operand) mir.Operand {
	if isVGPR(o) {
		return o
	}
	var result mir.Operand
	switch known := s.findCrossFileCopy(o); {
	case isConst(o):
		result = s.materializeConstant(o.Bits(), true)
	case known != nil && s.scopes.IsOpen(known.scope):
		result = mir.NewVirtualOperand(known.value)
	default:
		if result = s.emitCollect(true, clearModifiers(o)); known != nil {
			*known = crossFileCopy{result.Value, s.scopes.CurrentScope}
		}
	}
	result.Mods = o.Mods | modVGPR
	return result
}

// copyToSGPR returns a uniform operand as a constant or in SGPRs.
func (s *selector) copyToSGPR(o mir.Operand) mir.Operand {
	if !isVGPR(o) {
		return o
	}
	if known := s.findCrossFileCopy(o); known != nil && s.scopes.IsOpen(known.scope) {
		return mir.NewVirtualOperand(known.value)
	}
	result := s.emitReadFirstLane(o)
	if known := s.findCrossFileCopy(o); known != nil {
		*known = crossFileCopy{result.Value, s.scopes.CurrentScope}
	}
	return result
}

// emitReadFirstLane returns the value of o in the first active lane.
func (s *selector) emitReadFirstLane(o mir.Operand) mir.Operand {
	if !isVGPR(o) {
		return o
	}
	s.resumeWQM()
	if s.getOperandSize(o) == 2 {
		return s.emitCollect(false, s.emitVALU(isa.VReadfirstlaneB32, extractDword(o, 0)), s.emitVALU(isa.VReadfirstlaneB32, extractDword(o, 1)))
	}
	return s.emitVALU(isa.VReadfirstlaneB32, o)
}

// legalizeLiteral moves a literal to an SGPR, for a source that accepts only registers and inline constants.
func (s *selector) legalizeLiteral(o mir.Operand) mir.Operand {
	if isConst(o) && encodeConstant(o.Bits(), isa.B32) == isa.Literal {
		cached := s.materializeConstant(o.Bits(), false)
		cached.Mods = o.Mods
		return cached
	}
	return o
}

// materializeConstant returns a register that holds bits.
func (s *selector) materializeConstant(bits uint32, vector bool) mir.Operand {
	if cached := s.lookupConstant(zeroConstant, bits, vector); cached.IsValue() {
		return cached
	}
	result := s.newValue(vector, 1)
	s.emit(selectValue(vector, isa.VMovB32, isa.SMovB32), 1, result, newConstant(bits)).Flags |= mir.Remat
	return s.cacheConstant(zeroConstant, bits, result)
}

// addConstantOffset returns base plus a constant.
func (s *selector) addConstantOffset(base mir.Operand, by uint32) mir.Operand {
	if by == 0 || isConst(base) {
		return s.emitAdd(base, newConstant(by))
	}
	if cached := s.lookupConstant(base, by, isVGPR(base)); cached.IsValue() {
		return cached
	}
	return s.cacheConstant(base, by, s.emitAdd(base, newConstant(by)))
}

func (s *selector) lookupConstant(base mir.Operand, bits uint32, vector bool) mir.Operand {
	for _, cached := range s.constantCache[:min(s.cachedConstantCount, len(s.constantCache))] {
		if cached.bits == bits && cached.base == base && isVGPR(cached.operand) == vector && !s.isInWWM {
			return cached.operand
		}
	}
	return mir.NewUndefOperand()
}

func (s *selector) cacheConstant(base mir.Operand, bits uint32, result mir.Operand) mir.Operand {
	if !s.isInWWM {
		s.constantCache[s.cachedConstantCount%len(s.constantCache)] = cachedConstant{base, bits, result}
		s.cachedConstantCount++
	}
	return result
}

func (s *selector) getVGPROperand(v ir.Value) mir.Operand { return s.copyToVGPR(s.getOperand(v)) }
func (s *selector) getSGPROperand(v ir.Value) mir.Operand { return s.copyToSGPR(s.getOperand(v)) }
