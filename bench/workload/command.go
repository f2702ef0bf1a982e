package workload

import (
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/raster"
)

// Command is a *Dispatch, *Draw, *StageDraw, *Clear, *Copy or Expectation.
type Command interface {
	// Line returns the command's line in the file that defines it, or 0.
	Line() int
}

// SourceLine is embedded in a command to give its line in the file that defines it. Zero means none.
type SourceLine int

// Line implements Command.
func (l SourceLine) Line() int { return int(l) }

// Dispatch runs a compute pipeline.
type Dispatch struct {
	SourceLine
	Pipeline   *Pipeline
	GroupCount [3]uint32
	// Sample, if not nil, selects the workgroups that run.
	Sample []sim.Stratum
}

// Draw runs a graphics pipeline.
type Draw struct {
	SourceLine
	Pipeline *Pipeline
	// Grid, if set, replaces the pipeline's vertices and indices.
	Grid                         *Grid
	Topology                     raster.Topology
	IsIndexed                    bool
	FirstElement, ElementCount   int
	FirstInstance, InstanceCount int
}

// Grid is a rectangle of pixels divided into cells. With no cells it is one strip of two triangles.
type Grid struct {
	X, Y, Width, Height   float32
	ColumnCount, RowCount int
}

// Clear fills a pipeline's attachments.
type Clear struct {
	SourceLine
	Pipeline *Pipeline
	Color    [4]float32
	Depth    float32
	Stencil  uint8
}

// Copy copies one buffer over another.
type Copy struct {
	SourceLine
	Source, Destination *Buffer
}

// ComputeVertices returns the x and y of each vertex in clip space, for a framebuffer of the given size.
func (g *Grid) ComputeVertices(frameWidth, frameHeight int) []float32 {
	// The conversions prevent FMA contraction, which would move edges on some hosts.
	x, y := float32(g.X/float32(frameWidth)*2)-1, float32(g.Y/float32(frameHeight)*2)-1
	width, height := float32(g.Width/float32(frameWidth)*2), float32(g.Height/float32(frameHeight)*2)
	if g.ColumnCount == 0 {
		return []float32{x, y + height, x, y, x + width, y + height, x + width, y}
	}
	width, height = width/float32(g.ColumnCount), height/float32(g.RowCount)
	var corners []float32
	for row := range g.RowCount {
		top, bottom := y+float32(height*float32(row)), y+float32(height*float32(row+1))
		for column := range g.ColumnCount {
			left, right := x+float32(width*float32(column)), x+float32(width*float32(column+1))
			corners = append(corners, right, bottom, left, bottom, left, top, right, bottom, left, top, right, top)
		}
	}
	return corners
}

// Expectation is a command that checks buffer contents.
type Expectation interface {
	Command
	// Check returns the first difference. contents gives a buffer's current bytes.
	Check(contents func(*Buffer) []byte) error
}

// FindPipeline returns the pipeline whose programs a command runs, or nil.
func FindPipeline(command Command) *Pipeline {
	switch c := command.(type) {
	case *Dispatch:
		return c.Pipeline
	case *Draw:
		return c.Pipeline
	case *StageDraw:
		return c.Pipeline
	}
	return nil
}
