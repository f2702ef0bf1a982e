package amber

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/workload"
)

func (p *parser) newBuffer(name string) *workload.Buffer {
	b := &workload.Buffer{Name: name, Dim: texture.Dim2D, Height: 1, Depth: 1, MipLevelCount: 1}
	declareName(p, p.buffers, "buffer", name, b)
	p.workload.Buffers = append(p.workload.Buffers, b)
	return b
}

func (p *parser) parseFormat() *texture.Format {
	format, err := texture.ParseFormat(p.requireToken("a format"))
	if err != nil {
		p.failf("%.60v", err)
	}
	return format
}

// parseBuffer reads a BUFFER or IMAGE statement.
func (p *parser) parseBuffer() {
	b := p.newBuffer(p.requireToken("the buffer's name"))
	var types typeLayouts
	if p.parseEnum("DATA_TYPE", "FORMAT") == 0 {
		types = p.parseDataType()
	} else {
		t := workload.NewTexelType(p.parseFormat())
		types = typeLayouts{t, t}
	}
	b.Type = types[std430]
	for p.parseBufferOption(b, types) {
	}
	p.chargeBufferBudget(b)
	switch token := p.nextToken(); token {
	case "":
	case "DATA":
		p.setBufferData(b, p.parseValues(b.Type, p.parseUntilEnd))
	case "FILL":
		p.parseFill(b)
	case "SERIES_FROM":
		p.parseSeries(b)
	case "FILE":
		p.parseBufferFile(b)
	default:
		p.failUnexpectedToken("SIZE, DATA, FILL, SERIES_FROM or FILE", token)
	}
}

func (p *parser) parseBufferOption(b *workload.Buffer, types typeLayouts) bool {
	switch {
	case p.acceptKeyword("STD140"):
		b.Type = types[std140]
	case p.acceptKeyword("STD430"):
		b.Type = types[std430]
	case p.acceptKeyword("SIZE"), p.acceptKeyword("WIDTH"):
		b.Width = p.parseInteger("a size", 1, MaxBufferBytes)
	case p.acceptKeyword("HEIGHT"):
		b.Height = p.parseInteger("a height", 1, maxImageDimension)
	case p.acceptKeyword("DEPTH"):
		b.Depth = p.parseInteger("a depth", 1, maxImageDimension)
	case p.acceptKeyword("MIP_LEVELS"):
		b.MipLevelCount = p.parseInteger("a number of levels", 1, int64(bits.Len(maxImageDimension)))
	case p.acceptKeyword("SAMPLES"):
		if p.parseInteger("a number of samples", 1, 64) > 1 {
			p.markUnsupported("multisampling")
		}
	case p.acceptKeyword("DIM_1D"):
		b.Dim = texture.Dim1D
	case p.acceptKeyword("DIM_2D"):
		b.Dim = texture.Dim2D
	case p.acceptKeyword("DIM_3D"):
		b.Dim = texture.Dim3D
	default:
		return false
	}
	return true
}

// chargeBufferBudget counts a buffer against the script's limit once its size is known.
func (p *parser) chargeBufferBudget(b *workload.Buffer) {
	p.chargeByteBudget(min(b.ElementCount(), MaxBufferBytes+1) * b.Type.Stride * min(b.MipLevelCount, 2))
}

// parseValues parses numbers into consecutive elements. forEach calls its argument once per number.
func (p *parser) parseValues(t *workload.ElementType, forEach func(func())) []byte {
	var data []byte
	n := 0
	forEach(func() {
		if n%len(t.Fields) == 0 {
			p.chargeByteBudget(t.Stride)
			data = append(data, make([]byte, t.Stride)...)
		}
		f := t.Fields[n%len(t.Fields)]
		f.Store(data[len(data)-t.Stride:], p.parseFieldValue(f))
		n++
	})
	if n%len(t.Fields) != 0 {
		p.failf("value count %d is not a multiple of the %d components in an element", n, len(t.Fields))
	}
	return data
}

func (p *parser) setBufferData(b *workload.Buffer, data []byte) {
	if b.Width == 0 {
		b.Width, b.Height, b.Depth = len(data)/b.Type.Stride, 1, 1
	}
	if len(data) != b.Size() {
		p.failf("buffer %s has a size of %d bytes, but its data has %d", b.Name, b.Size(), len(data))
	}
	b.FillPattern = data
}

func (p *parser) parseFill(b *workload.Buffer) {
	p.requireBufferSize(b)
	b.FillPattern = make([]byte, b.Type.Stride)
	start := p.scanner
	for _, f := range b.Type.Fields {
		p.scanner = start
		f.Store(b.FillPattern, p.parseFieldValue(f))
	}
}

func (p *parser) requireBufferSize(b *workload.Buffer) {
	if b.Width == 0 {
		p.failf("buffer %s needs a SIZE", b.Name)
	}
}

func (p *parser) parseSeries(b *workload.Buffer) {
	p.requireBufferSize(b)
	if len(b.Type.Fields) != 1 {
		p.failf("SERIES_FROM needs a scalar type, but buffer %s has %d components", b.Name, len(b.Type.Fields))
	}
	f := b.Type.Fields[0]
	exact := workload.Field{Size: 8, NumericType: f.NumericType}
	v := p.parseFieldValue(exact)
	p.requireKeyword("INC_BY")
	step := p.parseFieldValue(exact)
	b.FillPattern = make([]byte, b.Size())
	for offset := 0; offset < len(b.FillPattern); offset += b.Type.Stride {
		if f.NumericType == workload.Float {
			f.Store(b.FillPattern[offset:], f.EncodeFloat(exact.DecodeNumber(v)))
			v = exact.EncodeFloat(exact.DecodeNumber(v) + exact.DecodeNumber(step))
		} else {
			f.Store(b.FillPattern[offset:], v)
			v += step
		}
	}
}

func (p *parser) parseBufferFile(b *workload.Buffer) {
	kind := "PNG"
	if token := p.peekToken(); token == "TEXT" || token == "BINARY" || token == "PNG" {
		kind = p.nextToken()
	}
	name := p.parsePath()
	data := p.readDataFile(name)
	switch kind {
	case "TEXT":
		data = p.parseTextValues(b.Type, name, data)
	case "PNG":
		data = p.decodePNG(b, name, data)
	}
	if kind != "PNG" && len(data) != b.Size() && b.Height*b.Depth == 1 {
		// As in Amber, the file's length overrides SIZE.
		b.Width = 0
	}
	p.setBufferData(b, data)
}

func (p *parser) parseTextValues(t *workload.ElementType, name string, text []byte) []byte {
	saved := p.scanner
	defer func() {
		p.scanner = saved
		if err := toParseError(recover()); err != nil {
			p.failf("%s:%d: %s", name, err.Line, err.Message)
		}
	}()
	p.scanner = scanner{inputText: DecodeText(text), lineNumber: 1}
	return p.parseValues(t, func(value func()) {
		for p.skipBlankLines() {
			value()
		}
	})
}

func (p *parser) decodePNG(b *workload.Buffer, name string, data []byte) []byte {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		p.failf("%s: %v", name, err)
	}
	if b.Type.Format == nil || max(size.Width, size.Height) > maxImageDimension {
		p.failf("%s: a PNG needs a FORMAT, and its size of %dx%d must not exceed %d in either dimension", name, size.Width, size.Height, maxImageDimension)
	}
	b.Width, b.Height, b.Depth = size.Width, size.Height, 1
	p.chargeByteBudget(b.ElementCount() * 8) // the decoder's own copy
	p.chargeBufferBudget(b)
	var decoded image.Image
	if decoded, err = png.Decode(bytes.NewReader(data)); err != nil {
		p.failf("%s: %v", name, err)
	}
	texels := make([]byte, b.Size())
	for i := range b.ElementCount() {
		c := color.NRGBAModel.Convert(decoded.At(i%b.Width, i/b.Width)).(color.NRGBA)
		channels := [...]uint8{c.R, c.G, c.B, c.A}
		for _, component := range b.Type.Format.Components {
			if component.BitWidth != 8 || component.Channel > texture.Alpha {
				p.failf("%s: a PNG needs a colour format with 8 bits in each channel", name)
			}
			component.Store(texels[i*b.Type.Stride:], uint32(channels[component.Channel]))
		}
	}
	return texels
}

var compareOpNames = []string{"never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always"}

func (p *parser) parseCompareOp() texture.CompareOp {
	return texture.CompareOp(p.parseEnum(compareOpNames...))
}

func (p *parser) parseSampler() {
	s := &texture.Sampler{MaxLod: 1}
	declareName(p, p.samplers, "sampler", p.requireToken("the sampler's name"), s)
	for token := p.nextToken(); token != ""; token = p.nextToken() {
		switch token {
		case "MAG_FILTER":
			s.MagFilter = texture.Filter(p.parseEnum("nearest", "linear"))
		case "MIN_FILTER":
			s.MinFilter = texture.Filter(p.parseEnum("nearest", "linear"))
		case "ADDRESS_MODE_U", "ADDRESS_MODE_V", "ADDRESS_MODE_W":
			s.AddressModes[token[len(token)-1]-'U'] = texture.AddressMode(
				p.parseEnum("repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirrored_clamp_to_edge"))
		case "BORDER_COLOR":
			s.BorderColor = texture.BorderColor(p.parseEnum("float_transparent_black", "int_transparent_black",
				"float_opaque_black", "int_opaque_black", "float_opaque_white", "int_opaque_white") / 2)
		case "MIN_LOD":
			s.MinLod = p.parseFloat()
		case "MAX_LOD":
			s.MaxLod = p.parseFloat()
		case "NORMALIZED_COORDS":
			s.UnnormalizedCoordinates = false
		case "UNNORMALIZED_COORDS":
			s.UnnormalizedCoordinates, s.MinLod, s.MaxLod = true, 0, 0
		case "COMPARE":
			p.parseOnOff() // The shader's instruction decides whether a lookup compares.
		case "COMPARE_OP":
			s.CompareOp = p.parseCompareOp()
		default:
			p.failUnexpectedToken("a sampler setting", token)
		}
	}
	if s.MaxLod < s.MinLod {
		p.failf("MAX_LOD %v is less than MIN_LOD %v", s.MaxLod, s.MinLod)
	}
}
