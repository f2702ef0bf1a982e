package opt

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// patternInstance is a random expression that matches the pattern of a rule.
type patternInstance struct {
	*expressionBuilder
	rng           *rand.Rand
	generateValue func(*rand.Rand, ir.Type) uint64
	bindings      [len(variableNames)]ir.Value
	isIllTyped    bool
}

func (e *patternInstance) buildTerm(t *patternTerm, typ ir.Type) ir.Value {
	e.isIllTyped = e.isIllTyped || t.typ != ir.Void && t.typ != typ
	if t.kind == literalTerm {
		return e.EmitConst(typ, t.literalBits[typ])
	}
	if t.kind == variableTerm {
		v := &e.bindings[t.variableIndex]
		switch {
		case *v != ir.None:
			e.isIllTyped = e.isIllTyped || e.TypeOf(*v) != typ
		case t.isConstant():
			*v = e.EmitConst(typ, e.generateValue(e.rng, typ))
		case typ >= ir.B16 && e.rng.IntN(16) == 0:
			*v = e.EmitUnary(ir.FSin, e.loadInput(typ, int(t.variableIndex)))
		case e.rng.IntN(2) == 0:
			*v = e.EmitBinary(ir.And, e.loadInput(typ, int(t.variableIndex)), e.EmitConst(typ, e.generateValue(e.rng, typ)))
		default:
			*v = e.loadInput(typ, int(t.variableIndex))
		}
		return *v
	}
	in := ir.Instr{Op: t.op, Type: typ}
	if t.op.Has(ir.Converts) {
		in.Imm = uint64(max(t.args[0].typ, e.chooseRandomType()))
	}
	if e.isIllTyped = e.isIllTyped || !isWellTyped(&in); e.isIllTyped {
		return ir.None
	}
	for i := range t.args {
		in.Args[i] = e.buildTerm(&t.args[i], inferOperandType(&in, i))
	}
	return e.Emit(in)
}

func (e *patternInstance) chooseRandomType() ir.Type {
	return scalarTypes[e.rng.IntN(len(scalarTypes))]
}

// checkRules applies each rule in isolation to random instances, and compares the results before and after.
func checkRules(t *testing.T, rules []rewriteRule, value func(*rand.Rand, ir.Type) uint64, resultsMatch func(t ir.Type, expected, got uint64) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	builder, template := newExpressionBuilder(), newExpressionBuilder().Func
	for _, r := range rules {
		from, singleRuleSet, matchCount := parseTerm(r.pattern), new(ruleSet).extendWithRules([]rewriteRule{r}, 0), 0
		for attempt := 0; attempt < 40000 && matchCount < 100 && !t.Failed(); attempt++ {
			builder.BeginFunc(builder.Func, template)
			e := patternInstance{expressionBuilder: builder, rng: random, generateValue: value}
			before := e.buildTerm(&from, e.chooseRandomType())
			if e.isIllTyped {
				continue
			}
			in := *e.At(before)
			after := singleRuleSet.apply(&e.Builder, &in)
			if after == ir.None {
				continue
			}
			matchCount++
			original := e.storeResult(before).Clone()
			if err := ir.Verify(e.storeResult(after)); err != nil || e.TypeOf(after) != in.Type {
				t.Fatalf("%s => %s: %v\n%s", r.pattern, r.replacement, err, e.Func)
			}
			for range 12 {
				var inputs [varK]uint64
				for i := range inputs {
					inputs[i] = value(random, max(ir.Bool, e.TypeOf(e.bindings[i])))
				}
				if expected, got := interpretLane(original, inputs[:]), interpretLane(e.Func, inputs[:]); !resultsMatch(in.Type, expected, got) {
					t.Fatalf("%s => %s: inputs %#x: got %#x, expected %#x\n%s", r.pattern, r.replacement, inputs, got, expected, e.Func)
				}
			}
		}
		if matchCount == 0 {
			t.Errorf("pattern %s matched no generated instance", r.pattern)
		}
	}
}

func TestExactRulesAreBitExact(t *testing.T) {
	checkRules(t, exactRules, generateEdgeCaseBits, func(_ ir.Type, expected, got uint64) bool { return expected == got })
}

func TestValuePreservingRulesPreserveZerosInfinitiesAndNaNs(t *testing.T) {
	checkRules(t, valuePreservingRules, generateEdgeCaseBits, func(t ir.Type, expected, got uint64) bool {
		return expected == got || math.IsNaN(t.Format().ToFloat64(expected)) && math.IsNaN(t.Format().ToFloat64(got))
	})
}

func TestFloatRangesContainEvaluatedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	ops := []ir.Op{ir.FAdd, ir.FMul, ir.FFma, ir.FNeg, ir.FAbs, ir.FMin, ir.FMax, ir.FSat, ir.FFract, ir.FSin, ir.FExp2}
	generateBits := func() uint64 { return ir.B32.Format().FromFloat64(float64(random.IntN(17)-8) / 4) }
	for range 10000 {
		e := newExpressionBuilder()
		values := []ir.Value{e.loadInput(ir.B32, 0), e.EmitConst(ir.B32, generateBits())}
		for range 4 {
			in := ir.Instr{Op: ops[random.IntN(len(ops))], Type: ir.B32}
			for i := range in.Op.Arity() {
				in.Args[i] = values[random.IntN(len(values))]
			}
			values = append(values, e.Emit(in))
		}
		last := values[len(values)-1]
		got, r := decodeFloat32(interpretLane(e.storeResult(last), []uint64{generateBits()})), computeFloatRange(e.Func, last, maxRangeDepth)
		if margin := 1e-6 * (1 + math.Abs(got)); got < r.low-margin || got > r.high+margin {
			t.Fatalf("value %g is outside the range %v\n%s", got, r, e.Func)
		}
	}
}

func TestRelaxedRulesAreWithinToleranceForNormalFloats(t *testing.T) {
	generateNormal := func(random *rand.Rand, t ir.Type) uint64 {
		if t < ir.B16 {
			return random.Uint64() & t.Mask()
		}
		return t.Format().FromFloat64(float64(random.IntN(16)*2-15) / 8)
	}
	checkRules(t, relaxedRules, generateNormal, func(t ir.Type, expected, got uint64) bool {
		if t == ir.Bool {
			return expected == got
		}
		x, y := t.Format().ToFloat64(expected), t.Format().ToFloat64(got)
		return math.IsNaN(x) || math.IsInf(x, 0) || math.Abs(x-y) <= 0.01*(math.Abs(x)+0.5)
	})
}

// TestBoundsContainEvaluatedValues checks ir.Bounds, on which rules and lowering rely, against random expressions.
func TestBoundsContainEvaluatedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		e := newExpressionBuilder()
		values := []ir.Value{e.loadInput(ir.B32, 0), e.EmitBinary(ir.And, e.loadInput(ir.B32, 1), e.EmitConst(ir.B32, generateEdgeCaseBits(random, ir.B32)))}
		for range 4 {
			in := ir.Instr{Op: ir.Add + ir.Op(random.IntN(int(ir.Select-ir.Add))), Type: ir.B32}
			for i := range in.Op.Arity() {
				if in.Args[i] = values[random.IntN(len(values))]; random.IntN(3) == 0 {
					in.Args[i] = e.EmitConst(ir.B32, generateEdgeCaseBits(random, ir.B32))
				}
			}
			values = append(values, e.Emit(in))
		}
		last := values[len(values)-1]
		got, bound := uint32(interpretLane(e.storeResult(last), []uint64{generateEdgeCaseBits(random, ir.B32), generateEdgeCaseBits(random, ir.B32)})), e.Bounds.ComputeBound(last)
		if got > bound.Max || got&^bound.MaybeSetBits != 0 {
			t.Fatalf("value %#x is outside the bound %#x\n%s", got, bound, e.Func)
		}
	}
}
