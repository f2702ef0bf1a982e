package amber

import (
	"math"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/sim/raster"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

func newDefaultState() raster.Pipeline {
	face := raster.StencilOpState{CompareOp: texture.Always, CompareMask: math.MaxUint8, WriteMask: math.MaxUint8}
	passthrough := raster.BlendEquation{SourceFactor: raster.BlendFactorOne}
	return raster.Pipeline{
		Depth:   raster.DepthState{CompareOp: texture.Always},
		Stencil: raster.StencilState{Front: face, Back: face},
		Blend:   raster.BlendState{ColorEquation: passthrough, AlphaEquation: passthrough},
	}
}

func (p *parser) parseTopology() raster.Topology {
	if p.acceptKeyword("PATCH_LIST") {
		p.markUnsupported("tessellation")
		return raster.PointList
	}
	return raster.Topology(p.parseEnum("POINT_LIST", "LINE_LIST", "LINE_STRIP", "TRIANGLE_LIST", "TRIANGLE_STRIP", "TRIANGLE_FAN",
		"LINE_LIST_WITH_ADJACENCY", "LINE_STRIP_WITH_ADJACENCY", "TRIANGLE_LIST_WITH_ADJACENCY", "TRIANGLE_STRIP_WITH_ADJACENCY"))
}

func (p *parser) parseGraphicsState(state *raster.Pipeline, keyword string) {
	switch keyword {
	case "VIEWPORT":
		state.Viewport = p.parseViewport()
	case "POLYGON_MODE":
		state.PolygonMode = raster.PolygonMode(p.parseEnum("fill", "line", "point"))
	case "PATCH_CONTROL_POINTS":
		p.parseNonNegative("a number of points")
	case "DEPTH":
		p.parseBlock(func(keyword string) { p.parseDepthSetting(&state.Depth, keyword) })
	case "STENCIL":
		p.parseStencil(&state.Stencil)
	case "BLEND":
		state.Blend.IsEnabled = true
		p.parseBlock(func(keyword string) { p.parseBlendSetting(&state.Blend, keyword) })
	default:
		p.failf("unknown pipeline setting %.40q", keyword)
	}
}

func (p *parser) parseKeywordFloat(label string) float32 {
	p.requireKeyword(label)
	return p.parseFloat()
}

func (p *parser) parseViewport() raster.Viewport {
	v := raster.Viewport{X: p.parseFloat(), Y: p.parseFloat(), Width: p.parseKeywordFloat("SIZE"), Height: p.parseFloat(), MaxDepth: 1}
	for p.peekToken() != "" {
		if p.parseEnum("MIN_DEPTH", "MAX_DEPTH") == 0 {
			v.MinDepth = p.parseFloat()
		} else {
			v.MaxDepth = p.parseFloat()
		}
	}
	return v
}

func (p *parser) parseDepthSetting(d *raster.DepthState, keyword string) {
	switch keyword {
	case "TEST":
		d.TestEnable = p.parseOnOff()
	case "WRITE":
		d.WriteEnable = p.parseOnOff()
	case "CLAMP":
		d.ClampEnable = p.parseOnOff()
	case "COMPARE_OP":
		d.CompareOp = p.parseCompareOp()
	case "BOUNDS":
		// Amber sets the bounds but never enables the depth bounds test.
		d.MinBound, d.MaxBound = p.parseKeywordFloat("min"), p.parseKeywordFloat("max")
	case "BIAS":
		d.BiasConstant, d.BiasClamp, d.BiasSlope = p.parseKeywordFloat("constant"), p.parseKeywordFloat("clamp"), p.parseKeywordFloat("slope")
	default:
		p.failUnexpectedToken("a depth setting", keyword)
	}
}

func (p *parser) parseStencil(s *raster.StencilState) {
	faces := [][]*raster.StencilOpState{{&s.Front}, {&s.Back}, {&s.Front, &s.Back}}[p.parseEnum("front", "back", "front_and_back")]
	p.parseBlock(func(keyword string) {
		if keyword == "TEST" {
			s.TestEnable = p.parseOnOff()
			return
		}
		start := p.scanner
		for _, face := range faces {
			p.scanner = start
			p.parseStencilSetting(face, keyword)
		}
	})
}

func (p *parser) parseStencilSetting(f *raster.StencilOpState, keyword string) {
	op := func() raster.StencilOp {
		return raster.StencilOp(p.parseEnum("keep", "zero", "replace", "increment_and_clamp", "decrement_and_clamp",
			"invert", "increment_and_wrap", "decrement_and_wrap"))
	}
	switch keyword {
	case "FAIL_OP":
		f.FailOp = op()
	case "PASS_OP":
		f.PassOp = op()
	case "DEPTH_FAIL_OP":
		f.DepthFailOp = op()
	case "COMPARE_OP":
		f.CompareOp = p.parseCompareOp()
	case "COMPARE_MASK":
		f.CompareMask = uint32(p.parseStencilValue())
	case "WRITE_MASK":
		f.WriteMask = uint32(p.parseStencilValue())
	case "REFERENCE":
		f.Reference = uint32(p.parseStencilValue())
	default:
		p.failUnexpectedToken("a stencil setting", keyword)
	}
}

func (p *parser) parseBlendSetting(b *raster.BlendState, keyword string) {
	equation := &b.ColorEquation
	if strings.Contains(keyword, "ALPHA") {
		equation = &b.AlphaEquation
	}
	switch keyword {
	case "SRC_COLOR_FACTOR", "SRC_ALPHA_FACTOR":
		equation.SourceFactor = p.parseBlendFactor()
	case "DST_COLOR_FACTOR", "DST_ALPHA_FACTOR":
		equation.DestinationFactor = p.parseBlendFactor()
	case "COLOR_OP", "ALPHA_OP":
		// Amber's manual misspells "subtract" with an extra "s".
		name := strings.Replace(p.requireToken("a blend operation"), "subs", "sub", 1)
		op := slices.Index([]string{"add", "subtract", "reverse_subtract", "min", "max"}, name)
		if op < 0 {
			p.markUnsupported("advanced blending")
		}
		equation.Op = raster.BlendOp(max(op, 0))
	default:
		p.failUnexpectedToken("a blend setting", keyword)
	}
}

func (p *parser) parseBlendFactor() raster.BlendFactor {
	if strings.Contains(p.peekToken(), "src1_") {
		p.nextToken()
		p.markUnsupported("dual-source blending")
		return raster.BlendFactorZero
	}
	return raster.BlendFactor(p.parseEnum("zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
		"src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color", "one_minus_constant_color",
		"constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate"))
}
