package opt

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// The largest distances, in instructions, to the user of a deferred accumulator and of any other deferred value.
const (
	maxAccumulatorDistance = 24
	maxDeferralDistance    = 96
)

// polynomialRewriter reassociates the sums and products of 32-bit floats that have no float controls. A value that only
// such operations use is deferred: it becomes a small polynomial, which its users extend and the last of them emits.
//
//	(v*s)*t                  =>  v*(s*t), for a vector v and scalars s and t
//	dot(a*s, b*t)            =>  dot(a, b)*s*t
//	(x + 0.5)*3 + 1          =>  fma(x, 3, 2.5)
//	v + (s - v)*t            =>  fma(v, 1 - t, s*t)
type polynomialRewriter struct {
	polynomialEmitter
	rebuilder      *ir.Rebuilder
	hasSineOfTurns bool
	// hasOtherSum is set if the old function has an FAdd that is not a polynomial operation.
	hasOtherSum bool
	// hasMatrixChain is set if it multiplies a vector by a product of matrices.
	hasMatrixChain bool
	uses           []floatUses
	deferredTerms  []monomial
}

func (p *polynomialRewriter) start(r *ir.Rebuilder, features *TargetFeatures) {
	p.Builder, p.rebuilder, p.hasSineOfTurns, p.deferredTerms, p.currentLoop = &r.Builder, r, features.HasSineOfTurns, p.deferredTerms[:0], ir.None
	if p.uses, p.hasOtherSum, p.hasMatrixChain = p.uses[:0], false, false; r.OldFunc.MayContain(ir.FAdd, ir.FMul, ir.FFma, ir.FDiv, ir.FSin, ir.FCos) {
		p.analyzeUses()
	}
}

// rewriteInstr replaces the old float instruction v, and reports whether it did.
func (p *polynomialRewriter) rewriteInstr(v ir.Value, in *ir.Instr) bool {
	if len(p.uses) == 0 {
		return false
	}
	u := &p.uses[v]
	if !u.has(isPolynomialOp) {
		return in.Op == ir.FNeg && int(u.absorbedCount) == p.rebuilder.UseCount(v)
	}
	p.keepsFactorOrder, p.scratchTerms = u.has(feedsRounding), p.scratchTerms[:0]
	result := p.readOperand(v, 0)
	switch in.Op {
	case ir.FAdd:
		result = p.addPolynomials(result, p.readOperand(v, 1))
	case ir.FDiv:
		result = p.multiplyPolynomials(result, p.invertPolynomial(p.readOperand(v, 1)), u.flags)
		// Shaders divide early to keep a product in range, so a scalar quotient is completed before it is multiplied further.
		if u.broadcastMask == 0 && len(result) == 1 && result[0].factorCount > 1 && u.addCount < u.userCount && isQuotient(p.rebuilder.OldFunc, in) {
			p.reduceToFactor(&result[0])
		}
	case ir.FSin, ir.FCos:
		p.keepsFactorOrder = false
		turns := p.multiplyPolynomials(result, append(p.allocatePolynomial(), monomial{coefficient: softfloat.InvTwoPi}), toleratesCancellation)
		p.rebuilder.DefineValue(v, p.EmitUnary(in.Op-ir.FSin+ir.FSinTurns, p.emitPolynomial(turns)))
		return true
	case ir.FFma:
		result = p.multiplyPolynomials(result, p.readOperand(v, 1), u.flags|toleratesCancellation)
		result = p.addPolynomials(result, p.readOperand(v, 2))
	default:
		right := p.readOperand(v, 1)
		if len(right) == 1 && right[0].factorCount == 0 && p.tryScalePower(v, result, right[0].coefficient) {
			break
		}
		if selected, ok := p.trySelectByStep(v, result, right); ok {
			result = selected
		} else if selected, ok := p.trySelectByStep(v, right, result); ok {
			result = selected
		} else {
			result = p.multiplyPolynomials(result, right, u.flags)
		}
	}
	p.defineOrDefer(v, result)
	return true
}

// readOperand returns the polynomial of operand index of the old instruction user.
func (p *polynomialRewriter) readOperand(user ir.Value, index int) []monomial {
	const minFrequentUseCount = 3
	r, buffer := p.rebuilder, p.allocatePolynomial()
	v, isNegated := stripNegations(r.OldFunc, r.OldFunc.At(user).Args[index])
	u, broadcastMask := &p.uses[v], p.uses[user].broadcastMask
	var s sharing
	if broadcastMask>>index&1 != 0 {
		s = broadcastSharing
	} else if r.UseCount(v) >= minFrequentUseCount {
		s = sharedByUses
	}
	if u.lastVariant < p.currentLoop {
		s |= sharedByIterations
	}
	if u.termCount == 0 {
		buffer = p.appendValue(buffer, r.MapValue(v), s)
	} else if buffer = append(buffer, p.deferredTerms[u.firstTerm:][:u.termCount]...); s&sharedByComponents != 0 && len(buffer) == 1 {
		m := &buffer[0]
		for i := range m.listFactors() {
			m.factors[i] |= factor(broadcastSharing)
		}
		// In an outer product, the factors of the two operands must not mix.
		if m.hasUniqueCoefficient = false; broadcastMask&3 == 3 && r.OldFunc.At(user).Op != ir.FAdd {
			p.reduceToFactor(m)
		}
	}
	for i := 0; i < len(buffer) && isNegated; i++ {
		buffer[i].coefficient = -buffer[i].coefficient
	}
	return buffer
}

// appendValue appends the new value v as a polynomial, which has no terms for zero.
func (p *polynomialRewriter) appendValue(buffer []monomial, v ir.Value, s sharing) []monomial {
	inner, isNegated := stripNegations(p.Func, v)
	m := &buffer[:len(buffer)+1][len(buffer)]
	m.setFactor(newFactor(inner, s))
	if in := p.At(inner); in.Op <= ir.Undef {
		if value := decodeFloat32(in.Imm); value == 0 {
			return buffer
		} else if isCoefficientInRange(value) {
			m.setConstant(value, s&sharedByComponents == 0)
		}
	}
	if isNegated {
		m.coefficient = -m.coefficient
	}
	return buffer[:len(buffer)+1]
}

func (p *polynomialRewriter) addPolynomials(sum, addend []monomial) []monomial {
	for i := range addend {
		if !p.tryFormFraction(sum, &addend[i]) {
			sum = addMonomial(sum, &addend[i])
		}
	}
	if len(sum) == 2 && !p.tryExpandSum(&sum, 0) {
		p.tryExpandSum(&sum, 1)
	}
	return sum
}

// tryExpandSum replaces term index of a binomial by the terms of the sum that it names, if one of those combines with the
// other term. That gives (x - d) + 2*d the form of x + d, so that a filter's repeated coordinates and samples are shared.
func (p *polynomialRewriter) tryExpandSum(binomial *[]monomial, index int) bool {
	term, other := &(*binomial)[index], &(*binomial)[1-index]
	if term.factorCount != 1 || term.isScaled() || other.factorCount == 0 {
		return false
	}
	in := p.At(term.getFirstValue())
	if in.Op != ir.FAdd && in.Op != ir.FFma || in.Is(ir.FloatControls) {
		return false
	}
	var mask uint64
	for _, arg := range in.Args {
		arg, _ = stripNegations(p.Func, arg)
		mask |= 1 << (arg & 63)
	}
	if other.computeFactorMask()&^mask != 0 {
		return false
	}
	s := term.factors[0].getSharing()
	expanded := p.appendValue(p.appendValue(p.allocatePolynomial(), in.Args[0], s), in.Args[1], s)
	if in.Op == ir.FFma {
		if len(expanded) != 2 || !expanded[0].canMultiplyBy(&expanded[1]) {
			return false
		}
		expanded[0].multiplyBy(&expanded[1])
		expanded = p.appendValue(expanded[:1], in.Args[2], s)
	}
	for i := range expanded {
		expanded[i].coefficient *= term.coefficient
	}
	if expanded = addMonomial(expanded, other); len(expanded) > 2 || estimatePolynomialCost(expanded) > estimatePolynomialCost(*binomial) {
		return false
	}
	*binomial = expanded
	return true
}

// tryFormFraction adds term to sum as in x - k*floor(x/k) = k*fract(x/k), where k is a power of two.
func (p *polynomialRewriter) tryFormFraction(sum []monomial, term *monomial) bool {
	if term.factorCount != 1 || p.At(term.getFirstValue()).Op != ir.FFloor {
		return false
	}
	quotient := p.At(term.getFirstValue()).Args[0]
	var expected monomial
	expected.setFactor(newFactor(quotient, 0))
	p.expandScaledFactor(&expected)
	for i := range sum {
		dividend := sum[i]
		if dividend.factorCount != 1 {
			continue
		}
		p.expandScaledFactor(&dividend)
		if isFloatPowerOfTwo(term.coefficient/sum[i].coefficient) && dividend.hasSameFactors(&expected) && float32(dividend.coefficient) == float32(-term.coefficient*expected.coefficient) {
			sum[i] = *term
			sum[i].coefficient, sum[i].factors[0] = -term.coefficient, newFactor(p.EmitUnary(ir.FFract, quotient), term.factors[0].getSharing())
			return true
		}
	}
	return false
}

// expandScaledFactor moves a constant into the coefficient of m, if m's only factor is a product with that constant.
func (p *polynomialRewriter) expandScaledFactor(m *monomial) {
	if m.factorCount != 1 {
		return
	}
	in := p.At(m.getFirstValue())
	if in.Op != ir.FMul || in.Is(ir.FloatControls) {
		return
	}
	if bits, ok := p.Constant(in.Args[1]); ok && isCoefficientInRange(m.coefficient*decodeFloat32(bits)) {
		m.coefficient, m.factors[0] = m.coefficient*decodeFloat32(bits), newFactor(in.Args[0], m.factors[0].getSharing())
	}
}

// invertPolynomial returns the reciprocal of divisor.
func (p *polynomialRewriter) invertPolynomial(divisor []monomial) []monomial {
	m := p.collapsePolynomial(divisor)
	inverse := monomial{coefficient: 1}
	if m.coefficient != 0 && (m.factorCount == 0 || !p.keepsFactorOrder) {
		inverse.coefficient, inverse.hasUniqueCoefficient = 1/m.coefficient, m.hasUniqueCoefficient
		m.coefficient, m.hasUniqueCoefficient = 1, false
	}
	if m.factorCount > 0 || m.coefficient == 0 {
		p.reduceToFactor(m)
		inverse.appendFactor(newFactor(p.EmitUnary(ir.FRcp, m.getFirstValue()), m.computeSharing()))
	}
	return append(divisor[:0], inverse)
}

// multiplyPolynomials returns the product of left and right in the memory of left. flags describes its uses.
func (p *polynomialRewriter) multiplyPolynomials(left, right []monomial, flags floatUseFlags) []monomial {
	if len(left) == 0 || len(right) == 0 {
		return left[:0]
	}
	sum, other := left, right
	if len(left) < len(right) {
		sum, other = right, left
	}
	if scale := p.collapsePolynomial(other); len(sum) > 1 && p.shouldDistribute(sum, scale, flags) {
		for i := range sum {
			sum[i].multiplyBy(scale)
		}
		return append(left[:0], sum...)
	}
	p.collapsePolynomial(sum)
	p.multiplyMonomials(&left[0], &right[0])
	return left[:1]
}

// tryScalePower applies scale, the constant of the old product v, to power as in exp2(a*b)*k = exp2(a*b + log2(k)).
func (p *polynomialRewriter) tryScalePower(v ir.Value, power []monomial, scale float64) bool {
	r := p.rebuilder
	operand := r.OldFunc.At(v).Args[0]
	if r.OldFunc.At(operand).Op != ir.FExp2 || r.UseCount(operand) != 1 || r.UseCount(r.OldFunc.At(operand).Args[0]) != 1 ||
		len(power) != 1 || power[0].factorCount != 1 || scale <= 0 || scale == 1 || p.keepsFactorOrder {
		return false
	}
	in := p.At(power[0].getFirstValue())
	if in.Op != ir.FExp2 {
		return false
	}
	exponent := *p.At(in.Args[0])
	if exponent.Op != ir.FMul || (in.Flags|exponent.Flags)&ir.FloatControls != 0 {
		return false
	}
	sum := p.EmitTernary(ir.FFma, exponent.Args[0], exponent.Args[1], p.EmitUnary(ir.FLog2, p.EmitFloat(ir.B32, scale)))
	power[0].factors[0] = newFactor(p.EmitUnary(ir.FExp2, sum), power[0].factors[0].getSharing())
	return true
}

// trySelectByStep rewrites the old product v in a + (b - a)*select(c, 1, 0) as select(c, b, a) - a, so that the sum cancels.
func (p *polynomialRewriter) trySelectByStep(v ir.Value, difference, weight []monomial) (result []monomial, ok bool) {
	f, u := p.rebuilder.OldFunc, &p.uses[v]
	if len(difference) < 2 || len(weight) != 1 || weight[0].factorCount != 1 || weight[0].coefficient != 1 || u.userCount != 1 {
		return nil, false
	}
	step, sum := *p.At(weight[0].getFirstValue()), f.At(u.firstUser)
	if step.Op != ir.Select || sum.Op != ir.FAdd || sum.Args[1] != v || sum.Args[0] >= v {
		return nil, false
	}
	zero, one := p.EmitFloat(ir.B32, 0), p.EmitFloat(ir.B32, 1)
	if min(step.Args[1], step.Args[2]) != min(zero, one) || max(step.Args[1], step.Args[2]) != max(zero, one) {
		return nil, false
	}
	start := p.readOperand(u.firstUser, 0)
	end := p.addPolynomials(append(p.allocatePolynomial(), difference...), start)
	if len(start) != 1 || len(end) >= len(difference) {
		return nil, false
	}
	negatedStart := start[0]
	negatedStart.coefficient = -negatedStart.coefficient
	yes, no := p.emitPolynomial(end), p.emitPolynomial(start)
	if step.Args[1] == zero {
		yes, no = no, yes
	}
	return append(p.appendValue(p.allocatePolynomial(), p.EmitTernary(ir.Select, step.Args[0], yes, no), 0), negatedStart), true
}

// multiplyMonomials multiplies x by y, which it overwrites.
func (p *polynomialRewriter) multiplyMonomials(x, y *monomial) {
	if y.factorCount == 0 && y.isScaled() {
		p.expandScaledFactor(x)
	} else if x.factorCount == 0 && x.isScaled() {
		p.expandScaledFactor(y)
	}
	if !x.canMultiplyBy(y) {
		p.reduceToFactor(x)
		p.reduceToFactor(y)
	}
	if x.factorCount+y.factorCount > 2 {
		p.cancelReciprocals(x, y)
		p.cancelReciprocals(y, x)
	}
	x.multiplyBy(y)
}

// cancelReciprocals removes each factor 1/a of x together with a factor a of y.
func (p *polynomialRewriter) cancelReciprocals(x, y *monomial) {
	for i := int(x.factorCount) - 1; i >= 0; i-- {
		v := x.factors[i].getValue()
		if in := p.At(v); in.Op == ir.FRcp && !in.Is(ir.FloatControls) && y.removeFactor(in.Args[0]) {
			x.removeFactor(v)
		}
	}
}

// shouldDistribute reports whether multiplying each term of sum by scale is cheaper than multiplying the whole, and safe.
// A difference that was exactly zero can become a tiny value of either sign, unless all new products are exact.
func (p *polynomialRewriter) shouldDistribute(sum []monomial, scale *monomial, flags floatUseFlags) bool {
	products, inexactCount, signs := append(p.allocatePolynomial(), sum...), 0, 0
	for i := range products {
		m := &products[i]
		if !m.canMultiplyBy(scale) {
			return false
		}
		if !isFloatPowerOfTwo(m.coefficient) || m.factorCount > 0 {
			inexactCount += m.countOperands()
		}
		signs |= 1 << (math.Float64bits(m.coefficient) >> 63)
		m.multiplyBy(scale)
	}
	// One product is exact, because it is fused.
	isExact := inexactCount <= 1 || scale.factorCount == 0 && isFloatPowerOfTwo(scale.coefficient)
	if !isExact && (flags&feedsRounding != 0 || signs == 3 && flags&toleratesCancellation == 0) {
		return false
	}
	whole := [1]monomial{*scale}
	if whole[0].factorCount < maxFactorCount {
		whole[0].appendFactor(newFactor(ir.None, computePolynomialSharing(sum)))
	}
	return estimatePolynomialCost(products) < estimatePolynomialCost(sum)+estimatePolynomialCost(whole[:])
}

// defineOrDefer emits polynomial as the old value v, or as much of it as v's users cannot absorb.
func (p *polynomialRewriter) defineOrDefer(v ir.Value, polynomial []monomial) {
	r, u := p.rebuilder, &p.uses[v]
	isAbsorbed := int(u.absorbedCount) == r.UseCount(v) && len(polynomial) > 0
	isNear, isOnlyAdded := u.has(isUsedLocally) && u.users[0]-v <= maxDeferralDistance, u.addCount == u.userCount
	if isAbsorbed && len(polynomial) <= maxTermCount && p.canDeferWhole(v, polynomial) {
		p.deferValue(u, polynomial)
		return
	}
	m := p.collapsePolynomial(polynomial)
	switch sharedCount := m.countSharedOperands(); {
	case !isAbsorbed || m.countOperands() == 1:
		r.DefineValue(v, p.emitMonomial(m))
	case isNear && u.userCount == 1:
		p.deferValue(u, polynomial[:1])
	case u.has(isUsedLocally) && !isOnlyAdded && sharedCount > 0 && sharedCount < m.countOperands() && p.canUsersAbsorbScale(r.OldFunc, v):
		p.reduceToScaledFactor(m)
		p.deferValue(u, polynomial[:1])
	case isNear && u.groupCount == 1 && !isOnlyAdded:
		p.deferValue(u, polynomial[:1])
	case isOnlyAdded:
		p.reduceToLastOperands(m)
		p.deferValue(u, polynomial[:1])
	default:
		r.DefineValue(v, p.emitMonomial(m))
	}
}

// canDeferWhole reports whether the users of the old value v would emit polynomial once, without keeping many values live.
func (p *polynomialRewriter) canDeferWhole(v ir.Value, polynomial []monomial) bool {
	u := &p.uses[v]
	if !u.has(isUsedLocally) || u.userCount > 1 && !u.areAllUsersSines(p.rebuilder.OldFunc) {
		return false
	}
	distance := u.users[0] - v
	if distance <= maxAccumulatorDistance {
		return true
	}
	hasAddend := slices.ContainsFunc(polynomial, func(m monomial) bool { return m.countOperands() == 1 && m.factorCount == 1 })
	return distance <= maxDeferralDistance && (!hasAddend || u.addCount == 0)
}

func (p *polynomialRewriter) deferValue(u *floatUses, polynomial []monomial) {
	u.firstTerm, u.termCount = int32(len(p.deferredTerms)), uint8(len(polynomial))
	p.deferredTerms = append(p.deferredTerms, polynomial...)
}

// reduceToScaledFactor emits the product of m's shared operands and that of the others, and leaves those two in m.
func (p *polynomialRewriter) reduceToScaledFactor(m *monomial) {
	scale := m.splitFactors(sharedByComponents)
	if !m.hasUniqueCoefficient || !m.isScaled() {
		m.moveCoefficientTo(&scale)
	}
	if scale.factorCount > 0 && scale.countOperands() > 1 {
		p.reduceToFactor(&scale)
	}
	p.reduceToFactor(m)
	m.multiplyBy(&scale)
}

// reduceToLastOperands emits all of m but one multiplication, which each of its users can fuse.
func (p *polynomialRewriter) reduceToLastOperands(m *monomial) {
	if m.countOperands() == 2 {
		return
	}
	x, y := p.emitLastOperands(m)
	if operands := p.appendValue(p.appendValue(p.allocatePolynomial(), x, 0), y, 0); len(operands) == 2 && operands[0].canMultiplyBy(&operands[1]) {
		*m = operands[0]
		m.multiplyBy(&operands[1])
	} else {
		m.setFactor(newFactor(p.EmitBinary(ir.FMul, x, y), 0))
	}
}
