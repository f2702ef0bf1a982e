package opt

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// sharing says what an operation on a value may have in common with others. That of a result is the intersection of its operands'.
type sharing uint8

const (
	// sharedByUses is for a value with many uses.
	sharedByUses sharing = 1 << iota
	// sharedByComponents is for the scalar operand of a vector operation, which also has sharedByUses. It counts as shared.
	sharedByComponents
	// sharedByIterations is for an invariant of the innermost loop.
	sharedByIterations

	broadcastSharing = sharedByUses | sharedByComponents
	fullSharing      = broadcastSharing | sharedByIterations
	sharingBitCount  = 3
)

// factor is a value of the new function, above its sharing.
type factor uint32

func newFactor(v ir.Value, s sharing) factor { return factor(v)<<sharingBitCount | factor(s) }

func (f factor) getValue() ir.Value { return ir.Value(f >> sharingBitCount) }

func (f factor) getSharing() sharing { return sharing(f) & fullSharing }

// getRank orders factors by how many other products are likely to have them.
func (f factor) getRank() sharing { return sharing(f) & broadcastSharing }

func (f factor) has(s sharing) bool { return sharing(f)&s != 0 }

const (
	maxFactorCount = 6
	// maxTermCount bounds a deferred polynomial, and with it the live ranges that deferring extends.
	maxTermCount = 4
	// Coefficients stay far inside the range of normal floats.
	maxCoefficient, minCoefficient = 1e30, 1e-30
	// maxFoldedAddend excludes the large constants that shaders add and subtract in order to round.
	maxFoldedAddend = 256
)

// monomial is a constant coefficient times a product of 32-bit floats. A polynomial is a slice of them.
type monomial struct {
	coefficient float64
	factors     [maxFactorCount]factor
	factorCount uint8
	// hasUniqueCoefficient is set if the coefficient may differ between the components of a vector.
	hasUniqueCoefficient bool
}

// setFactor makes m the factor f alone. It writes the fields in place, since copying a new struct stalls store forwarding.
func (m *monomial) setFactor(f factor) {
	m.coefficient, m.factors[0], m.factorCount, m.hasUniqueCoefficient = 1, f, 1, false
}

// setConstant makes m a constant.
func (m *monomial) setConstant(c float64, isUnique bool) {
	m.coefficient, m.factorCount, m.hasUniqueCoefficient = c, 0, isUnique
}

// getFirstValue returns the value of the first factor.
func (m *monomial) getFirstValue() ir.Value { return m.factors[0].getValue() }

// computeFactorMask returns a set that has a bit for each factor, and may have false positives.
func (m *monomial) computeFactorMask() (mask uint64) {
	for _, f := range m.listFactors() {
		mask |= 1 << (f.getValue() & 63)
	}
	return mask
}

func (m *monomial) listFactors() []factor { return m.factors[:m.factorCount] }

func (m *monomial) appendFactor(f factor) {
	m.factors[m.factorCount] = f
	m.factorCount++
}

func (m *monomial) findFactor(v ir.Value) int {
	for i, f := range m.listFactors() {
		if f.getValue() == v {
			return i
		}
	}
	return -1
}

// removeFactor divides by one occurrence of v, and reports whether there was one.
func (m *monomial) removeFactor(v ir.Value) bool {
	i := m.findFactor(v)
	if i >= 0 {
		copy(m.factors[i:], m.factors[i+1:])
		m.factorCount--
	}
	return i >= 0
}

// divideBy removes the factors of divisor, which m must have.
func (m *monomial) divideBy(divisor *monomial) {
	for _, f := range divisor.listFactors() {
		m.removeFactor(f.getValue())
	}
}

// intersectFactors removes the factors that other lacks.
func (m *monomial) intersectFactors(other monomial) {
	factors := m.listFactors()
	m.factorCount = 0
	for _, f := range factors {
		if other.removeFactor(f.getValue()) {
			m.appendFactor(f)
		}
	}
}

func (m *monomial) hasSameFactors(other *monomial) bool {
	if m.factorCount != other.factorCount || m.factorCount > 0 && other.findFactor(m.getFirstValue()) < 0 {
		return false
	}
	common := *m
	common.intersectFactors(*other)
	return common.factorCount == m.factorCount
}

// isScaled reports whether the coefficient needs a multiplication.
func (m *monomial) isScaled() bool { return float32(math.Abs(m.coefficient)) != 1 }

// countOperands returns the number of values that the monomial multiplies, its coefficient included.
func (m *monomial) countOperands() int {
	if m.factorCount == 0 || m.isScaled() {
		return int(m.factorCount) + 1
	}
	return int(m.factorCount)
}

// countSharedOperands returns how many of those are shared.
func (m *monomial) countSharedOperands() (count int) {
	for _, f := range m.listFactors() {
		if f.has(sharedByComponents) {
			count++
		}
	}
	if !m.hasUniqueCoefficient && (m.factorCount == 0 || m.isScaled()) {
		count++
	}
	return count
}

// countInvariantOperands returns how many of them are loop-invariant, in a monomial that has such a factor.
func (m *monomial) countInvariantOperands() (count int) {
	for _, f := range m.listFactors() {
		if f.has(sharedByIterations) {
			count++
		}
	}
	if count > 0 && m.isScaled() {
		count++
	}
	return count
}

// splitFactors moves the factors that have the sharing s to a new monomial.
func (m *monomial) splitFactors(s sharing) monomial {
	selected, factors := monomial{coefficient: 1}, m.listFactors()
	m.factorCount = 0
	for _, f := range factors {
		if f.has(s) {
			selected.appendFactor(f)
		} else {
			m.appendFactor(f)
		}
	}
	return selected
}

// moveCoefficientTo exchanges the coefficient with that of other, which must be 1.
func (m *monomial) moveCoefficientTo(other *monomial) {
	other.coefficient, other.hasUniqueCoefficient, m.coefficient, m.hasUniqueCoefficient = m.coefficient, m.hasUniqueCoefficient, 1, false
}

func (m *monomial) computeSharing() sharing {
	s := fullSharing
	if m.hasUniqueCoefficient && (m.factorCount == 0 || m.isScaled()) {
		s = sharedByIterations
	}
	for _, f := range m.listFactors() {
		s &= f.getSharing()
	}
	return s
}

func computePolynomialSharing(polynomial []monomial) sharing {
	s := fullSharing
	for i := range polynomial {
		s &= polynomial[i].computeSharing()
	}
	return s
}

func isCoefficientInRange(c float64) bool {
	return math.Abs(c) < maxCoefficient && math.Abs(c) > minCoefficient
}

func isFloatPowerOfTwo(c float64) bool { return math.Float32bits(float32(c))<<9 == 0 }

func (m *monomial) canMultiplyBy(other *monomial) bool {
	return m.factorCount+other.factorCount <= maxFactorCount && isCoefficientInRange(m.coefficient*other.coefficient)
}

func (m *monomial) multiplyBy(other *monomial) {
	m.coefficient *= other.coefficient
	m.hasUniqueCoefficient = m.hasUniqueCoefficient || other.hasUniqueCoefficient
	for _, f := range other.listFactors() {
		m.appendFactor(f)
	}
}

// addMonomial appends term to polynomial, or combines it with the term that has the same factors.
func addMonomial(polynomial []monomial, term *monomial) []monomial {
	for i := range polynomial {
		like := &polynomial[i]
		if !like.hasSameFactors(term) {
			continue
		}
		sum := like.coefficient + term.coefficient
		if float32(like.coefficient) == float32(-term.coefficient) {
			return slices.Delete(polynomial, i, i+1)
		}
		if isCoefficientInRange(sum) && (term.factorCount > 0 || max(math.Abs(like.coefficient), math.Abs(term.coefficient)) < maxFoldedAddend) {
			like.coefficient, like.hasUniqueCoefficient = sum, like.hasUniqueCoefficient || term.hasUniqueCoefficient
			return polynomial
		}
	}
	return append(polynomial, *term)
}

// The cost of an instruction, and its share if all components of a typical vector use it.
const (
	uniqueInstrCost = 3
	sharedInstrCost = 1
)

// estimatePolynomialCost returns the cost of evaluating polynomial as it stands, where each product fuses with one addition.
// Operations on loop invariants are free.
func estimatePolynomialCost(polynomial []monomial) (cost int) {
	addendCount, sharedAddendCount, hasSharedProduct := 0, 0, false
	hasInvariantTerm, invariantSharing := false, fullSharing
	for i := range polynomial {
		m := &polynomial[i]
		if count := m.countInvariantOperands(); count == m.countOperands() {
			hasInvariantTerm, invariantSharing = true, invariantSharing&m.computeSharing()
			continue
		} else if count > 1 {
			hoisted := *m
			invariants := hoisted.splitInvariants()
			hoisted.appendFactor(newFactor(ir.None, invariants.computeSharing()))
			m = &hoisted
		}
		count, sharedCount := m.countOperands(), m.countSharedOperands()
		cost += sharedInstrCost * max(sharedCount-1, 0)
		switch {
		case count == 1 && sharedCount == 1:
			sharedAddendCount++
		case count == sharedCount:
			hasSharedProduct = true
		case count == 1:
			addendCount++
		default:
			cost += uniqueInstrCost * (count - max(sharedCount, 1))
		}
	}
	if hasInvariantTerm && invariantSharing&sharedByComponents != 0 {
		sharedAddendCount++
	} else if hasInvariantTerm {
		addendCount++
	}
	if sharedAddendCount > 0 || hasSharedProduct {
		addendCount++
	}
	return cost + sharedInstrCost*max(sharedAddendCount-1, 0) + uniqueInstrCost*max(addendCount-1, 0)
}

// splitInvariants moves the loop-invariant operands to a new monomial.
func (m *monomial) splitInvariants() monomial {
	invariants := m.splitFactors(sharedByIterations)
	m.moveCoefficientTo(&invariants)
	return invariants
}
