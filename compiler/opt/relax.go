package opt

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

var relaxedRuleSet = exactRuleSet.extendWithRules(valuePreservingRules, ir.Exact).extendWithRules(relaxedRules, ir.FloatControls)

// RelaxFloats applies the inexact float transformations that Vulkan allows: division by a reciprocal, algebraic identities of real
// numbers, and FMA contraction. Exact operations get only the first, and ContractOnly ones the first and the last. It is
// the only rebuild that runs for every shader, so it also hoists values that are common to several arms, and merges congruent phis.
func (o *Optimizer) RelaxFloats(f *ir.Func) *ir.Func {
	if o.startRelaxing(f); o.polynomials.hasMatrixChain {
		o.startRelaxing(o.rebuild(f, o.reassociateMatrixChain))
	}
	if o.polynomials.hasOtherSum {
		o.fuser.countAddUses(&o.rebuilder)
	}
	o.rebuilder.CanHoist, o.topLevelSamples = shouldHoistCommonValue, o.topLevelSamples[:0]
	return o.finishRebuild()
}

// startRelaxing analyzes f and starts its rebuild.
func (o *Optimizer) startRelaxing(f *ir.Func) {
	if f.MayContain(ir.If, ir.Mul, ir.Add, ir.Reduce, ir.InclusiveScan) {
		o.AnalyzeUniformity(f)
	}
	o.startRebuild(f, o.relaxInstr, simplifyRelaxedInstr)
	o.polynomials.start(&o.rebuilder, &o.Features)
}

// relaxInstr applies the transformations that depend on use counts or on back edges.
func (o *Optimizer) relaxInstr(v ir.Value) bool {
	in := o.rebuilder.OldFunc.At(v)
	if in.Op == ir.Loop {
		outerLoop := o.polynomials.currentLoop
		o.polynomials.currentLoop = v
		o.copyLoopMergingPhis(v)
		o.polynomials.currentLoop = outerLoop
		return true
	}
	if in.Op.Has(ir.Float) && o.polynomials.rewriteInstr(v, in) {
		return true
	}
	if in.Op == ir.If && isSkippedByWholeWaves(o.rebuilder.OldFunc, in.Args[0]) {
		in.Flags &^= ir.Divergent // the builder would assume that each wave executes the arms, and hoist values out of them
	}
	return in.Op == ir.FAdd && !in.Is(ir.Exact) && o.fuseMultiplyAdd(v) || in.Op == ir.Mul && o.reassociateProduct(v) ||
		in.Op == ir.Add && o.Features.HasScalarALU && o.reassociateSum(v) || in.Op == ir.Sample && o.reuseSample(v) ||
		in.Op == ir.FMax && o.clampCosine(v) || (in.Op == ir.Reduce || in.Op == ir.InclusiveScan) && o.foldUniformScan(v, in)
}

// isSkippedByWholeWaves reports whether condition compares the local invocation ID with a uniform value, in a workgroup of
// several subgroups.
func isSkippedByWholeWaves(f *ir.Func, condition ir.Value) bool {
	in := f.At(condition)
	if !in.Op.IsCompare() || f.IsSingleSubgroup() {
		return false
	}
	id, limit := f.At(in.Args[0]), f.At(in.Args[1])
	if limit.Is(ir.Divergent) {
		id, limit = limit, id
	}
	return id.Op == ir.System && id.Builtin() <= ir.LocalIndex && !limit.Is(ir.Divergent)
}

// reuseSample replaces a Sample by an equal one outside all regions, which value numbering cannot do because the set of
// active lanes may differ. Only a result whose derivatives were undefined changes.
func (o *Optimizer) reuseSample(v ir.Value) bool {
	const maxLookbackCount = 16
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	for _, earlier := range o.topLevelSamples[max(0, len(o.topLevelSamples)-maxLookbackCount):] {
		if a, b := f.At(earlier), f.At(v); a.Count == b.Count && a.Flags == b.Flags && slices.Equal(f.Args(earlier), f.Args(v)) {
			r.DefineValue(v, r.MapValue(earlier))
			return true
		}
	}
	if r.RegionDepth() == 0 {
		o.topLevelSamples = append(o.topLevelSamples, v)
	}
	return false
}

// shouldHoistCommonValue reports whether one instruction before two arms is better than a copy in each. A hoisted division
// may divide by zero, and a Bool is cheaper to recompute than to keep live.
func shouldHoistCommonValue(f *ir.Func, in *ir.Instr, likelyExecuted bool) bool {
	cheap := in.Op == ir.Interpolate || in.Op == ir.FlatInput || estimateCost(in) == 0 || in.Op == ir.Load && f.At(in.Args[0]).Op == ir.Const
	return (likelyExecuted || cheap) && in.Type != ir.Bool && !isDivision(in.Op) && isSpeculatable(f, in)
}

func simplifyRelaxedInstr(b *ir.Builder, in *ir.Instr) ir.Value {
	if in.Op == ir.FDiv {
		divisor := ir.Instr{Op: ir.FRcp, Type: in.Type, Flags: in.Flags, Args: [3]ir.Value{in.Args[1]}}
		in.Op, in.Args[1] = ir.FMul, b.Emit(divisor)
		return b.Emit(*in)
	}
	return relaxedRuleSet.simplify(b, in)
}

// valuePreservingRules change at most the sign and payload of a NaN.
var valuePreservingRules = []rewriteRule{
	{"fadd(a, -0.0)", "a", nil},
	{"fmul(a, 1.0)", "a", nil},
	{"fmul(a, -1.0)", "fneg(a)", nil},
	{"fmul(a, select(c, -1.0, 1.0))", "select(c, fneg(a), a)", nil},
	{"fmul(a, select(c, 1.0, -1.0))", "select(c, a, fneg(a))", nil},
	{"fmul(fneg(a), b)", "fneg(fmul(a, b))", nil}, // move the negation outwards, where a sum or a constant absorbs it
	{"fneg(fmul(a.b16, K))", "fmul(a, fneg(K))", nil},
	{"fneg(fmul(a.b64, K))", "fmul(a, fneg(K))", nil},
	{"ffma(a, 1.0, b)", "fadd(a, b)", nil},
	{"ffma(a, -1.0, b)", "fadd(fneg(a), b)", nil},
	{"fmin(a, a)", "a", nil},
	{"fmax(a, a)", "a", nil},
	{"fconvert.b16(fconvert(a.b16))", "a", nil},
}

// relaxedRules hold for real numbers, and for conversions that stay in range.
var relaxedRules = []rewriteRule{
	{"fadd(a, 0)", "a", nil},
	{"fadd(a, fneg(a))", "0", nil},
	{"fadd(fadd(a, K), L)", "fadd(a, fadd(K, L))", areConstantsSmall},
	{"fadd(fneg(fadd(a, K)), L)", "fadd(fneg(a), fadd(L, fneg(K)))", areConstantsSmall},
	{"fadd(a, fneg(ffloor(a)))", "ffract(a)", nil},
	{"fadd(a, select(c, 0, fadd(b, fneg(a))))", "select(c, a, b)", nil}, // mix(a, b, step(...))
	{"fadd(a, select(c, fadd(b, fneg(a)), 0))", "select(c, b, a)", nil},
	{"fmul(a, 0)", "0", nil},
	{"fmul(a, -0.0)", "0", nil},
	{"fmul(fmul(a, K), L)", "fmul(a, fmul(K, L))", isProductInNormalRange},
	{"fmul(a, select(c, 1.0, 0))", "select(c, a, 0)", nil},
	{"fmul(a, select(c, 0, 1.0))", "select(c, 0, a)", nil},
	{"fmul(fmul(a, frcp(b)), b)", "a", nil},
	{"fmul(fmul(a, b), frcp(b))", "a", nil},
	{"fadd(fneg(a), fneg(b))", "fneg(fadd(a, b))", nil},
	{"ffma(fneg(a), b, fneg(c))", "fneg(ffma(a, b, c))", nil},
	{"fmul(fsqrt(a), fsqrt(a))", "a", nil},
	{"ffma(a, 0, b)", "b", nil},
	{"ffma(a, b, 0)", "fmul(a, b)", nil},
	{"ffma(K, L, a)", "fadd(a, fmul(K, L))", nil},
	{"frcp(frcp(a))", "a", nil},
	{"frcp(fsqrt(a))", "frsq(a)", nil},
	{"frcp(frsq(a))", "fsqrt(a)", nil},
	{"frcp(fexp2(a))", "fexp2(fneg(a))", nil},
	{"frcp(select(c, K, L))", "select(c, frcp(K), frcp(L))", nil},
	{"fsqrt(fmul(a, a))", "fabs(a)", nil},
	{"flog2(fexp2(a))", "a", nil},
	{"flog2(frcp(a))", "fneg(flog2(a))", nil},
	{"fexp2(flog2(a))", "a", nil},
	{"fexp2(fneg(flog2(a)))", "frcp(a)", nil},
	{"fexp2(fmul(flog2(a), 0.5))", "fsqrt(a)", nil},
	{"fexp2(fmul(flog2(a), 2.0))", "fmul(a, a)", nil},
	{"fexp2(fmul(flog2(a), 3.0))", "fmul(fmul(a, a), a)", nil},
	{"fexp2(fmul(flog2(a), 4.0))", "fmul(fmul(a, a), fmul(a, a))", nil},
	{"fexp2(fmul(flog2(a), 5.0))", "fmul(fmul(fmul(a, a), fmul(a, a)), a)", nil},
	{"fexp2(fmul(flog2(a), 8.0))", "fmul(fmul(fmul(a, a), fmul(a, a)), fmul(fmul(a, a), fmul(a, a)))", nil},
	{"fmax(a, fneg(a))", "fabs(a)", nil},
	{"fmax(fabs(a), 0)", "fabs(a)", nil},
	{"fmax(fmin(a, 1.0), 0)", "fsat(a)", nil},
	{"fmax(a, 0)", "fsat(a)", isAtMostOne},
	{"select(flt(a, b), a, b)", "fmin(a, b)", nil},
	{"select(flt(a, b), b, a)", "fmax(a, b)", nil},
	{"flt(fadd(a, fneg(b)), 0)", "flt(a, b)", nil},
	{"flt(0, fadd(a, fneg(b)))", "flt(b, a)", nil},
	{"flt(fadd(a, K), 0)", "flt(a, fneg(K))", nil},
	{"stof.b32(ftos.b32(ffloor(a.b32)))", "ffloor(a)", nil},
	// Adding 2²³ rounds to an integer, which is then in the low bits.
	{"ftou.b32(fround(fmul.b32(fsat(a), K)))", "and(ffma(fsat(a), K, 8388608.0), 0x7fffff)", isNormalizationScale},
	{"ftos.b32(fround(fmul.b32(fmin(fmax(a, -1.0), 1.0), K)))", "add(ffma(fmin(fmax(a, -1.0), 1.0), K, 12582912.0), -0x4b400000)", isNormalizationScale},
	{"ftos.b8(a)", "uconvert(ftos.b32(a))", nil},
	{"ftos.b16(a)", "uconvert(ftos.b32(a))", nil},
	{"ftou.b8(a)", "uconvert(ftou.b32(a))", nil},
	{"ftou.b16(a)", "uconvert(ftou.b32(a))", nil},
}

func (m ruleMatch) computeConstantMagnitude(v int) float64 {
	return math.Abs(m.builder.TypeOf(m.boundValues[v]).Format().ToFloat64(m.getConstantBits(v)))
}

// isNormalizationScale reports whether K is positive and at most the largest 16-bit integer.
func isNormalizationScale(m ruleMatch) bool {
	scale := math.Float32frombits(uint32(m.getConstantBits(varK)))
	return scale > 0 && scale <= math.MaxUint16
}

// areConstantsSmall prevents folding the large constants that shaders add and subtract in order to round.
func areConstantsSmall(m ruleMatch) bool {
	return max(m.computeConstantMagnitude(varK), m.computeConstantMagnitude(varL)) < 256
}

// isProductInNormalRange prevents folding constants whose product would be outside the normal range.
func isProductInNormalRange(m ruleMatch) bool {
	limit := 1e30
	if m.builder.TypeOf(m.boundValues[varK]) == ir.B16 {
		limit = 1e4
	}
	product := m.computeConstantMagnitude(varK) * m.computeConstantMagnitude(varL)
	return product < limit && product > 1/limit
}
