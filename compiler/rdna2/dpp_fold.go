package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// DPP reads an instruction's first operand from another lane. The dpp-fold pass folds a DPP move
// into its user, if that has a VOP2 encoding:
//
//	v_mov_b32 v1, identity
//	v_mov_b32_dpp v1, v0 row_shr:1      =>     v_add_nc_u32_dpp v0, v0, v0 row_shr:1
//	v_add_nc_u32 v0, v1, v0
//
// Lanes without a source lane combined the identity before; now they are not written, which is equivalent.

// dppControl holds a DPP16 lane pattern, and a mask of the 16-lane rows that are not written.
type dppControl struct {
	control         uint16
	disabledRowMask uint8
}

// identityQuadPerm is quad_perm:[0,1,2,3].
const identityQuadPerm = 0xe4

// writesAllLanes reports whether every lane has a source and is written.
func (d dppControl) writesAllLanes() bool {
	return d.disabledRowMask == 0 && d.control&^15 != isa.RowShiftRight
}

// apply makes an instruction use DPP. With zeroFill, lanes without a source read zero.
func (d dppControl) apply(in *mir.Instr, zeroFill bool) {
	in.Imm = [2]uint32{uint32(d.control), encodingFields{byte0: uint8(isa.DPP16), byte1: 15 &^ d.disabledRowMask}.pack()}
	in.Mods |= uint32(selectValue(zeroFill, isa.BoundCtrl, 0))
}

// emitDPPMove reads another lane. Lanes without a source keep old, or get zero if that is undefined.
func (s *selector) emitDPPMove(o mir.Operand, d dppControl, old mir.Operand) mir.Operand {
	result := s.newVGPR(1)
	if old.Kind == mir.KindUndef || old == zeroConstant && d.disabledRowMask == 0 {
		d.apply(s.emit(isa.VMovB32, 1, result, o), true)
	} else {
		d.apply(s.emit(isa.VMovB32, 1, result, o, old.WithFlags(mir.Tied)), false)
	}
	return result
}

func (s *selector) canFoldDPP(op isa.Op) bool {
	info := op.Properties()
	return s.opts.DPPFold && info.Format == isa.VOP2 && info.HasTrait(isa.HasDPP) && info.Src[2] == 0
}

// emitDPPOp emits op(a from another lane, b), for a pattern that gives every lane a source.
func (s *selector) emitDPPOp(op isa.Op, a mir.Operand, d dppControl, b mir.Operand) mir.Operand {
	if !s.canFoldDPP(op) || !isVGPR(b) {
		return s.emitVALU(op, s.emitDPPMove(a, d, mir.NewUndefOperand()), b)
	}
	result := s.emitVALU(op, a, b)
	d.apply(s.getLastInstr(), true)
	return result
}

// emitDPPAccumulate emits op(a from another lane, b), which leaves b in lanes without a source. op must fold.
func (s *selector) emitDPPAccumulate(op isa.Op, a mir.Operand, d dppControl, b mir.Operand) mir.Operand {
	if d.writesAllLanes() {
		return s.emitDPPOp(op, a, d, b)
	}
	result := s.emitVALU(op, a, b.WithFlags(mir.Tied))
	d.apply(s.getLastInstr(), false)
	return result
}

// canFoldSwizzle reports whether the QuadSwizzle or Shuffle v can be folded into its user. EXEC must not change between them.
func (s *selector) canFoldSwizzle(v, user ir.Value) bool {
	for w := v + 1; w < user; w++ {
		if s.irFunc.At(w).Op.Has(ir.Effect) {
			return false
		}
	}
	return s.opts.DPPFold && s.irFunc.At(v).Type == ir.B32 && s.irFunc.At(user).Op.Has(ir.Commutative) &&
		s.irFunc.At(user).Type == ir.B32 && !s.isInWQM
}

// findSwizzleControl returns the DPP pattern that is equivalent to v, if v is deferred.
func (s *selector) findSwizzleControl(v ir.Value) (control uint16, ok bool) {
	switch in := s.getDeferredInstr(v); {
	case in == nil:
	case in.Op == ir.QuadSwizzle:
		return uint16(in.Imm), true
	case in.Op == ir.Shuffle:
		var p lanePermutation
		if s.findLanePermutation(v, &p) {
			return p.findDPPControl()
		}
	}
	return 0, false
}

// selectVALUWithDPP emits an operation on its IR operands, folding a QuadSwizzle or Shuffle among them.
func (s *selector) selectVALUWithDPP(op isa.Op, in *ir.Instr) mir.Operand {
	if in.Op.Has(ir.Commutative) && s.canFoldDPP(op) {
		for i := range 2 {
			if control, ok := s.findSwizzleControl(in.Args[i]); ok {
				return s.emitDPPOp(op, s.getVGPROperand(s.irFunc.At(in.Args[i]).Args[0]), dppControl{control: control}, s.getOperand(in.Args[1-i]))
			}
		}
	}
	return s.selectVALU(op, in.Args[:in.Op.Arity()]...)
}
