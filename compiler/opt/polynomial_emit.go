package opt

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// polynomialEmitter emits the instructions that evaluate polynomials.
type polynomialEmitter struct {
	*ir.Builder
	// keepsFactorOrder is set for a value that is rounded to an integer, where a quotient of integers must stay exact.
	keepsFactorOrder bool
	// currentLoop is the innermost old Loop around the instruction being copied, or None.
	currentLoop ir.Value
	// scratchTerms holds the polynomials of that instruction.
	scratchTerms []monomial
}

// allocatePolynomial returns an empty polynomial that can hold the sum of two deferred ones.
func (e *polynomialEmitter) allocatePolynomial() []monomial {
	start, end := len(e.scratchTerms), len(e.scratchTerms)+2*maxTermCount
	e.scratchTerms = slices.Grow(e.scratchTerms, end-start)[:end]
	return e.scratchTerms[start:start:end]
}

// emitPolynomial returns the value of polynomial, which it overwrites.
func (e *polynomialEmitter) emitPolynomial(polynomial []monomial) ir.Value {
	return e.emitMonomial(e.collapsePolynomial(polynomial))
}

// collapsePolynomial emits the additions of polynomial, and returns it as one product in its first element.
func (e *polynomialEmitter) collapsePolynomial(polynomial []monomial) *monomial {
	if len(polynomial) != 1 {
		e.collapseSum(polynomial)
	}
	return &polynomial[:1][0]
}

func (e *polynomialEmitter) collapseSum(polynomial []monomial) {
	if len(polynomial) == 0 {
		polynomial[:1][0].setConstant(0, false)
		return
	}
	if polynomial = e.extractCommonFactors(polynomial); len(polynomial) == 1 {
		return
	}
	scale, isScaleUnique := extractCommonCoefficient(polynomial)
	if e.currentLoop != ir.None {
		polynomial = e.mergeTerms(polynomial, sharedByIterations)
	}
	polynomial = e.mergeTerms(polynomial, sharedByComponents)
	s := computePolynomialSharing(polynomial)
	sum := e.emitSum(polynomial)
	polynomial[0].setConstant(scale, isScaleUnique)
	polynomial[0].appendFactor(newFactor(sum, s))
}

// extractCommonCoefficient divides polynomial by the coefficient that all of its terms have, up to their signs, and returns it.
func extractCommonCoefficient(polynomial []monomial) (common float64, isUnique bool) {
	common, isAllNegative := math.Abs(polynomial[0].coefficient), true
	for i := range polynomial {
		m := &polynomial[i]
		if m.factorCount == 0 || float32(math.Abs(m.coefficient)) != float32(common) {
			return 1, false
		}
		isAllNegative, isUnique = isAllNegative && m.coefficient < 0, isUnique || m.hasUniqueCoefficient
	}
	if isAllNegative {
		common = -common
	}
	for i := range polynomial {
		polynomial[i].coefficient, polynomial[i].hasUniqueCoefficient = math.Copysign(1, polynomial[i].coefficient*common), false
	}
	return common, isUnique
}

// extractCommonFactors rewrites a*b + a*c as a*(b + c) wherever that saves instructions.
func (e *polynomialEmitter) extractCommonFactors(polynomial []monomial) []monomial {
	var seenMask, triedMask uint64
	for i := range polynomial {
		mask := polynomial[i].computeFactorMask()
		for _, f := range polynomial[i].listFactors() {
			if bit := uint64(1) << (f.getValue() & 63); seenMask&^triedMask&bit != 0 {
				if factored, ok := e.tryExtractFactor(polynomial, f.getValue()); ok {
					return e.extractCommonFactors(factored)
				}
				triedMask |= bit
			}
		}
		seenMask |= mask
	}
	return polynomial
}

// tryExtractFactor replaces the terms that have the factor v by one product, if that is cheaper.
func (e *polynomialEmitter) tryExtractFactor(polynomial []monomial, v ir.Value) (factored []monomial, ok bool) {
	quotient, rest, productIndex := e.allocatePolynomial(), e.allocatePolynomial(), 0
	for i := range polynomial {
		if polynomial[i].findFactor(v) < 0 {
			rest = append(rest, polynomial[i])
		} else if quotient = append(quotient, polynomial[i]); len(quotient) == 1 {
			productIndex, rest = len(rest), append(rest, polynomial[i])
		} else {
			rest[productIndex].intersectFactors(polynomial[i])
		}
	}
	product := &rest[productIndex]
	if product.coefficient, product.hasUniqueCoefficient = 1, false; len(quotient) < 2 || product.factorCount == maxFactorCount {
		return nil, false
	}
	for i := range quotient {
		quotient[i].divideBy(product)
	}
	common := *product
	product.appendFactor(newFactor(ir.None, computePolynomialSharing(quotient)))
	// At equal cost, a factor of the whole sum is extracted, since a later product may absorb it.
	saving := estimatePolynomialCost(polynomial) - estimatePolynomialCost(quotient) - estimatePolynomialCost(rest)
	if saving < 0 || saving == 0 && (len(rest) > 1 || common.computeSharing()&sharedByComponents == 0) {
		return nil, false
	}
	*product = *e.collapsePolynomial(quotient)
	if !product.canMultiplyBy(&common) {
		e.reduceToFactor(product)
	}
	product.multiplyBy(&common)
	return polynomial[:copy(polynomial, rest)], true
}

// mergeTerms adds the terms that have the sharing s first, so that their sum can be shared or hoisted.
func (e *polynomialEmitter) mergeTerms(polynomial []monomial, s sharing) []monomial {
	count := 0
	for i := range polynomial {
		if polynomial[i].computeSharing()&s != 0 {
			count++
		}
	}
	if count < 2 || count == len(polynomial) {
		return polynomial
	}
	selected, rest := e.allocatePolynomial(), polynomial[:0]
	for i := range polynomial {
		if polynomial[i].computeSharing()&s != 0 {
			selected = append(selected, polynomial[i])
		} else {
			rest = append(rest, polynomial[i])
		}
	}
	return append(rest, *e.collapsePolynomial(selected))
}

// findFirstAddend returns the term that starts a chain of FMAs: one that needs no multiplication of its own, if there is one.
func findFirstAddend(polynomial []monomial) (index int) {
	bestScore := 0
	for i := range polynomial {
		score := 0
		switch m := &polynomial[i]; {
		case m.factorCount == 0:
			score = 2
		case m.countOperands() == 1 || m.computeSharing()&sharedByIterations != 0:
			return i
		case m.computeSharing()&sharedByComponents != 0:
			score = 1
		}
		if score > bestScore {
			index, bestScore = i, score
		}
	}
	return index
}

func (e *polynomialEmitter) emitSum(polynomial []monomial) ir.Value {
	first := findFirstAddend(polynomial)
	sum := e.emitMonomial(&polynomial[first])
	for i := range polynomial {
		if i == first {
			continue
		}
		if x, y := e.emitLastOperands(&polynomial[i]); y == ir.None {
			sum = e.EmitBinary(ir.FAdd, sum, x)
		} else {
			sum = e.EmitTernary(ir.FFma, x, y, sum)
		}
	}
	return sum
}

func (e *polynomialEmitter) emitMonomial(m *monomial) ir.Value {
	x, y := e.emitLastOperands(m)
	if y == ir.None {
		return x
	}
	return e.EmitBinary(ir.FMul, x, y)
}

// reduceToFactor emits m, and replaces it by its value.
func (e *polynomialEmitter) reduceToFactor(m *monomial) {
	s := m.computeSharing()
	m.setFactor(newFactor(e.emitMonomial(m), s))
}

// emitLastOperands emits all multiplications of m but the last, and returns that one's operands. y is None if there is none.
func (e *polynomialEmitter) emitLastOperands(m *monomial) (x, y ir.Value) {
	if m.factorCount == 0 {
		return e.EmitFloat(ir.B32, m.coefficient), ir.None
	}
	switch {
	case m.countOperands() > 2:
		x, y = e.emitLeadingProducts(m)
	case m.isScaled():
		x, y = m.getFirstValue(), e.EmitFloat(ir.B32, m.coefficient)
	case m.factorCount == 2:
		x, y = m.getFirstValue(), m.factors[1].getValue()
	default:
		x = m.getFirstValue()
	}
	switch {
	case m.isScaled() || m.coefficient > 0:
		return x, y
	case y == ir.None:
		return e.EmitUnary(ir.FNeg, x), y
	}
	return x, e.EmitUnary(ir.FNeg, y)
}

// emitLeadingProducts is emitLastOperands for three or more operands, and ignores a coefficient of -1. It multiplies loop
// invariants first, and then in descending order of rank, so that code motion and value numbering share the first products.
func (e *polynomialEmitter) emitLeadingProducts(m *monomial) (x, y ir.Value) {
	if count := m.countInvariantOperands(); count > 1 && count < m.countOperands() && !e.keepsFactorOrder {
		invariants := m.splitInvariants()
		e.reduceToFactor(&invariants)
		m.appendFactor(invariants.factors[0])
	}
	factors := m.listFactors()
	coefficientIndex := len(factors) // the number of factors before the coefficient
	if !e.keepsFactorOrder {
		sortFactors(factors)
		for factors[coefficientIndex-1].getRank() < factors[0].getRank() && (!m.hasUniqueCoefficient || factors[0].getRank() == sharedByUses) {
			coefficientIndex--
		}
	}
	x = factors[0].getValue()
	multiply := func(operand ir.Value) {
		if y != ir.None {
			x = e.EmitBinary(ir.FMul, x, y)
		}
		y = operand
	}
	for i := 1; i <= len(factors); i++ {
		if i == coefficientIndex && m.isScaled() {
			multiply(e.EmitFloat(ir.B32, m.coefficient))
		}
		if i < len(factors) {
			multiply(factors[i].getValue())
		}
	}
	return x, y
}

// sortFactors orders by descending rank, and then by value.
func sortFactors(factors []factor) {
	for i := 1; i < len(factors); i++ {
		for j := i; j > 0 && (factors[j].getRank() > factors[j-1].getRank() || factors[j].getRank() == factors[j-1].getRank() && factors[j] < factors[j-1]); j-- {
			factors[j], factors[j-1] = factors[j-1], factors[j]
		}
	}
}
