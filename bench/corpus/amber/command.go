package amber

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim/raster"
	"github.com/shaderbench/shaderbench/bench/workload"
)

func (p *parser) appendCommands(commands ...workload.Command) {
	if len(p.workload.Commands)+len(commands) > maxCommandCount {
		p.failf("command count %d exceeds the limit of %d", len(p.workload.Commands)+len(commands), maxCommandCount)
	}
	p.workload.Commands = append(p.workload.Commands, commands...)
}

func (p *parser) parseRepeat() {
	repeatCount := p.parseInteger("a count", 1, maxCommandCount)
	first := len(p.workload.Commands)
	p.parseBlock(p.parseCommand)
	body := p.workload.Commands[first:]
	for i := 1; i < repeatCount && len(body) > 0; i++ {
		p.appendCommands(body...)
	}
}

func (p *parser) parseCommand(keyword string) {
	switch keyword {
	case "RUN":
		p.appendCommands(p.parseRun())
	case "EXPECT":
		p.appendCommands(p.parseExpect())
	case "COPY":
		p.appendCommands(p.parseCopy())
	case "CLEAR":
		c := *p.lookUpPendingClear()
		c.SourceLine = p.getSourceLine()
		p.appendCommands(&c)
	case "CLEAR_COLOR":
		c := p.lookUpPendingClear()
		c.Color = [4]float32{p.parseColorChannel(), p.parseColorChannel(), p.parseColorChannel(), p.parseColorChannel()}
	case "CLEAR_DEPTH":
		c := p.lookUpPendingClear()
		c.Depth = p.parseFloat()
	case "CLEAR_STENCIL":
		c := p.lookUpPendingClear()
		c.Stencil = p.parseStencilValue()
	default:
		p.failf("unknown command %.40q", keyword)
	}
}

func (p *parser) parseStencilValue() uint8 { return uint8(p.parseInteger("a stencil value", 0, 255)) }

func (p *parser) lookUpPendingClear() *workload.Clear {
	pipeline := lookUpName(p, p.pipelines, "pipeline")
	if !pipeline.IsGraphics {
		p.failf("%s is not a graphics pipeline", pipeline.Name)
	}
	if p.pendingClears[pipeline] == nil {
		p.pendingClears[pipeline] = &workload.Clear{Pipeline: pipeline, Depth: 1}
	}
	return p.pendingClears[pipeline]
}

func (p *parser) parseCopy() workload.Command {
	from := p.lookUpBuffer()
	p.requireKeyword("TO")
	to := p.lookUpBuffer()
	if to.Width == 0 {
		to.Width, to.Height, to.Depth = from.Width, from.Height, from.Depth
		p.chargeBufferBudget(to)
	}
	if to.Size() != from.Size() {
		p.failf("buffers %s and %s differ in size: %d and %d bytes", from.Name, to.Name, from.Size(), to.Size())
	}
	return &workload.Copy{SourceLine: p.getSourceLine(), Source: from, Destination: to}
}

func (p *parser) parseRun() workload.Command {
	p.acceptKeyword("TIMED_EXECUTION")
	pipeline := lookUpName(p, p.pipelines, "pipeline")
	if !pipeline.IsGraphics {
		d := &workload.Dispatch{SourceLine: p.getSourceLine(), Pipeline: pipeline}
		for i := range d.GroupCount {
			d.GroupCount[i] = uint32(p.parseInteger("a number of workgroups", 0, math.MaxUint32))
		}
		return d
	}
	d := &workload.Draw{SourceLine: p.getSourceLine(), Pipeline: pipeline, InstanceCount: 1}
	switch p.parseEnum("DRAW_ARRAY", "DRAW_RECT", "DRAW_GRID") {
	case 0:
		p.parseDrawArray(d)
	case 1:
		d.Grid, d.Topology, d.ElementCount = p.parseRectangle(), raster.TriangleStrip, 4
	default:
		d.Grid, d.Topology = p.parseRectangle(), raster.TriangleList
		p.requireKeyword("CELLS")
		d.Grid.ColumnCount = p.parseInteger("a number of columns", 1, maxGridCellCount)
		d.Grid.RowCount = p.parseInteger("a number of rows", 1, int64(maxGridCellCount/d.Grid.ColumnCount))
		d.ElementCount = 6 * d.Grid.ColumnCount * d.Grid.RowCount
	}
	return d
}

func (p *parser) parseRectangle() *workload.Grid {
	p.requireKeyword("POS")
	g := &workload.Grid{X: p.parseFloat(), Y: p.parseFloat()}
	p.requireKeyword("SIZE")
	g.Width, g.Height = p.parseFloat(), p.parseFloat()
	return g
}

func (p *parser) parseDrawArray(d *workload.Draw) {
	p.requireKeyword("AS")
	d.Topology = p.parseTopology()
	d.ElementCount = -1
	for p.peekToken() != "" {
		switch p.parseEnum("INDEXED", "START_IDX", "COUNT", "START_INSTANCE", "INSTANCE_COUNT") {
		case 0:
			d.IsIndexed = true
		case 1:
			d.FirstElement = p.parseNonNegative("an index")
		case 2:
			d.ElementCount = p.parseNonNegative("a count")
		case 3:
			d.FirstInstance = p.parseNonNegative("an instance")
		default:
			d.InstanceCount = p.parseNonNegative("a count")
		}
	}
	source := d.Pipeline.IndexBuffer
	if !d.IsIndexed && len(d.Pipeline.VertexInputs) > 0 {
		source = d.Pipeline.VertexInputs[0].Buffer
	}
	switch {
	case d.IsIndexed && source == nil:
		p.failf("an INDEXED draw needs INDEX_DATA")
	case d.ElementCount < 0 && source == nil:
		p.failf("a draw needs VERTEX_DATA or a COUNT")
	case d.ElementCount < 0:
		d.ElementCount = max(source.ElementCount()-d.FirstElement, 0)
	}
	if d.IsIndexed && d.FirstElement+d.ElementCount > source.ElementCount() {
		p.failf("START_IDX %d plus COUNT %d exceeds the %d indices of buffer %s", d.FirstElement, d.ElementCount, source.ElementCount(), source.Name)
	}
}
