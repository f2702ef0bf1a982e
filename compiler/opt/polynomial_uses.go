package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// The components of a vector operation are recognized by their distance: up to maxPairStride for any two of them, and up to
// maxBroadcastStride for three that are evenly spaced.
const maxPairStride, maxBroadcastStride = 2, 8

// floatUses describes how polynomial operations use an old value. They look through FNeg.
type floatUses struct {
	// absorbedCount counts the direct uses that need no instruction for the value.
	absorbedCount int32
	// userCount counts the operations, and addCount the additions among them. groupCount counts a vector operation once.
	userCount, addCount, groupCount int32
	// users holds the last operations, in reverse order, and firstUser the first.
	users     [4]ir.Value
	firstUser ir.Value
	// lastVariant is the last instruction whose result the value depends on, and that code motion cannot hoist.
	lastVariant ir.Value
	// firstTerm and termCount locate the polynomial of a deferred value.
	firstTerm int32
	termCount uint8
	// broadcastMask has a bit for each operand that the neighbouring instructions have too.
	broadcastMask uint8
	// stride is the distance between the first two users, if they may be components of one vector operation.
	stride uint8
	flags  floatUseFlags
}

type floatUseFlags uint8

const (
	isPolynomialOp floatUseFlags = 1 << iota
	// isUsedLocally means that all users are in the value's block.
	isUsedLocally
	// feedsRounding means that the value, or a polynomial of it, is rounded to an integer or tested for equality.
	feedsRounding
	// toleratesCancellation means that a user is unharmed by a tiny result in place of zero.
	toleratesCancellation
	// isSquared means that a user multiplies the value by itself.
	isSquared
)

func (u *floatUses) has(flags floatUseFlags) bool { return u.flags&flags != 0 }

func stripNegations(f *ir.Func, v ir.Value) (inner ir.Value, isNegated bool) {
	for f.At(v).Op == ir.FNeg {
		v, isNegated = f.At(v).Args[0], !isNegated
	}
	return v, isNegated
}

// canRewriteAsPolynomial reports whether the float controls allow any rearrangement of an instruction with its operands.
func (p *polynomialRewriter) canRewriteAsPolynomial(f *ir.Func, in *ir.Instr) bool {
	if in.Type != ir.B32 || in.Is(ir.FloatControls) {
		return false
	}
	if in.Op == ir.FSin || in.Op == ir.FCos {
		return p.hasSineOfTurns
	}
	for i := 0; i < 2 && in.Op == ir.FAdd; i++ {
		v, _ := stripNegations(f, in.Args[i])
		if addend := f.At(v); addend.Is(ir.FloatControls) && addend.Op.Has(ir.Float) ||
			addend.Op == ir.Const && math.Abs(decodeFloat32(addend.Imm)) >= maxFoldedAddend {
			return false
		}
	}
	return true
}

// isQuotient matches x/y and x*(1/y), where y is not constant. Shaders divide a vector by a norm to keep the squares of its
// components from overflowing or underflowing, so the divisor must not be factored out of them.
func isQuotient(f *ir.Func, in *ir.Instr) bool {
	isDivision := func(in *ir.Instr) bool {
		return in.Op == ir.FRcp || in.Op == ir.FDiv && f.At(in.Args[1]).Op != ir.Const
	}
	return isDivision(in) || in.Op == ir.FMul && (isDivision(f.At(in.Args[0])) || isDivision(f.At(in.Args[1])))
}

func decodeFloat32(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }

// analyzeUses walks the old function backwards, and fills in p.uses.
func (p *polynomialRewriter) analyzeUses() {
	r, f := p.rebuilder, p.rebuilder.OldFunc
	p.uses = reuse.ResizeZeroed(p.uses, len(f.Instrs))
	blockEnd, hasLoop := f.End(), false
	for v := f.End() - 1; v > 0; v-- {
		in := f.At(v)
		if in.Op.IsMarker() {
			blockEnd, hasLoop = v, hasLoop || in.Op == ir.Loop
		}
		if !in.Op.Has(ir.Float) || !r.IsLive(v) {
			continue
		}
		switch u := &p.uses[v]; in.Op {
		case ir.FAdd, ir.FMul, ir.FFma, ir.FDiv, ir.FSin, ir.FCos:
			if !p.canRewriteAsPolynomial(f, in) || u.has(isSquared) && isQuotient(f, in) {
				p.hasOtherSum = p.hasOtherSum || in.Op == ir.FAdd
				continue
			}
			if u.flags |= isPolynomialOp; u.users[0] < blockEnd {
				u.flags |= isUsedLocally
			}
			p.hasMatrixChain = p.hasMatrixChain || in.Op == ir.FAdd && startsMatrixChain(r, in)
			for i := range in.Op.Arity() {
				p.recordUse(f, v, i)
			}
		case ir.FNeg:
			if int(u.absorbedCount) == r.UseCount(v) {
				p.uses[in.Args[0]].absorbedCount++
			}
			p.uses[in.Args[0]].flags |= u.flags & (feedsRounding | toleratesCancellation)
		case ir.FFloor, ir.FCeil, ir.FTrunc, ir.FRound, ir.FFract, ir.FToS, ir.FToU, ir.FEq, ir.FNe:
			p.uses[in.Args[0]].flags |= feedsRounding
			p.uses[in.Args[1]].flags |= feedsRounding
		case ir.FSat, ir.FExp2:
			p.uses[in.Args[0]].flags |= toleratesCancellation
		}
	}
	if hasLoop {
		p.findLastVariants(f)
	}
}

// recordUse records operand index of the polynomial operation user.
func (p *polynomialRewriter) recordUse(f *ir.Func, user ir.Value, index int) {
	in := f.At(user)
	p.uses[in.Args[index]].absorbedCount++
	v, _ := stripNegations(f, in.Args[index])
	u := &p.uses[v]
	next, previousStride := u.firstUser, ir.Value(u.stride)
	stride := next - user
	if u.stride = 0; stride > 0 && stride <= maxBroadcastStride && f.At(next).Op == in.Op && in.Args[0] != in.Args[1] && f.At(next).Args[0] != f.At(next).Args[1] {
		u.stride = uint8(stride)
	}
	switch {
	case u.stride == 0 || stride > maxPairStride && stride != previousStride:
		u.groupCount++
	case stride > maxPairStride && p.markBroadcast(f, next+stride, v):
		u.groupCount--
		fallthrough
	default:
		p.markBroadcast(f, next, v)
		p.uses[user].broadcastMask |= 1 << index
	}
	if int(u.userCount) < len(u.users) {
		u.users[u.userCount] = user
	}
	u.userCount, u.firstUser = u.userCount+1, user
	switch {
	case in.Op == ir.FSin || in.Op == ir.FCos:
		u.flags |= toleratesCancellation
		return
	case in.Op == ir.FAdd || index == 2:
		u.addCount++
		u.flags |= toleratesCancellation
	case in.Args[0] == in.Args[1]:
		u.flags |= isSquared
	}
	u.flags |= p.uses[user].flags & feedsRounding
}

// markBroadcast marks the operand v of user as broadcast, and reports whether that is new.
func (p *polynomialRewriter) markBroadcast(f *ir.Func, user, v ir.Value) bool {
	u := &p.uses[user]
	before := u.broadcastMask
	for i, arg := range f.At(user).Args {
		if arg, _ = stripNegations(f, arg); arg == v {
			u.broadcastMask |= 1 << i
		}
	}
	return u.broadcastMask != before
}

func (p *polynomialRewriter) findLastVariants(f *ir.Func) {
	var lastMarker *ir.Instr
	for v := range f.End() {
		switch in := f.At(v); {
		case in.Op <= ir.Undef:
		case in.Op.IsMarker():
			lastMarker = in
		case in.Op == ir.Phi && lastMarker.Op == ir.EndIf: // flattening may turn it into a Select
			condition, args := f.At(lastMarker.Link()).Args[0], f.Args(v)
			p.uses[v].lastVariant = max(p.uses[condition].lastVariant, p.uses[args[0]].lastVariant, p.uses[args[1]].lastVariant)
		case in.Op.Has(ir.Arithmetic) || !in.Op.IsVariadic() && isSpeculatable(f, in):
			p.uses[v].lastVariant = max(p.uses[in.Args[0]].lastVariant, p.uses[in.Args[1]].lastVariant, p.uses[in.Args[2]].lastVariant)
		default:
			p.uses[v].lastVariant = v
		}
	}
}

// areAllUsersSines reports whether only FSin and FCos use the value.
func (u *floatUses) areAllUsersSines(f *ir.Func) bool {
	for _, user := range u.users {
		if op := f.At(user).Op; user != ir.None && op != ir.FSin && op != ir.FCos {
			return false
		}
	}
	return true
}

// canUsersAbsorbScale reports whether the users of v, a component of a scaled vector, can apply the scale for less than the
// vector's multiplications. A dot product or a product with a scalar needs one multiplication, and a sum fuses with it.
func (p *polynomialRewriter) canUsersAbsorbScale(f *ir.Func, v ir.Value) bool {
	const maxGroupCount, maxDotProductStride = 3, 3
	u := &p.uses[v]
	if int(u.userCount) > len(u.users) || u.groupCount > maxGroupCount {
		return false
	}
	for _, user := range u.users[:u.userCount] {
		in, product := f.At(user), &p.uses[user]
		if in.Op == ir.FAdd {
			continue
		}
		otherIndex := 0
		if first, _ := stripNegations(f, in.Args[0]); first == v {
			otherIndex = 1
		}
		isScaled := product.broadcastMask == 1<<otherIndex
		isDotProductTerm := product.userCount == 1 && product.addCount == 1 && product.firstUser-user <= maxDotProductStride
		if isScaled && in.Op == ir.FDiv && otherIndex == 1 || in.Op == ir.FMul && (isScaled || isDotProductTerm && p.isSumOfProducts(f, product.firstUser)) {
			continue
		}
		return false
	}
	return true
}

// isSumOfProducts reports whether each operand of sum is a product or a sum that has no other use.
func (p *polynomialRewriter) isSumOfProducts(f *ir.Func, sum ir.Value) bool {
	for _, arg := range f.At(sum).Args[:2] {
		if v, _ := stripNegations(f, arg); !p.uses[v].has(isPolynomialOp) || p.uses[v].userCount != 1 || sum-v > maxBroadcastStride/2 {
			return false
		}
	}
	return true
}
