package opt

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// boundedValue is a float with a bound on the magnitude of any rearrangement of its expression.
type boundedValue struct {
	value ir.Value
	bound float64
}

// vectorExpression generates random arithmetic on vectors of three floats, in the order of the front end.
type vectorExpression struct {
	*expressionBuilder
	rng     *rand.Rand
	vectors [][3]boundedValue
}

const (
	vectorInputCount = 4
	// The magnitude of each input is between the reciprocal of maxInputMagnitude and that.
	maxInputMagnitude = 2
)

func (e *vectorExpression) generateConstant() boundedValue {
	constants := [...]float64{0, 1, -1, 2, 0.5, -0.5, 3, 0.3, -1.7, 4}
	c := constants[e.rng.IntN(len(constants))]
	return boundedValue{e.EmitFloat(ir.B32, c), math.Abs(c)}
}

// chooseOperand returns a recent vector, or a broadcast scalar or constant.
func (e *vectorExpression) chooseOperand() [3]boundedValue {
	v := e.vectors[len(e.vectors)-1-min(e.rng.IntN(len(e.vectors)), e.rng.IntN(len(e.vectors)), e.rng.IntN(8))]
	switch e.rng.IntN(8) {
	case 0, 1:
		return [3]boundedValue{v[0], v[0], v[0]}
	case 2:
		c := e.generateConstant()
		return [3]boundedValue{c, c, c}
	case 3:
		return [3]boundedValue{e.generateConstant(), e.generateConstant(), e.generateConstant()}
	}
	return v
}

func (e *vectorExpression) emitSum(x, y boundedValue) boundedValue {
	return boundedValue{e.EmitBinary(ir.FAdd, x.value, y.value), x.bound + y.bound}
}

func (e *vectorExpression) emitDifference(x, y boundedValue) boundedValue {
	return e.emitSum(x, boundedValue{e.EmitUnary(ir.FNeg, y.value), y.bound})
}

func (e *vectorExpression) emitProduct(x, y boundedValue) boundedValue {
	return boundedValue{e.EmitBinary(ir.FMul, x.value, y.value), x.bound * y.bound}
}

func (e *vectorExpression) appendOperation() {
	a, b, c, input, kind := e.chooseOperand(), e.chooseOperand(), e.chooseOperand(), e.vectors[e.rng.IntN(vectorInputCount)], e.rng.IntN(13)
	if e.FloatFlags = 0; e.rng.IntN(20) == 0 {
		e.FloatFlags = [...]ir.Flags{ir.Exact, ir.ContractOnly}[e.rng.IntN(2)]
	}
	var result [3]boundedValue
	for i := range result {
		switch kind {
		case 0, 1:
			result[i] = e.emitSum(a[i], b[i])
		case 2:
			result[i] = e.emitDifference(a[i], b[i])
		case 3:
			result[i] = e.emitSum(a[i], e.emitProduct(e.emitDifference(b[i], a[i]), c[i]))
		case 4:
			result[i] = e.emitSum(e.emitSum(e.emitProduct(a[0], b[0]), e.emitProduct(a[1], b[1])), e.emitProduct(a[2], b[2]))
		case 5:
			divisor := e.EmitBinary(ir.FMul, input[i/2].value, e.EmitFloat(ir.B32, 3))
			result[i] = boundedValue{e.EmitBinary(ir.FDiv, a[i].value, divisor), a[i].bound * maxInputMagnitude}
		case 6:
			result[i] = boundedValue{e.EmitBinary(ir.FDiv, a[i].value, input[0].value), a[i].bound * maxInputMagnitude}
		case 7:
			result[i] = boundedValue{e.EmitTernary(ir.FFma, a[i].value, b[i].value, c[i].value), a[i].bound*b[i].bound + c[i].bound}
		case 8:
			result[i] = boundedValue{e.EmitUnary([...]ir.Op{ir.FSin, ir.FCos, ir.FSat}[i], a[i/2].value), a[i/2].bound + 1}
		case 9:
			modulus := boundedValue{e.EmitFloat(ir.B32, [...]float64{0.5, 1, 3}[i]), 3}
			quotient := e.EmitUnary(ir.FFloor, e.EmitBinary(ir.FDiv, input[i].value, modulus.value))
			result[i] = e.emitDifference(input[i], e.emitProduct(modulus, boundedValue{quotient, 2 * maxInputMagnitude}))
		default:
			result[i] = e.emitProduct(a[i], b[i])
		}
	}
	e.vectors = append(e.vectors, result)
}

func TestRelaxedVectorArithmeticIsWithinRoundingError(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	o := Optimizer{Features: TargetFeatures{HasSineOfTurns: true}}
	for range 10000 {
		e := vectorExpression{expressionBuilder: newExpressionBuilder(), rng: random, vectors: make([][3]boundedValue, vectorInputCount)}
		e.IsFoldingEnabled = true
		inputs := make([]uint64, 3*vectorInputCount)
		for i := range inputs {
			e.vectors[i/3][i%3] = boundedValue{e.loadInput(ir.B32, i), maxInputMagnitude}
			inputs[i] = ir.B32.Format().FromFloat64(math.Copysign(math.Pow(maxInputMagnitude, 2*random.Float64()-1), random.NormFloat64()))
		}
		for range 1 + random.IntN(12) {
			e.appendOperation()
		}
		// The checksum is exact, so it takes no part in the rewriting.
		checksum := boundedValue{e.EmitFloat(ir.B32, 0), 1}
		for _, component := range e.vectors[len(e.vectors)-1] {
			e.FloatFlags = ir.Exact
			checksum = e.emitSum(e.emitSum(checksum, checksum), boundedValue{e.EmitBinary(ir.FMax, component.value, component.value), component.bound})
		}
		original := e.storeResult(checksum.value).Clone()
		relaxed := o.RelaxFloats(e.Func)
		if err := ir.Verify(relaxed); err != nil {
			t.Fatalf("%v\n%s", err, original)
		}
		expected, got := decodeFloat32(interpretLane(original, inputs)), decodeFloat32(interpretLane(relaxed, inputs))
		if checksum.bound < 1e20 && !(math.Abs(got-expected) <= 1e-5*checksum.bound) {
			t.Fatalf("inputs %#x: got %g, expected %g\n%s\nbecame\n%s", inputs, got, expected, original, relaxed)
		}
	}
}

func TestSquaresOfVectorDividedByItsNormStayInRange(t *testing.T) {
	for _, magnitude := range []float64{1e25, 1e-25} {
		for _, usesReciprocal := range []bool{false, true} {
			e := newExpressionBuilder()
			e.IsFoldingEnabled = true
			vector := [...]ir.Value{e.loadInput(ir.B32, 0), e.loadInput(ir.B32, 1)}
			op, scale := ir.FDiv, e.EmitBinary(ir.FMax, vector[0], vector[1])
			expected := 1.25
			if usesReciprocal {
				sum := e.EmitBinary(ir.FAdd, vector[0], vector[1])
				op, scale, expected = ir.FMul, e.EmitBinary(ir.FDiv, e.EmitFloat(ir.B32, 1), sum), 5.0/9
			}
			x, y := e.EmitBinary(op, vector[0], scale), e.EmitBinary(op, vector[1], scale)
			f := new(Optimizer).RelaxFloats(e.storeResult(e.EmitBinary(ir.FAdd, e.EmitBinary(ir.FMul, x, x), e.EmitBinary(ir.FMul, y, y))))
			inputs := []uint64{ir.B32.Format().FromFloat64(magnitude), ir.B32.Format().FromFloat64(2 * magnitude)}
			if got := decodeFloat32(interpretLane(f, inputs)); !(math.Abs(got-expected) < 1e-5) {
				t.Errorf("magnitude %g: got %g, expected %g from\n%s", magnitude, got, expected, f)
			}
		}
	}
}

func TestQuotientIsCompletedBeforeFurtherProducts(t *testing.T) {
	e := newExpressionBuilder()
	e.IsFoldingEnabled = true
	first, second, divisor := e.loadInput(ir.B32, 0), e.loadInput(ir.B32, 1), e.loadInput(ir.B32, 2)
	f := new(Optimizer).RelaxFloats(e.storeResult(e.EmitBinary(ir.FMul, e.EmitBinary(ir.FDiv, first, divisor), second)))
	huge := ir.B32.Format().FromFloat64(1e30)
	if got := decodeFloat32(interpretLane(f, []uint64{huge, huge, huge})); !(math.Abs(got/1e30-1) < 1e-5) {
		t.Errorf("got %g, expected 1e30 from\n%s", got, f)
	}
}

// The first operand field of a phi is an index in Func.Lists, which here exceeds the number of instructions.
func TestScaledPowerThatSimplifiesToPhi(t *testing.T) {
	var text strings.Builder
	for i := range 16 {
		fmt.Fprintf(&text, "%%atomic%d = imageatomic.b32 %%5, _, %%1, _, _, _, _, _, _, %%6 combine=umin\n", i)
	}
	text.WriteString(`if %2
  %root = fsqrt %7
else
endif
%x = phi %root, %7
%logarithm = flog2 %x
%power = fexp2 %logarithm
%scaled = fmul %power, 3.0
output %scaled
`)
	o, f := parseTestCase(t, "", text.String())
	if got := formatAbbreviatedIR(o.RelaxFloats(f), false); strings.Contains(got, "fexp2") {
		t.Errorf("expected no fexp2 in\n%s", got)
	}
}
