package rdna2

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// reductionBuilder emits a reduction or scan in whole wave mode (WWM).
type reductionBuilder struct {
	*selector
	combineOp ir.Combine
	valueType ir.Type
	op        isa.Op // the opcode that combines two values of one dword
	identity  dwordPair
}

const lanesPerRow = 16

func (s *selector) selectReduction(in *ir.Instr) mir.Operand {
	identity := in.Combine().Identity(in.Type)
	r := reductionBuilder{selector: s, combineOp: in.Combine(), valueType: in.Type, identity: dwordPair{newConstant(identity), newConstant(identity >> 32)}}
	if op := r.combineOp.Op(); op.Has(ir.Float) {
		r.op = floatOps[op].getOpcode(r.valueType)
	} else if r.op = integerOps[op].vector; r.valueType < ir.B32 {
		return s.reportUnsupported("%d-bit %s", r.valueType.Bits(), in.Op)
	}
	source := r.mapDwords(func(i int) mir.Operand { return s.getDword(in.Args[0], i) })
	var saved mir.Operand
	x := r.mapDwords(func(i int) (wwmValue mir.Operand) {
		wwmValue, saved = s.emitSetInactive(source[i], r.identity[i], saved)
		return wwmValue
	})
	// An exclusive sum is the inclusive sum minus the lane's input, which is cheaper than a lane shift.
	subtracts := in.Op == ir.ExclusiveScan && r.combineOp == ir.CombineAdd && r.valueType == ir.B32
	switch {
	case in.Op == ir.Reduce:
		x = r.emitReduce(x, in.Cluster())
	case in.Op == ir.InclusiveScan || subtracts:
		x = r.emitInclusiveScan(x)
	default:
		x = r.emitInclusiveScan(r.shiftLanesUp(x))
	}
	if s.exitWWM(saved); subtracts {
		return s.emitVALU(isa.VSubNcU32, x[0], source[0])
	}
	return s.buildValuePerDword(r.valueType, func(i int) mir.Operand { return s.copyFromWWM(x[i]) })
}

func (r *reductionBuilder) mapDwords(compute func(i int) mir.Operand) (n dwordPair) {
	for i := range countDwords(r.valueType) {
		n[i] = compute(i)
	}
	return n
}

func (r *reductionBuilder) collectDwords(n dwordPair) mir.Operand {
	return r.emitCollect(isVGPR(n[0]), n[0], n[1])
}

// emitCombine applies the reduction operator to a and b. b is in VGPRs.
func (r *reductionBuilder) emitCombine(a, b dwordPair) dwordPair {
	if r.valueType != ir.B64 || r.combineOp >= ir.CombineAnd && r.combineOp <= ir.CombineXor {
		return r.mapDwords(func(i int) mir.Operand { return r.emitVALU(r.op, a[i], b[i]) })
	}
	switch r.combineOp {
	case ir.CombineAdd:
		return r.emitAdd64(a, b, false)
	case ir.CombineMul:
		high := r.emitVALU(isa.VAdd3U32, r.emitVALU(isa.VMulHiU32, a[0], b[0]), r.emitVALU(isa.VMulLoU32, a[0], b[1]), r.emitVALU(isa.VMulLoU32, a[1], b[0]))
		return dwordPair{r.emitVALU(isa.VMulLoU32, a[0], b[0]), high}
	case ir.CombineUMin, ir.CombineUMax, ir.CombineSMin, ir.CombineSMax:
		compare := [...]isa.Op{isa.VCmpLtU64, isa.VCmpGtU64, isa.VCmpLtI64, isa.VCmpGtI64}[r.combineOp-ir.CombineUMin]
		takesB := r.emitVALU(compare, r.collectDwords(b), r.collectDwords(a))
		return r.mapDwords(func(i int) mir.Operand { return r.emitVALU(isa.VCndmaskB32, a[i], b[i], takesB) })
	}
	result := r.emitVALU(r.op, r.collectDwords(a), r.collectDwords(b))
	return dwordPair{extractDword(result, 0), extractDword(result, 1)}
}

// emitDPPStep combines each lane of x with the lane of from that d selects, if there is one.
func (r *reductionBuilder) emitDPPStep(x, from dwordPair, d dppControl) dwordPair {
	if r.valueType != ir.B64 && r.canFoldDPP(r.op) {
		return dwordPair{r.emitDPPAccumulate(r.op, from[0], d, x[0])}
	}
	return r.emitCombine(r.emitDPPMoves(from, d, r.getExactIdentity()), x)
}

// getExactIdentity returns an operand that preserves every value. The IR's float identities do not:
// 0 + -0 is 0, and min(infinity, NaN) is infinity.
func (r *reductionBuilder) getExactIdentity() dwordPair {
	var bits uint64
	switch r.combineOp {
	case ir.CombineFAdd:
		bits = r.valueType.Format().SignBit()
	case ir.CombineFMin, ir.CombineFMax:
		bits = r.valueType.Format().FromFloat64(math.NaN())
	default:
		return r.identity
	}
	return dwordPair{newConstant(bits), newConstant(bits >> 32)}
}

// emitDPPMoves reads other lanes by a DPP pattern. Those without a source get fill.
func (r *reductionBuilder) emitDPPMoves(x dwordPair, d dppControl, fill dwordPair) dwordPair {
	return r.mapDwords(func(i int) mir.Operand {
		return r.emitDPPMove(x[i], d, selectValue(d.writesAllLanes(), mir.NewUndefOperand(), fill[i]))
	})
}

// readAdjacentRow broadcasts the first or last lane of the adjacent row.
func (r *reductionBuilder) readAdjacentRow(x dwordPair, lane mir.Operand) dwordPair {
	return r.mapDwords(func(i int) mir.Operand { return r.emitVALU(isa.VPermlanex16B32, x[i], lane, lane) })
}

func (r *reductionBuilder) readLaneDwords(x dwordPair, lane int) dwordPair {
	return r.mapDwords(func(i int) mir.Operand { return r.emitReadLane(x[i], lane) })
}

func (r *reductionBuilder) emitReduce(x dwordPair, cluster int) dwordPair {
	for i, control := range [...]uint16{0xb1, 0x4e, isa.RowHalfMirror, isa.RowMirror} {
		if cluster > 1<<i {
			x = r.emitDPPStep(x, x, dppControl{control: control})
		}
	}
	if cluster > lanesPerRow {
		x = r.emitCombine(r.readAdjacentRow(x, zeroConstant), x)
	}
	if cluster > 2*lanesPerRow {
		x = r.emitCombine(r.readLaneDwords(x, 0), x)
	}
	if cluster >= r.irFunc.Width {
		return r.readLaneDwords(x, r.irFunc.Width-1)
	}
	return x
}

func (r *reductionBuilder) emitInclusiveScan(x dwordPair) dwordPair {
	for distance := uint16(1); distance < lanesPerRow; distance *= 2 {
		x = r.emitDPPStep(x, x, dppControl{control: isa.RowShiftRight + distance})
	}
	x = r.emitDPPStep(x, r.readAdjacentRow(x, allOnes), dppControl{control: identityQuadPerm, disabledRowMask: 0x5})
	if r.irFunc.Width == 64 {
		last := r.readLaneDwords(x, 31)
		x = r.emitDPPStep(x, r.mapDwords(func(i int) mir.Operand { return r.emitVALU(isa.VMovB32, last[i]) }), dppControl{control: identityQuadPerm, disabledRowMask: 0x3})
	}
	return x
}

// shiftLanesUp moves each lane's value to the next lane, and writes the identity to lane 0.
func (r *reductionBuilder) shiftLanesUp(x dwordPair) dwordPair {
	shifted := r.emitDPPMoves(x, dppControl{control: isa.RowShiftRight + 1}, r.identity)
	for lane := lanesPerRow; lane < r.irFunc.Width; lane += lanesPerRow {
		below := r.readLaneDwords(x, lane-1)
		shifted = r.mapDwords(func(i int) mir.Operand {
			return r.emitVALU(isa.VWritelaneB32, below[i], newConstant(lane), shifted[i].WithFlags(mir.Tied))
		})
	}
	return shifted
}
