package amber

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/shaderbench/shaderbench/bench/workload"
)

// tolerance is the maximum absolute or relative error of a value.
type tolerance struct {
	maxError  float64
	isPercent bool
}

// Amber's defaults.
var (
	defaultValueTolerance = tolerance{1e-6, true}
	defaultPixelTolerance = tolerance{0.002, false}
)

func (t tolerance) acceptsDifference(got, expected float64) bool {
	if math.IsNaN(got) || math.IsNaN(expected) {
		return math.IsNaN(got) == math.IsNaN(expected)
	}
	limit := t.maxError
	if t.isPercent {
		limit *= math.Abs(expected) / 100
	}
	return got == expected || !math.IsInf(expected, 0) && math.Abs(got-expected) <= limit
}

func (p *parser) parseTolerances() []tolerance {
	var list []tolerance
	if p.acceptKeyword("TOLERANCE") {
		for p.isAtNumber() || list == nil {
			token, percent := strings.CutSuffix(p.nextToken(), "%")
			list = append(list, tolerance{p.parseFloatLiteral(token), percent})
		}
	}
	if len(list) > 4 {
		p.failf("TOLERANCE has %d values, but takes at most 4", len(list))
	}
	return list
}

func (p *parser) parseExpect() workload.Command {
	b := p.lookUpBuffer()
	switch kind := p.parseEnum("EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER", "IDX"); kind {
	case 0:
		return &bufferExpectation{SourceLine: p.getSourceLine(), actual: b, expected: p.lookUpBuffer()}
	case 1, 2:
		e := &bufferExpectation{SourceLine: p.getSourceLine(), actual: b, expected: p.lookUpBuffer(), computeDistance: computeRMSE}
		if kind == 2 {
			e.computeDistance = computeHistogramEMD
		}
		p.requireKeyword("TOLERANCE")
		e.maxDistance = float64(p.parseFloat())
		return e
	}
	offset := p.parseNonNegative("an offset")
	if p.isAtNumber() {
		return p.parsePixelExpectation(b, offset)
	}
	e := &valueExpectation{SourceLine: p.getSourceLine(), buffer: b, offset: offset, tolerances: p.parseTolerances()}
	e.operator = comparisonOperator(p.parseEnum(comparisonOperatorNames...))
	if e.tolerances != nil && e.operator != compareEqual {
		p.failf("TOLERANCE is valid only with EQ, not %s", comparisonOperatorNames[e.operator])
	}
	for p.peekToken() != "" || e.expectedValues == nil {
		e.expectedValues = append(e.expectedValues, p.parseFieldValue(b.Type.Fields[len(e.expectedValues)%len(b.Type.Fields)]))
	}
	return e
}

type comparisonOperator int

const (
	compareEqual comparisonOperator = iota
	compareNotEqual
	compareLess
	compareLessOrEqual
	compareGreater
	compareGreaterOrEqual
)

var comparisonOperatorNames = []string{"EQ", "NE", "LT", "LE", "GT", "GE"}

type valueExpectation struct {
	workload.SourceLine
	buffer         *workload.Buffer
	offset         int
	operator       comparisonOperator
	tolerances     []tolerance
	expectedValues []uint64
}

func (e *valueExpectation) Check(contents func(*workload.Buffer) []byte) error {
	data, t := contents(e.buffer), e.buffer.Type
	for i, expected := range e.expectedValues {
		f, element := t.Fields[i%len(t.Fields)], e.offset+i/len(t.Fields)*t.Stride
		if element+f.Offset+f.Size > len(data) {
			return fmt.Errorf("buffer %s: offset %d is out of range for its size of %d bytes", e.buffer.Name, element+f.Offset, len(data))
		}
		if got := f.Load(data[element:]); !e.isSatisfied(f, selectTolerance(e.tolerances, i%len(t.Fields)), got, expected) {
			return fmt.Errorf("buffer %s, offset %d: got %s, expected %s %s",
				e.buffer.Name, element+f.Offset, f.FormatValue(got), comparisonOperatorNames[e.operator], f.FormatValue(expected))
		}
	}
	return nil
}

// selectTolerance returns a component's tolerance, or nil for the default. A single one applies to all components.
func selectTolerance(tolerances []tolerance, component int) *tolerance {
	switch {
	case len(tolerances) == 1:
		return &tolerances[0]
	case component < len(tolerances):
		return &tolerances[component]
	}
	return nil
}

func (e *valueExpectation) isSatisfied(f workload.Field, limit *tolerance, got, expected uint64) bool {
	x, y := f.DecodeNumber(got), f.DecodeNumber(expected)
	same, order := got == expected, cmp.Compare(got, expected)
	switch f.NumericType {
	case workload.Signed:
		order = cmp.Compare(int64(got), int64(expected))
	case workload.Float:
		same, order = defaultValueTolerance.acceptsDifference(x, y), cmp.Compare(x, y)
	}
	if limit != nil {
		same = limit.acceptsDifference(x, y)
	}
	if e.operator > compareNotEqual && (math.IsNaN(x) || math.IsNaN(y)) {
		return false
	}
	return [...]bool{same, !same, order < 0, order <= 0, order > 0, order >= 0}[e.operator]
}

type pixelExpectation struct {
	workload.SourceLine
	buffer              *workload.Buffer
	x, y, width, height int
	// expectedColor has 3 or 4 channels, from 0 to 1.
	expectedColor []float64
	tolerances    [4]tolerance
}

func (p *parser) parsePixelExpectation(b *workload.Buffer, x int) workload.Command {
	e := &pixelExpectation{SourceLine: p.getSourceLine(), buffer: b, x: x, y: p.parseNonNegative("a row")}
	p.requireKeyword("SIZE")
	e.width, e.height = p.parseInteger("a width", 1, MaxBufferBytes), p.parseInteger("a height", 1, maxImageDimension)
	for range 3 + p.parseEnum("EQ_RGB", "EQ_RGBA") {
		e.expectedColor = append(e.expectedColor, float64(p.parseColorChannel()))
	}
	parsed := p.parseTolerances()
	for i := range e.tolerances {
		e.tolerances[i] = *cmp.Or(selectTolerance(parsed, i), &defaultPixelTolerance)
	}
	if b.Type.Format == nil {
		p.failf("buffer %s has no pixel format", b.Name)
	}
	return e
}

func (p *parser) parseColorChannel() float32 {
	return float32(p.parseInteger("a colour value", 0, 255)) / 255
}

func (e *pixelExpectation) Check(contents func(*workload.Buffer) []byte) error {
	b, data := e.buffer, contents(e.buffer)
	if e.x+e.width > b.Width || e.y+e.height > b.Height {
		return fmt.Errorf("the %dx%d rectangle at %d,%d is outside image %s, which is %dx%d", e.width, e.height, e.x, e.y, b.Name, b.Width, b.Height)
	}
	var lastMatch []byte
	for y := e.y; y < e.y+e.height; y++ {
		for x := e.x; x < e.x+e.width; x++ {
			pixel := data[(y*b.Width+x)*b.Type.Stride:][:b.Type.Stride]
			if bytes.Equal(pixel, lastMatch) {
				continue
			}
			for i, c := range b.Type.Format.Components {
				if int(c.Channel) >= len(e.expectedColor) {
					continue
				}
				if got, expected := b.Type.DecodeChannel(i, pixel), e.expectedColor[c.Channel]; !e.tolerances[c.Channel].acceptsDifference(got, expected) {
					return fmt.Errorf("image %s, pixel %d,%d: %c is %.4g, expected %.4g", b.Name, x, y, "RGBA"[c.Channel], 255*got, 255*expected)
				}
			}
			lastMatch = pixel
		}
	}
	return nil
}

type bufferExpectation struct {
	workload.SourceLine
	actual, expected *workload.Buffer
	// computeDistance is nil when the bytes must be equal.
	computeDistance func(t *workload.ElementType, a, b []byte) float64
	maxDistance     float64
}

func (e *bufferExpectation) Check(contents func(*workload.Buffer) []byte) error {
	got, expected := contents(e.actual), contents(e.expected)
	if len(got) != len(expected) || e.actual.Type.Stride != e.expected.Type.Stride {
		return fmt.Errorf("buffers %s and %s differ in size or type", e.actual.Name, e.expected.Name)
	}
	if e.computeDistance == nil {
		return e.actual.FindMismatch(got, expected, e.expected.Name)
	}
	if d := e.computeDistance(e.actual.Type, got, expected); d > e.maxDistance || math.IsNaN(d) {
		return fmt.Errorf("buffers %s and %s have a distance of %.4g, which exceeds TOLERANCE %.4g", e.actual.Name, e.expected.Name, d, e.maxDistance)
	}
	return nil
}

func computeRMSE(t *workload.ElementType, a, b []byte) float64 {
	sum, n := 0.0, 0
	for offset := 0; offset < len(a); offset += t.Stride {
		for _, f := range t.Fields {
			d := f.DecodeNumber(f.Load(a[offset:])) - f.DecodeNumber(f.Load(b[offset:]))
			sum, n = sum+d*d, n+1
		}
	}
	return math.Sqrt(sum / float64(max(n, 1)))
}

// computeHistogramEMD returns the largest earth mover's distance between the histograms of any one byte of the elements.
func computeHistogramEMD(t *workload.ElementType, a, b []byte) float64 {
	const bins = 256
	maxDistance := 0.0
	for channel := range t.Stride {
		var difference [bins]float64
		for offset := channel; offset < len(a); offset += t.Stride {
			difference[a[offset]]++
			difference[b[offset]]--
		}
		cumulative, distance := 0.0, 0.0
		for _, s := range difference {
			cumulative += s
			distance += math.Abs(cumulative)
		}
		maxDistance = max(maxDistance, distance/bins/float64(max(len(a)/t.Stride, 1)))
	}
	return maxDistance
}
