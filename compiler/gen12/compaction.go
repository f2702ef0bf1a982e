package gen12

import isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"

// canonicalizeForCompaction rewrites instructions as equivalents that the compaction tables hold. They favor floats,
// signed additions and unsigned logic, and have few comparisons that discard their result:
//
//	mov r2:ud r4:ud                     mov r2:f r4:f
//	cmp (le)f0.0 null:ud r2:ud 7:ud     cmp (lt)f0.0 r126:ud r2:ud 8:ud
func canonicalizeForCompaction(code []machineInstr) {
	for i := range code {
		switch in := &code[i].Inst; in.Op {
		case isa.Mov:
			canonicalizeMove(in)
		case isa.Cmp:
			canonicalizeComparison(in)
		case isa.Mad:
			canonicalizeMultiplyAdd(in)
		case isa.Add, isa.And, isa.Or, isa.Xor, isa.Shl:
			if selectSignedness(in); in.Dst.IsNull() {
				replaceNullDestination(in)
			}
		case isa.Sel:
			if in.Cond == isa.CondNone && !in.Saturate {
				canonicalizeSelect(in)
			}
		case isa.Mul:
			if k := &in.Src[1]; in.Dst.File == isa.GRF && isDword(in.Src[0].Type) && k.File == isa.Imm && k.Imm < compactImmediateLimit {
				setOperandTypes(in, isa.D)
				k.Type = isa.W
			}
		}
	}
}

// compactImmediateLimit bounds the signed integers that a compact instruction holds. For a float it holds the top bits.
const (
	compactImmediateLimit = 1 << 11
	compactFloatLowBits   = 1<<20 - 1
)

func isDword(t isa.Type) bool { return t == isa.D || t == isa.UD }

func setOperandTypes(in *isa.Inst, t isa.Type) {
	in.Dst.Type = t
	for i := range in.SourceCount() {
		in.Src[i].Type = t
	}
}

func canonicalizeMove(in *isa.Inst) {
	from := &in.Src[0]
	if isDword(in.Dst.Type) && isDword(from.Type) && from.Mod == 0 && in.Dst.File == isa.GRF &&
		(from.File == isa.GRF || from.File == isa.Imm && from.Imm&compactFloatLowBits == 0) {
		setOperandTypes(in, isa.F)
	}
}

// selectSignedness picks the type of an operation whose bits do not depend on it.
func selectSignedness(in *isa.Inst) {
	a, b := &in.Src[0], &in.Src[1]
	if !isDword(in.Dst.Type) || !isDword(a.Type) || !isDword(b.Type) {
		return
	}
	if a.Mod|b.Mod != 0 && !in.Op.IsLogic() || b.File == isa.Imm && int32(b.Imm) < 0 {
		setOperandTypes(in, isa.D)
	} else {
		setOperandTypes(in, isa.UD)
	}
}

func canonicalizeSelect(in *isa.Inst) {
	if k := &in.Src[1]; isDword(in.Dst.Type) && k.File == isa.Imm && k.Imm&compactFloatLowBits == 0 && k.Imm != 0 {
		setOperandTypes(in, isa.F)
	} else {
		selectSignedness(in)
	}
}

func canonicalizeComparison(in *isa.Inst) {
	a, b := &in.Src[0], &in.Src[1]
	if in.Pred != isa.PredNone || a.Type != b.Type {
		return
	}
	short := b.File == isa.Imm && b.Imm+compactImmediateLimit < 2*compactImmediateLimit-1 && (a.Type == isa.D || b.Imm < compactImmediateLimit)
	if in.Cond == isa.CondGT || in.Cond == isa.CondLE {
		if b.File == isa.GRF {
			*a, *b, in.Cond = *b, *a, swappedConditions[in.Cond]
		} else if a.Type == isa.F && b.File == isa.Imm && a.Mod&isa.Abs == 0 {
			a.Mod, b.Imm, in.Cond = a.Mod^isa.Negate, b.Imm^1<<31, swappedConditions[in.Cond]
		} else if short && isDword(a.Type) {
			b.Imm, in.Cond = b.Imm+1, invertedConditions[swappedConditions[in.Cond]]
		}
	}
	if !isDword(a.Type) || !in.Dst.IsNull() {
		return
	}
	if short && a.Type == isa.D {
		*b = isa.NewImmediate(isa.W, b.Imm)
		return
	}
	replaceNullDestination(in)
}

// replaceNullDestination replaces a null destination if that makes the instruction compact.
func replaceNullDestination(in *isa.Inst) {
	in.Dst.File, in.Dst.Num = isa.GRF, tempRegister
	if !in.HasCompactForm() {
		in.Dst.File, in.Dst.Num = isa.ARF, isa.RegNull
	}
}

// canonicalizeMultiplyAdd tries the factors in both orders, with a negation on either.
func canonicalizeMultiplyAdd(in *isa.Inst) {
	a, b := &in.Src[1], &in.Src[2]
	if in.Dst.Type != isa.F || b.File == isa.Imm || in.Src[0].File == isa.Imm {
		return
	}
	for attempt := 0; attempt < 4 && !in.HasCompactForm(); attempt++ {
		if attempt%2 == 0 {
			*a, *b = *b, *a
		} else {
			a.Mod, b.Mod = a.Mod^isa.Negate, b.Mod^isa.Negate
		}
	}
}
