package opt

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

var exactRuleSet = new(ruleSet).extendWithRules(exactRules, 0)

// Simplify is an ir.Simplifier that applies the bit-exact rewrite rules.
func Simplify(b *ir.Builder, in *ir.Instr) ir.Value { return exactRuleSet.simplify(b, in) }

func (s *ruleSet) simplify(b *ir.Builder, in *ir.Instr) ir.Value {
	if s[in.Op] != nil {
		return s.apply(b, in)
	}
	return simplifyNonArithmetic(b, in)
}

// simplifyNonArithmetic simplifies memory accesses, subgroup operations and built-in values.
func simplifyNonArithmetic(b *ir.Builder, in *ir.Instr) ir.Value {
	switch {
	case isMemoryAccess(in.Op) && in.Access().Space != ir.Scratch:
		return foldAddress(b, in)
	case in.Op >= ir.ReadFirst && in.Op <= ir.QuadSwizzle && b.At(in.Args[0]).Op == ir.Const:
		return in.Args[0]
	case in.Op == ir.Shuffle && b.At(in.Args[1]).Op == ir.Const:
		return b.EmitBinary(ir.ReadLane, in.Args[0], in.Args[1])
	case in.Op == ir.ExclusiveScan && in.Combine() == ir.CombineAdd && in.Type == ir.B32:
		inclusive := *in
		inclusive.Op = ir.InclusiveScan
		return b.EmitBinary(ir.Sub, b.Emit(inclusive), in.Args[0])
	case in.Op == ir.System:
		return simplifySystemValue(b, in)
	}
	return ir.None
}

func simplifySystemValue(b *ir.Builder, in *ir.Instr) ir.Value {
	size, invocations := &b.Interface.WorkgroupSize, b.Interface.Invocations()
	switch builtin := in.Builtin(); {
	case builtin == ir.LocalID && size[in.Component()] == 1, builtin == ir.SubgroupID && invocations <= uint32(b.Width):
		return b.EmitU32(0)
	case builtin == ir.LocalIndex && size[0] == invocations:
		return b.EmitSystemValue(ir.LocalID, 0)
	}
	return ir.None
}

// exactRules are tried in order. True is written -1.
var exactRules = []rewriteRule{
	// Sums and products.
	{"add(a, 0)", "a", nil},
	{"add(add(a, K), L)", "add(a, add(K, L))", nil},
	{"add(shl(add(a, K), L), M)", "add(shl(a, L), add(shl(K, L), M))", nil},
	{"add(sub(K, a), L)", "sub(add(K, L), a)", nil},
	{"add(a, neg(b))", "sub(a, b)", nil},
	{"add(sub(a, b), b)", "a", nil},
	{"add(add(sub(a, b), c), b)", "add(a, c)", nil},
	{"add(select(c, K, L), M)", "select(c, add(K, M), add(L, M))", nil},
	{"add(mul(a, K), mul(a, L))", "mul(a, add(K, L))", nil},
	{"sub(a, a)", "0", nil},
	{"sub(a, K)", "add(a, neg(K))", nil},
	{"sub(0, a)", "neg(a)", nil},
	{"sub(K, add(a, L))", "sub(sub(K, L), a)", nil},
	{"sub(a, neg(b))", "add(a, b)", nil},
	{"sub(add(a, b), a)", "b", nil},
	{"sub(a, add(a, b))", "neg(b)", nil},
	{"sub(a, sub(a, b))", "b", nil},
	{"sub(a, and(a, K))", "and(a, not(K))", nil},
	{"neg(neg(a))", "a", nil},
	{"neg(sub(a, b))", "sub(b, a)", nil},
	{"abs(a)", "a", requireNonNegative(varA)},
	{"abs(neg(a))", "abs(a)", nil},
	{"mul(a, 0)", "0", nil},
	{"mul(a, -1)", "neg(a)", nil},
	{"mul(mul(a, K), L)", "mul(a, mul(K, L))", nil},
	{"mul(shl(a, K), L)", "mul(a, shl(L, K))", nil},
	{"mul(a, K)", "shl(a, findlsb(K))", isPowerOfTwo},
	{"mul(a, select(c, 1, 0))", "select(c, a, 0)", nil},
	{"umulhigh(a.b32, b)", "0", func(m ruleMatch) bool { return m.computeUpperBound(varA)*m.computeUpperBound(varB) <= math.MaxUint32 }},
	{"udiv(a, K)", "ushr(a, findlsb(K))", isPowerOfTwo},
	{"udiv(a, 0)", "-1", nil},
	{"urem(a, 0)", "a", nil},
	{"udiv(a, K)", "0", isBelowConstant},
	{"urem(a, K)", "and(a, add(K, -1))", isPowerOfTwo},
	{"urem(a, K)", "a", isBelowConstant},
	{"udiv(a, shl(1, b))", "ushr(a, b)", nil},
	{"urem(a, shl(K, b))", "and(a, add(shl(K, b), -1))", isPowerOfTwo},
	{"sdiv(a, 1)", "a", nil},
	{"sdiv(a, b)", "udiv(a, b)", requireNonNegative(varA, varB)},
	{"srem(a, b)", "urem(a, b)", requireNonNegative(varA, varB)},
	{"umin(a, a)", "a", nil},
	{"umin(a, 0)", "0", nil},
	{"umin(a, K)", "a", isAtMostConstant},
	{"umin(umin(a, K), L)", "umin(a, umin(K, L))", nil},
	{"umax(a, a)", "a", nil},
	{"umax(a, 0)", "a", nil},
	{"smin(a, a)", "a", nil},
	{"smin(a, K)", "a", conjoinConditions(isAtMostConstant, requireNonNegative(varK))},
	{"smin(smin(a, K), L)", "smin(a, smin(K, L))", nil},
	{"smax(a, a)", "a", nil},
	{"smax(a, 0)", "a", requireNonNegative(varA)},
	{"smax(smax(a, K), L)", "smax(a, smax(K, L))", nil},

	// Bits and booleans.
	{"and(a, a)", "a", nil},
	{"and(a, K)", "0", func(m ruleMatch) bool { return m.computeMaybeSetBits(varA)&m.getConstantBits(varK) == 0 }},
	{"and(a, K)", "a", func(m ruleMatch) bool { return m.computeMaybeSetBits(varA)&^m.getConstantBits(varK) == 0 }},
	{"and(and(a, K), L)", "and(a, and(K, L))", nil},
	{"and(shl(a, L), K)", "and(shl(a, L), and(K, shl(-1, L)))", func(m ruleMatch) bool { // gives equal masks one form
		return m.getConstantBits(varK)&(1<<m.computeShiftCount(varL)-1) != 0
	}},
	{"and(or(a, b), K)", "and(a, K)", func(m ruleMatch) bool { return m.computeMaybeSetBits(varB)&m.getConstantBits(varK) == 0 }},
	{"and(add(a, b), K)", "and(a, K)", func(m ruleMatch) bool {
		return bits.TrailingZeros64(m.computeMaybeSetBits(varB)) >= bits.Len64(m.getConstantBits(varK))
	}},
	{"and(sshr(a, L), K)", "and(ushr(a, L), K)", func(m ruleMatch) bool {
		return m.getConstantBits(varK)&^(m.getTypeMask(varA)>>m.computeShiftCount(varL)) == 0
	}},
	{"and(a, not(a))", "0", nil},
	{"and(and(a, b), a)", "and(a, b)", nil},
	{"and(or(not(a), b), a)", "and(a, b)", nil},
	{"and(eq(a.b32, 0), eq(b.b32, 0))", "eq(or(a, b), 0)", nil},
	{"and(not(a), not(b))", "not(or(a, b))", nil},
	{"or(a, a)", "a", nil},
	{"or(a, 0)", "a", nil},
	{"or(a, -1)", "-1", nil},
	{"or(or(a, K), L)", "or(a, or(K, L))", nil},
	{"or(a, not(a))", "-1", nil},
	{"or(a, and(not(a), b))", "or(a, b)", nil},
	{"or(not(a), and(a, b))", "or(not(a), b)", nil},
	{"or(or(a, b), a)", "or(a, b)", nil},
	{"or(ne(a.b32, 0), ne(b.b32, 0))", "ne(or(a, b), 0)", nil},
	{"or(not(a), not(b))", "not(and(a, b))", nil},
	{"or(and(a, K), and(a, L))", "and(a, or(K, L))", nil},
	{"or(and(a.b32, b), and(not(a), c))", "bitselect(a, b, c)", nil},
	{"or(and(a.b32, K), and(b, L))", "bitselect(K, a, b)", func(m ruleMatch) bool { return m.getConstantBits(varK)^m.getConstantBits(varL) == math.MaxUint32 }},
	{"or(uconvert.b32(a.b16), shl(uconvert(b.b16), 16))", "pack(a, b)", nil},
	{"xor(a, a)", "0", nil},
	{"xor(a, 0)", "a", nil},
	{"xor(a, -1)", "not(a)", nil},
	{"xor(xor(a, K), L)", "xor(a, xor(K, L))", nil},
	{"xor(xor(a, b), a)", "b", nil},
	{"not(not(a))", "a", nil},
	{"not(eq(a, b))", "ne(a, b)", nil},
	{"not(ne(a, b))", "eq(a, b)", nil},
	{"not(ult(a, b))", "ule(b, a)", nil},
	{"not(ule(a, b))", "ult(b, a)", nil},
	{"not(slt(a, b))", "sle(b, a)", nil},
	{"not(sle(a, b))", "slt(b, a)", nil},
	{"not(feq(a, b))", "fne(a, b)", nil},
	{"not(fne(a, b))", "feq(a, b)", nil},
	{"bitselect(0, a, b)", "b", nil},
	{"bitselect(-1, a, b)", "a", nil},
	{"bitselect(K, a, 0)", "and(a, K)", nil},

	// Shifts and fields.
	{"shl(a, 0)", "a", nil},
	{"shl(a.b32, 32)", "a", nil},
	{"shl(0, a)", "0", nil},
	{"shl(a.b32, and(b, K))", "shl(a, b)", isShiftMaskRedundant},
	{"shl(shl(a, K), L)", "shl(a, add(K, L))", canCombineShifts},
	{"shl(mul(a, K), L)", "mul(a, shl(K, L))", nil},
	{"shl(ushr(a, K), K)", "and(a, shl(-1, K))", nil},
	{"shl(and(a, L), K)", "shl(a, K)", func(m ruleMatch) bool {
		return ^m.getConstantBits(varL)<<m.computeShiftCount(varK)&m.getTypeMask(varA) == 0
	}},
	{"shl(and(ushr(a, K), L), K)", "and(a, shl(L, K))", nil},
	{"shl(and(shl(a.b32, K), L), M)", "and(shl(shl(a, K), M), shl(L, M))", nil},
	{"shl(select(c, K, L), M)", "select(c, shl(K, M), shl(L, M))", nil},
	{"ushr(a, 0)", "a", nil},
	{"ushr(a.b32, 32)", "a", nil},
	{"ushr(a, K)", "0", func(m ruleMatch) bool { return m.computeUpperBound(varA)>>m.computeShiftCount(varK) == 0 }},
	{"ushr(0, a)", "0", nil},
	{"ushr(a.b32, and(b, K))", "ushr(a, b)", isShiftMaskRedundant},
	{"ushr(ushr(a, K), L)", "ushr(a, add(K, L))", canCombineShifts},
	{"ushr(shl(a, K), K)", "and(a, ushr(-1, K))", nil},
	{"ushr(shl(a, K), L)", "shl(a, sub(K, L))", func(m ruleMatch) bool {
		return m.isLosslessShift(varK) && m.computeShiftCount(varK) > m.computeShiftCount(varL)
	}},
	{"ushr(shl(a, K), L)", "ushr(a, sub(L, K))", func(m ruleMatch) bool {
		return m.isLosslessShift(varK) && m.computeShiftCount(varK) < m.computeShiftCount(varL)
	}},
	{"ushr(or(a, b), K)", "ushr(a, K)", func(m ruleMatch) bool { return m.computeUpperBound(varB)>>m.computeShiftCount(varK) == 0 }},
	{"ushr(add(a.b32, b), K)", "ushr(a, K)", func(m ruleMatch) bool { // as in a global invocation ID over the workgroup size
		return m.computeUpperBound(varB)>>m.computeShiftCount(varK) == 0 && m.computeMaybeSetBits(varA)&m.computeMaybeSetBits(varB) == 0
	}},
	{"ushr(add(a.b32, K), L)", "add(ushr(a, L), ushr(K, L))", func(m ruleMatch) bool { // the discarded bits produce no carry
		return hasNoCarry(m) && m.computeMaybeSetBits(varA)&m.getConstantBits(varK)&(1<<m.computeShiftCount(varL)-1) == 0
	}},
	{"ushr(and(a, L), K)", "and(ushr(a, K), ushr(L, K))", nil},
	{"sshr(a, 0)", "a", nil},
	{"sshr(a.b32, 32)", "a", nil},
	{"sshr(a, b)", "ushr(a, b)", requireNonNegative(varA)},
	{"sshr(a.b32, and(b, K))", "sshr(a, b)", isShiftMaskRedundant},
	{"sshr(sshr(a, K), L)", "sshr(a, add(K, L))", canCombineShifts},
	{"sshr(shl(a.b32, K), L)", "sbitextract(a, sub(L, K), sub(32, L))", func(m ruleMatch) bool {
		return m.getConstantBits(varK) <= m.getConstantBits(varL) && m.getConstantBits(varL)-1 < 31
	}},
	{"ubitextract(a, K, L)", "and(ushr(a, K), not(shl(-1, L)))", nil},
	{"sbitextract(a, K, L)", "sshr(a, K)", func(m ruleMatch) bool { return m.computeShiftCount(varK)+m.computeShiftCount(varL) >= 32 }},
	{"sbitextract(ushr(a, M), K, L)", "sbitextract(a, add(K, M), L)", func(m ruleMatch) bool {
		return m.computeShiftCount(varK)+m.computeShiftCount(varL)+m.computeShiftCount(varM) <= 32
	}},
	{"sbitextract(a, 0, K)", "a", func(m ruleMatch) bool { return m.computeUpperBound(varA)<<1>>m.computeShiftCount(varK) == 0 }},

	// Selects.
	{"select(c, a, a)", "a", nil},
	{"select(not(c), a, b)", "select(c, b, a)", nil},
	{"select.bool(c, -1, a)", "or(c, a)", nil},
	{"select.bool(c, 0, a)", "and(not(c), a)", nil},
	{"select.bool(c, a, 0)", "and(c, a)", nil},
	{"select.bool(c, a, -1)", "or(not(c), a)", nil},
	{"select(ult(a, b), c, ule(b, a))", "or(ule(b, a), c)", nil},
	{"select(ule(a, b), c, ult(b, a))", "or(ult(b, a), c)", nil},
	{"select(slt(a, b), c, sle(b, a))", "or(sle(b, a), c)", nil},
	{"select(sle(a, b), c, slt(b, a))", "or(slt(b, a), c)", nil},
	{"select(eq(a, b), c, ne(a, b))", "or(ne(a, b), c)", nil},
	{"select(ne(a, b), c, eq(a, b))", "or(eq(a, b), c)", nil},
	{"select(c, c, a)", "or(c, a)", nil},
	{"select(c, a, c)", "and(c, a)", nil},
	{"select(c, select(c, a, b), d)", "select(c, a, d)", nil},
	{"select(c, a, select(c, b, d))", "select(c, a, d)", nil},
	{"select(c, select(d, a, b), b)", "select(and(c, d), a, b)", nil},
	{"select(eq(a, b), a, b)", "b", nil},
	{"select(ult(a, b), a, b)", "umin(a, b)", nil},
	{"select(ult(a, b), b, a)", "umax(a, b)", nil},
	{"select(ult(b, a), sub(a, b), 0)", "sub(umax(a, b), b)", nil},
	{"select(slt(a, b), a, b)", "smin(a, b)", nil},
	{"select(slt(a, b), b, a)", "smax(a, b)", nil},

	// Comparisons.
	{"eq(a, a)", "-1", nil},
	{"eq(a.bool, b)", "not(xor(a, b))", nil},
	{"eq(a, K)", "0", isBelowConstant},
	{"eq(select(c, K, L), M)", "select(c, eq(K, M), eq(L, M))", nil},
	{"eq(add(a, K), L)", "eq(a, sub(L, K))", nil},
	{"eq(sub(a, b), 0)", "eq(a, b)", nil},
	{"ne(a, a)", "0", nil},
	{"ne(a.bool, b)", "xor(a, b)", nil},
	{"ne(a, K)", "-1", isBelowConstant},
	{"ne(select(c, K, L), M)", "select(c, ne(K, M), ne(L, M))", nil},
	{"ne(add(a, K), L)", "ne(a, sub(L, K))", nil},
	{"ne(sub(a, b), 0)", "ne(a, b)", nil},
	{"ult(a, a)", "0", nil},
	{"ult(a, 0)", "0", nil},
	{"ult(a, K)", "-1", isBelowConstant},
	{"ult(K, a)", "0", isAtMostConstant},
	{"ult(a, 1)", "eq(a, 0)", nil},
	{"ult(0, a)", "ne(a, 0)", nil},
	{"ult(add(a.b32, b), a)", "0", func(m ruleMatch) bool { return m.computeUpperBound(varA)+m.computeUpperBound(varB) <= math.MaxUint32 }},
	{"ult(add(a.b32, K), L)", "ult(a, sub(L, umin(K, L)))", hasNoCarry},
	{"ult(shl(a.b32, K), L)", "ule(a, ushr(add(L, -1), K))", func(m ruleMatch) bool { return m.isLosslessShift(varK) && m.getConstantBits(varL) != 0 }},
	{"ule(L, add(a.b32, K))", "ule(sub(L, umin(K, L)), a)", hasNoCarry},
	{"ule(a, a)", "-1", nil},
	{"ule(add(a.b32, K), a)", "0", func(m ruleMatch) bool { return hasNoCarry(m) && m.getConstantBits(varK) != 0 }},
	{"ule(0, a)", "-1", nil},
	{"ule(a, K)", "-1", isAtMostConstant},
	{"ule(K, a)", "0", isBelowConstant},
	{"slt(a, a)", "0", nil},
	{"slt(a, K)", "ult(a, K)", requireNonNegative(varA, varK)},
	{"slt(K, a)", "ult(K, a)", requireNonNegative(varA, varK)},
	{"sle(a, a)", "-1", nil},
	{"sle(add(a.b32, K), a)", "0", func(m ruleMatch) bool {
		return m.computeUpperBound(varA)+m.getConstantBits(varK) <= math.MaxInt32 && m.getConstantBits(varK) != 0
	}},
	{"sle(a, K)", "ule(a, K)", requireNonNegative(varA, varK)},
	{"sle(K, a)", "ule(K, a)", requireNonNegative(varA, varK)},
	{"feq(select(c, K, L), M)", "select(c, feq(K, M), feq(L, M))", nil},
	{"fne(select(c, K, L), M)", "select(c, fne(K, M), fne(L, M))", nil},
	{"flt(select(c, K, L), M)", "select(c, flt(K, M), flt(L, M))", nil},
	{"flt(M, select(c, K, L))", "select(c, flt(M, K), flt(M, L))", nil},

	// Floats. These rules preserve signed zeros and NaN payloads.
	{"fneg(fneg(a))", "a", nil},
	{"fabs(fneg(a))", "fabs(a)", nil},
	{"fabs(fabs(a))", "fabs(a)", nil},
	{"fabs(fsat(a))", "fsat(a)", nil},
	{"fmul(fneg(a), fneg(b))", "fmul(a, b)", nil},
	{"fmul(fneg(a), K)", "fmul(a, fneg(K))", nil},
	{"fmul(fabs(a), fabs(a))", "fmul(a, a)", nil},
	{"fmul(select(c, K, L), M)", "select(c, fmul(K, M), fmul(L, M))", nil},
	{"fadd(select(c, K, L), M)", "select(c, fadd(K, M), fadd(L, M))", nil},
	{"fneg(select(c, K, L))", "select(c, fneg(K), fneg(L))", nil},
	{"fmin(fmax(a, 0), 1.0)", "fsat(a)", nil},
	{"fmin(fsat(a), 1.0)", "fsat(a)", nil},
	{"fmin(fmin(a, K), L)", "fmin(a, fmin(K, L))", nil},
	{"fmax(fsat(a), 0)", "fsat(a)", nil},
	{"fmax(fmax(a, K), L)", "fmax(a, fmax(K, L))", nil},
	{"fsat(fsat(a))", "fsat(a)", nil},
	{"fsat(fmax(a, 0))", "fsat(a)", nil},
	{"ffloor(ffloor(a))", "ffloor(a)", nil},
	{"fround(fround(a))", "fround(a)", nil},
	{"ffloor(stof(a))", "stof(a)", nil},

	// Conversions.
	{"uconvert.b32(uconvert.b8(a.b32))", "and(a, 0xff)", nil},
	{"uconvert.b32(uconvert.b16(a.b32))", "and(a, 0xffff)", nil},
	{"uconvert.b32(uconvert.b64(a))", "uconvert(a)", nil},
	{"uconvert.b32(sconvert.b64(a))", "sconvert(a)", nil},
	{"uconvert.b32(pack.b64(a, b))", "a", nil},
	{"uconvert.b16(pack.b32(a, b))", "a", nil},
	{"uconvert.b16(uconvert.b32(a.b16))", "a", nil},
	{"uconvert.b8(uconvert.b32(a.b8))", "a", nil},
	{"uconvert.b16(and(a.b32, K))", "uconvert(a)", func(m ruleMatch) bool { return uint16(m.getConstantBits(varK)) == 0xffff }},
	{"uconvert.b8(and(a.b32, K))", "uconvert(a)", func(m ruleMatch) bool { return uint8(m.getConstantBits(varK)) == 0xff }},
	{"uconvert.b16(add(a.b32, K))", "uconvert(a)", func(m ruleMatch) bool { return uint16(m.getConstantBits(varK)) == 0 }},
	{"uconvert.b8(add(a.b32, K))", "uconvert(a)", func(m ruleMatch) bool { return uint8(m.getConstantBits(varK)) == 0 }},
	{"uconvert.b16(ushr(a.b32, 16))", "high(a)", nil},
	{"uconvert.b32(high(a.b32))", "ushr(a, 16)", nil},
	{"sconvert.b32(high(a.b32))", "sshr(a, 16)", nil},
	{"sconvert.b32(uconvert.b8(a.b32))", "sbitextract(a, 0, 8)", nil},
	{"sconvert.b32(uconvert.b16(a.b32))", "sbitextract(a, 0, 16)", nil},
	{"ftos(ftrunc(a))", "ftos(a)", nil},
	{"ftou(ftrunc(a))", "ftou(a)", nil},
	{"ftou(ffloor(a))", "ftou(a)", nil},
	{"utof(select(c, K, L))", "select(c, utof(K), utof(L))", nil},
	{"stof(select(c, K, L))", "select(c, stof(K), stof(L))", nil},
	{"stof(a.b32)", "utof(a)", requireNonNegative(varA)},
	{"pack(uconvert(a), high(a))", "a", nil},
	{"pack.b32(a, 0)", "uconvert(a)", nil},
	{"pack(uconvert.b16(a.b32), uconvert(b.b32))", "or(a, shl(b, 16))", func(m ruleMatch) bool { // a packed operation can replicate a half
		return m.computeUpperBound(varA) <= 0xffff && m.boundValues[varA] != m.boundValues[varB]
	}},
	{"high(pack(a, b))", "b", nil},
	{"high(uconvert.b64(a))", "0", nil},
}

func (m ruleMatch) getConstantBits(v int) uint64 { return m.builder.At(m.boundValues[v]).Imm }

func (m ruleMatch) getTypeMask(v int) uint64 { return m.builder.TypeOf(m.boundValues[v]).Mask() }

// computeShiftCount returns the constant variable v modulo the bit width of variable a.
func (m ruleMatch) computeShiftCount(v int) uint64 {
	return m.getConstantBits(v) & uint64(m.builder.TypeOf(m.boundValues[varA]).Bits()-1)
}

// isLosslessShift reports whether shifting a to the left by a constant loses no bit.
func (m ruleMatch) isLosslessShift(v int) bool {
	return m.computeUpperBound(varA) <= m.getTypeMask(varA)>>m.computeShiftCount(v)
}

func (m ruleMatch) computeBound(v int) (limit, ones uint64) {
	switch in := m.builder.At(m.boundValues[v]); {
	case in.Op == ir.Const:
		return in.Imm, in.Imm
	case in.Type != ir.B32:
		return in.Type.Mask(), in.Type.Mask()
	}
	bound := m.builder.Bounds.ComputeBound(m.boundValues[v])
	return uint64(bound.Max), uint64(bound.MaybeSetBits)
}

func (m ruleMatch) computeUpperBound(v int) uint64 {
	limit, _ := m.computeBound(v)
	return limit
}

func (m ruleMatch) computeMaybeSetBits(v int) uint64 {
	_, ones := m.computeBound(v)
	return ones
}

func isPowerOfTwo(m ruleMatch) bool { return bits.OnesCount64(m.getConstantBits(varK)) == 1 }

func isBelowConstant(m ruleMatch) bool { return m.computeUpperBound(varA) < m.getConstantBits(varK) }

func isAtMostConstant(m ruleMatch) bool { return m.computeUpperBound(varA) <= m.getConstantBits(varK) }

func hasNoCarry(m ruleMatch) bool {
	return m.computeUpperBound(varA)+m.getConstantBits(varK) <= math.MaxUint32
}

func isShiftMaskRedundant(m ruleMatch) bool { return m.computeShiftCount(varK) == 31 }

func canCombineShifts(m ruleMatch) bool {
	return m.computeShiftCount(varK)+m.computeShiftCount(varL) < uint64(m.builder.TypeOf(m.boundValues[varA]).Bits())
}

// requireNonNegative returns the condition that each of variables has a clear sign bit.
func requireNonNegative(variables ...int) func(ruleMatch) bool {
	return func(m ruleMatch) bool {
		for _, v := range variables {
			if m.computeUpperBound(v) > m.getTypeMask(v)>>1 {
				return false
			}
		}
		return true
	}
}

func conjoinConditions(first, second func(ruleMatch) bool) func(ruleMatch) bool {
	return func(m ruleMatch) bool { return first(m) && second(m) }
}
