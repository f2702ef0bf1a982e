package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectSubgroupOp(v ir.Value, in *ir.Instr) mir.Operand {
	a := in.Args[0]
	switch in.Op {
	case ir.Ballot:
		if c := s.selectCondition(a, false); !isConst(c.mask) || c.isNegated || c.mask == allOnes {
			return s.emitAndExec(c)
		}
		return s.emitSALU(s.laneMaskOps.mov, zeroConstant)
	case ir.CountBelow:
		return s.emitMbcnt(s.getDword(a, 0), s.getDword(a, s.irFunc.Width/64))
	case ir.ReadFirst:
		return s.emitReadFirstLane(s.getOperand(a))
	case ir.Derivative:
		return s.selectDerivative(in)
	case ir.Reduce, ir.InclusiveScan, ir.ExclusiveScan:
		return s.selectReduction(in)
	case ir.ReadLane, ir.Shuffle, ir.QuadSwizzle:
		// A 64-bit move splits here, before allocation, so that its halves cannot overwrite each other's input.
		return s.buildValuePerDword(in.Type, func(i int) mir.Operand { return s.selectCrossLaneRead(v, in, s.getDword(a, i)) })
	}
	return s.reportUnsupported("%s", in.Op)
}

func (s *selector) emitMbcnt(low, high mir.Operand) mir.Operand {
	count := s.emitVALU(isa.VMbcntLoU32B32, low, zeroConstant)
	if s.irFunc.Width == 64 {
		count = s.emitVALU(isa.VMbcntHiU32B32, high, count)
	}
	return count
}

func (s *selector) emitReadLane(o mir.Operand, lane int) mir.Operand {
	return s.emitVALU(isa.VReadlaneB32, o, newConstant(lane))
}

// isInSameHalfWave searches up to depth operands back to prove that lane index v has the same bit 5 as the lane ID.
func (s *selector) isInSameHalfWave(v ir.Value, depth int) bool {
	in := s.irFunc.At(v)
	if in.Op == ir.System || depth == 0 {
		return in.Op == ir.System && in.Builtin() == ir.LaneID
	}
	for i := range 2 {
		other, isConstant := s.irFunc.Constant(in.Args[1-i])
		preservesBit5 := in.Op == ir.And && isConstant && other&lanesPerHalfWave != 0 || (in.Op == ir.Or || in.Op == ir.Xor) && s.bounds.ComputeBound(in.Args[1-i]).MaybeSetBits&lanesPerHalfWave == 0
		if preservesBit5 && s.isInSameHalfWave(in.Args[i], depth-1) {
			return true
		}
	}
	return false
}

func (s *selector) selectCrossLaneRead(v ir.Value, in *ir.Instr, o mir.Operand) mir.Operand {
	switch {
	case !isVGPR(o):
		return o
	case in.Op == ir.QuadSwizzle:
		return s.emitDPPMove(o, dppControl{control: uint16(in.Imm)}, mir.NewUndefOperand())
	case in.Op == ir.ReadLane || !s.irFunc.At(in.Args[1]).Is(ir.Divergent):
		lane := s.getSGPROperand(in.Args[1])
		if isConst(lane) {
			lane = newConstant(lane.Bits() % uint32(s.irFunc.Width))
		}
		return s.emitVALU(isa.VReadlaneB32, o, lane)
	}
	var p lanePermutation
	if s.findLanePermutation(v, &p) {
		if result, ok := s.tryPermuteLanes(&p, o); ok {
			return result
		}
	}
	key, cached := uint32(in.Args[1])<<1|selectValue[uint32](s.isInWQM, 1, 0), &s.shuffleIndices[int(in.Args[1])%len(s.shuffleIndices)]
	if !s.scopes.IsCacheHit(&cached.address, key) {
		cached.address = s.scopes.NewCachedOperand(key, s.emitVALU(isa.VLshlrevB32, newConstant(2), s.getOperand(in.Args[1])))
	}
	address := cached.address.Operand
	sameHalf := s.emitBpermute(address, o)
	if !s.canCrossHalfWaves(v) {
		return sameHalf
	}
	// Each lane, even an inactive one, must supply the value of the corresponding lane in the other half.
	var saved mir.Operand
	data, wwmAddress := o, address
	if !s.isExecAllOnes() {
		data, wwmAddress = s.emitUnspillableCopy(o), s.emitUnspillableCopy(address)
		saved, s.isInWWM = s.emitSALU(s.laneMaskOps.orSaveexec, allOnes), true
	}
	otherHalf := s.emitBpermute(wwmAddress, s.swapHalfWaves(data))
	s.exitWWM(saved)
	if !s.scopes.IsCacheHit(&cached.crossingMask, key) {
		// The sign of the address's low byte says which half a lane reads.
		address.Mods |= encodeSelectMods(isa.Byte0) | modSignExtend
		crosses := s.emitVALU(isa.VCmpGtI32, zeroConstant, address)
		s.emit(isa.SNotB32, 0, extractDword(crosses, 1).WithFlags(mir.ReadWrite))
		cached.crossingMask = s.scopes.NewCachedOperand(key, crosses)
	}
	return s.emitVALU(isa.VCndmaskB32, sameHalf, otherHalf, cached.crossingMask.Operand)
}

// shuffleIndex caches what shuffles by one lane index share: the address for ds_bpermute, and the lanes that read the other
// half of a wave64.
type shuffleIndex struct{ address, crossingMask mir.CachedOperand }

// emitUnspillableCopy returns a copy that is safe to read in WWM, because it is never reloaded.
func (s *selector) emitUnspillableCopy(o mir.Operand) mir.Operand {
	o = s.emitCollect(true, o)
	s.mirFunc.Values[o.Value].Flags |= mir.NoSpill
	return o
}

func (s *selector) emitBpermute(address, data mir.Operand) mir.Operand {
	result := s.newVGPR(1)
	s.emit(isa.DSBpermuteB32, 1, result, address, data)
	return result
}

// firstSharedVGPR is the placeholder number of the first shared VGPR until register allocation gives its index.
const firstSharedVGPR = 1024

// swapHalfWaves exchanges the halves of a wave64 through two shared VGPRs.
func (s *selector) swapHalfWaves(o mir.Operand) mir.Operand {
	halves := [2]dppControl{{control: identityQuadPerm, disabledRowMask: 0xc}, {control: identityQuadPerm, disabledRowMask: 0x3}}
	for i, half := range halves {
		in := s.emit(isa.VMovB32, 1, mir.NewFixedOperand(firstSharedVGPR+mir.Reg(i)), o)
		half.apply(in, false)
		in.WrittenStates |= stateSharedVGPRs
	}
	o = mir.NewUndefOperand()
	for i, half := range halves {
		o = s.emitDPPMove(mir.NewFixedOperand(firstSharedVGPR+mir.Reg(1-i)), half, o)
		s.getLastInstr().ReadStates |= stateSharedVGPRs
	}
	return o
}

func (s *selector) selectDerivative(in *ir.Instr) mir.Operand {
	// Quad permutations: the lanes to subtract, and the lanes to subtract them from.
	patterns := [...][2]uint16{
		0:                                  {0x00, 0x55},
		ir.DerivativeY:                     {0x00, 0xaa},
		ir.DerivativeFine:                  {0xa0, 0xf5},
		ir.DerivativeFine | ir.DerivativeY: {0x44, 0xee},
	}[in.Imm&3]
	if in.Type == ir.B64 {
		return s.reportUnsupported("64-bit derivatives")
	}
	o := s.getVGPROperand(in.Args[0])
	// Both coarse derivatives subtract the quad's first lane.
	cached := &s.quadOrigins[int(in.Args[0])%len(s.quadOrigins)]
	first := cached.Operand
	if in.Imm&ir.DerivativeFine != 0 || cached.execID != s.execID || !s.scopes.IsCacheHit(&cached.CachedOperand, uint32(in.Args[0])) {
		if first = s.emitDPPMove(o, dppControl{control: patterns[0]}, mir.NewUndefOperand()); in.Imm&ir.DerivativeFine == 0 {
			*cached = quadOrigin{s.scopes.NewCachedOperand(uint32(in.Args[0]), first), s.execID}
		}
	}
	return s.emitDPPOp(selectValue(in.Type == ir.B16, isa.VSubF16, isa.VSubF32), o, dppControl{control: patterns[1]}, first)
}

// trySelectQuadVote selects the front end's expansion of a vote among the lanes of a quad, which compares
// bitcount(ballot >> (lane & -4) & 15) with 0, as one s_wqm.
func (s *selector) trySelectQuadVote(v ir.Value, in *ir.Instr) bool {
	f := s.irFunc
	count := f.At(in.Args[0])
	if count.Op != ir.BitCount || !s.isCompareWithZero(in) {
		return false
	}
	quadBits := f.At(count.Args[0])
	if quadBits.Op != ir.And || !s.isConstantEqualTo(quadBits.Args[1], 15) {
		return false
	}
	shift := f.At(quadBits.Args[0])
	if shift.Op == ir.UConvert && shift.From() == ir.B64 {
		shift = f.At(shift.Args[0])
	}
	if shift.Op != ir.UShr || f.At(shift.Args[0]).Op != ir.Ballot {
		return false
	}
	start := f.At(shift.Args[1])
	if start.Op != ir.And || !s.isConstantEqualTo(start.Args[1], 1<<32-4) || f.At(start.Args[0]).Op != ir.System || f.At(start.Args[0]).Builtin() != ir.LaneID {
		return false
	}
	s.valueStates[v].flags |= flagVALU
	s.defineValue(v, s.materializeLaneMask(laneMaskCondition{mask: s.emitSALU(s.laneMaskOps.wqm, s.getSGPROperand(shift.Args[0])), isNegated: in.Op == ir.Eq}))
	return true
}
