package amber

import (
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/workload"
)

const (
	defaultFramebufferSize = 250
	// defaultFramebufferName is Amber's name for the colour buffer of pipelines that bind none.
	defaultFramebufferName = "framebuffer"
)

func (p *parser) parsePipeline() {
	kind := p.parseEnum("compute", "graphics", "ray_tracing")
	if kind == 2 {
		p.failUnsupportedFeature("ray tracing")
	}
	p.parsePipelineBody(&workload.Pipeline{
		Name: p.requireToken("the pipeline's name"), IsGraphics: kind == 1,
		Width: defaultFramebufferSize, Height: defaultFramebufferSize, State: newDefaultState(),
	})
}

func (p *parser) parseDerivedPipeline() {
	name := p.requireToken("the pipeline's name")
	p.requireKeyword("FROM")
	child := *lookUpName(p, p.pipelines, "pipeline")
	child.Name = name
	child.Programs, child.Bindings = slices.Clone(child.Programs), slices.Clone(child.Bindings)
	child.ColorAttachments, child.VertexInputs = slices.Clone(child.ColorAttachments), slices.Clone(child.VertexInputs)
	child.Arguments = slices.Clone(child.Arguments)
	p.chargeByteBudget(64 * (len(child.Bindings) + len(child.Arguments)))
	p.parsePipelineBody(&child)
}

func (p *parser) parsePipelineBody(pipeline *workload.Pipeline) {
	declareName(p, p.pipelines, "pipeline", pipeline.Name, pipeline)
	p.pipelineLines[pipeline] = p.lineNumber
	p.parseBlock(func(keyword string) { p.parsePipelineStatement(pipeline, keyword) })
	first := "compute"
	if pipeline.IsGraphics {
		first = "vertex"
		p.resizeAttachments(pipeline)
	}
	if pipeline.FindProgram(first) == nil && p.workload.UnsupportedFeature == "" {
		p.failf("pipeline %s needs a %s shader", pipeline.Name, first)
	}
	for i, program := range pipeline.Programs {
		pipeline.Programs[i] = p.internProgram(program)
	}
}

// replaceOrAppend replaces the first matching element with item, or appends item if none matches.
func replaceOrAppend[T any](p *parser, list *[]T, item T, matches func(T) bool) {
	if i := slices.IndexFunc(*list, matches); i >= 0 {
		(*list)[i] = item
		return
	}
	if *list = append(*list, item); len(*list) > maxBindingCount {
		p.failf("binding count exceeds the limit of %d per pipeline", maxBindingCount)
	}
}

func (p *parser) parsePipelineStatement(pipeline *workload.Pipeline, keyword string) {
	switch keyword {
	case "ATTACH":
		p.parseAttach(pipeline)
	case "BIND":
		p.parseBind(pipeline)
	case "VERTEX_DATA":
		p.parseVertexData(pipeline)
	case "INDEX_DATA":
		pipeline.IndexBuffer = p.lookUpBuffer()
		if t := pipeline.IndexBuffer.Type; len(t.Fields) != 1 || t.Fields[0].NumericType == workload.Float || t.Fields[0].Size > 4 {
			p.failf("INDEX_DATA %s must hold integers of 8, 16 or 32 bits", pipeline.IndexBuffer.Name)
		}
	case "FRAMEBUFFER_SIZE":
		pipeline.Width, pipeline.Height = p.parseInteger("a width", 1, maxImageDimension), p.parseInteger("a height", 1, maxImageDimension)
	case "SET":
		p.requireKeyword("KERNEL")
		p.parseKernelArgument(pipeline, nil)
	case "SUBGROUP":
		lookUpName(p, p.shaders, "shader")
		p.parseBlock(func(keyword string) { p.parseSubgroupSetting(pipeline, keyword) })
	case "SHADER_OPTIMIZATION":
		p.parseOptimization(pipeline)
	case "COMPILE_OPTIONS":
		// These are flags of clspv, which we do not use.
		lookUpName(p, p.shaders, "shader")
		p.parseUntilEnd(func() { p.nextToken() })
	default:
		p.parseGraphicsState(&pipeline.State, keyword)
	}
}

// passFlagPattern excludes the spirv-opt flags that name files.
var passFlagPattern = regexp.MustCompile(`^(-Os?|--[a-z][a-z0-9-]*(=[\w:]+)?)$`)

func (p *parser) parseOptimization(pipeline *workload.Pipeline) {
	shader := lookUpName(p, p.shaders, "shader")
	var flags []string
	p.parseUntilEnd(func() {
		if !passFlagPattern.MatchString(p.peekToken()) {
			p.failUnexpectedToken("a pass of spirv-opt", p.peekToken())
		}
		flags = append(flags, p.nextToken())
	})
	for i, program := range pipeline.Programs {
		if p.result.Sources[program].Shader == shader {
			pipeline.Programs[i] = p.newProgram(*program, ProgramSource{shader, flags})
		}
	}
}

func (p *parser) parseSubgroupSetting(pipeline *workload.Pipeline, keyword string) {
	switch keyword {
	case "FULLY_POPULATED", "VARYING_SIZE":
		p.parseOnOff()
	case "REQUIRED_SIZE":
		if !p.acceptKeyword("MIN") && !p.acceptKeyword("MAX") {
			pipeline.SubgroupSize = p.parseInteger("a subgroup size", 1, 128)
		}
	default:
		p.failUnexpectedToken("a subgroup setting", keyword)
	}
}

func (p *parser) parseAttach(pipeline *workload.Pipeline) {
	shader := lookUpName(p, p.shaders, "shader")
	program := p.newProgram(workload.Program{Stage: shader.Stage, EntryPoint: "main"}, ProgramSource{Shader: shader})
	for p.peekToken() != "" {
		switch p.parseEnum("TYPE", "ENTRY_POINT", "SPECIALIZE") {
		case 0:
			program.Stage = p.parseStage()
		case 1:
			program.EntryPoint = p.requireToken("an entry point")
		default:
			id := uint32(p.parseInteger("a constant's id", 0, math.MaxUint32))
			if program.SpecConstants == nil {
				program.SpecConstants = map[uint32]uint64{}
			}
			p.requireKeyword("AS")
			f := p.parseDataType()[std430].Fields[0]
			program.SpecConstants[id] = workload.Field{Size: f.Size}.ExtendBits(p.parseFieldValue(f))
		}
	}
	switch {
	case program.Stage == multiStageName:
		p.failf("attaching a multi shader needs a TYPE")
	case pipeline.IsGraphics == (program.Stage == "compute"):
		p.failf("a %s shader cannot be attached to pipeline %s", program.Stage, pipeline.Name)
	case pipeline.IsGraphics && program.Stage != "vertex" && program.Stage != "fragment":
		p.markUnsupported(program.Stage + " stage")
	}
	replaceOrAppend(p, &pipeline.Programs, program, func(old *workload.Program) bool { return old.Stage == program.Stage })
}

func (p *parser) newProgram(program workload.Program, source ProgramSource) *workload.Program {
	p.result.Sources[&program] = source
	return &program
}

// internProgram returns the canonical instance of a program, and adds it to the workload if it is new.
func (p *parser) internProgram(program *workload.Program) *workload.Program {
	for _, old := range p.workload.Programs {
		source, oldSource := p.result.Sources[program], p.result.Sources[old]
		if oldSource.Shader == source.Shader && old.Stage == program.Stage && old.EntryPoint == program.EntryPoint &&
			maps.Equal(old.SpecConstants, program.SpecConstants) && slices.Equal(oldSource.OptimizerFlags, source.OptimizerFlags) {
			return old
		}
	}
	if p.workload.Programs = append(p.workload.Programs, program); len(p.workload.Programs) > maxProgramCount {
		p.failf("specialised shader count exceeds the limit of %d", maxProgramCount)
	}
	return program
}

func (p *parser) parseBind(pipeline *workload.Pipeline) {
	description := p.nextToken()
	array := description == "BUFFER_ARRAY" || description == "SAMPLER_ARRAY"
	var views []workload.ResourceView
	for views == nil || array && p.peekToken() != "AS" && p.peekToken() != "DESCRIPTOR_SET" {
		switch description {
		case "BUFFER", "BUFFER_ARRAY":
			views = append(views, workload.ResourceView{Buffer: p.lookUpBuffer()})
		case "SAMPLER", "SAMPLER_ARRAY":
			views = append(views, workload.ResourceView{Sampler: lookUpName(p, p.samplers, "sampler")})
		default:
			p.failUnexpectedToken("BUFFER, BUFFER_ARRAY, SAMPLER or SAMPLER_ARRAY", description)
		}
	}
	buffer, usage := views[0].Buffer, "sampler"
	if buffer != nil && p.peekToken() != "KERNEL" {
		p.requireKeyword("AS")
		usage = p.requireToken("a kind of binding")
	}
	if p.acceptKeyword("KERNEL") {
		if buffer == nil {
			p.failUnsupportedFeature("OpenCL samplers")
		}
		p.parseKernelArgument(pipeline, buffer)
		return
	}
	switch usage {
	case "push_constant":
		pipeline.PushConstants = buffer
	case "color":
		p.parseColorAttachment(pipeline, buffer)
	case "depth_stencil":
		pipeline.DepthStencil = p.requireTexelFormat(buffer)
	case "resolve":
		p.markUnsupported("multisampling")
	case "uniform", "storage", "uniform_dynamic", "storage_dynamic":
		p.parseDescriptor(pipeline, workload.BufferBinding, views)
	case "uniform_texel_buffer", "storage_texel_buffer":
		p.parseDescriptor(pipeline, workload.TexelBinding, views)
	case "sampler", "sampled_image", "storage_image", "combined_image_sampler":
		p.parseDescriptor(pipeline, workload.ImageBinding, views)
	default:
		p.failUnexpectedToken("a kind of binding", usage)
	}
}

// requireTexelFormat checks that a buffer can be read as an image.
func (p *parser) requireTexelFormat(b *workload.Buffer) *workload.Buffer {
	switch {
	case b.Type.Format == nil:
		p.failf("buffer %s has no texel format", b.Name)
	case b.Type.Format.ByteSize != b.Type.Stride:
		p.markUnsupported("images of padded elements")
	}
	return b
}

func (p *parser) parseMipLevel(b *workload.Buffer) int {
	if b == nil {
		p.failf("a sampler has no mip levels")
	}
	return p.parseInteger("a mip level", 0, int64(b.MipLevelCount-1))
}

func (p *parser) parseDescriptor(pipeline *workload.Pipeline, kind workload.BindingKind, views []workload.ResourceView) {
	forEach := func(set func(*workload.ResourceView)) {
		for i := range views {
			set(&views[i])
		}
	}
	if p.acceptKeyword("SAMPLER") {
		sampler := lookUpName(p, p.samplers, "sampler")
		forEach(func(v *workload.ResourceView) { v.Sampler = sampler })
	}
	p.requireKeyword("DESCRIPTOR_SET")
	b := workload.Binding{Kind: kind, Set: uint32(p.parseNonNegative("a set")), Views: views}
	p.requireKeyword("BINDING")
	b.Binding = uint32(p.parseNonNegative("a binding"))
	for p.peekToken() != "" {
		switch p.parseEnum("OFFSET", "DESCRIPTOR_OFFSET", "DESCRIPTOR_RANGE", "BASE_MIP_LEVEL") {
		case 0, 1:
			forEach(func(v *workload.ResourceView) { v.Offset += p.parseNonNegative("an offset") })
		case 2:
			forEach(func(v *workload.ResourceView) { v.Range = max(p.parseInteger("a range", -1, math.MaxInt32), 0) })
		default:
			start := p.scanner
			forEach(func(v *workload.ResourceView) { p.scanner = start; v.BaseMipLevel = p.parseMipLevel(v.Buffer) })
		}
	}
	for _, v := range views {
		if kind != workload.BufferBinding && v.Buffer != nil {
			p.requireTexelFormat(v.Buffer)
		}
	}
	replaceOrAppend(p, &pipeline.Bindings, b, func(old workload.Binding) bool { return old.Set == b.Set && old.Binding == b.Binding })
}

func (p *parser) parseKernelArgument(pipeline *workload.Pipeline, buffer *workload.Buffer) {
	a := workload.KernelArgument{Buffer: buffer}
	if p.parseEnum("ARG_NAME", "ARG_NUMBER") == 0 {
		a.Name = p.requireToken("the argument's name")
	} else {
		a.Index = p.parseNonNegative("the argument's number")
	}
	if buffer == nil {
		p.requireKeyword("AS")
		a.Value = p.parseValues(p.parseDataType()[std430], func(value func()) {
			for value(); p.peekToken() != ""; {
				value()
			}
		})
	}
	replaceOrAppend(p, &pipeline.Arguments, a, func(old workload.KernelArgument) bool { return old.Name == a.Name && old.Index == a.Index })
}

func (p *parser) parseVertexData(pipeline *workload.Pipeline) {
	b := p.lookUpBuffer()
	p.requireKeyword("LOCATION")
	v := workload.VertexInput{Buffer: b, Format: b.Type.Format, Location: uint32(p.parseInteger("a location", 0, sim.MaxLocations-1))}
	stride := b.Type.Stride
	for p.peekToken() != "" {
		switch p.parseEnum("RATE", "FORMAT", "OFFSET", "STRIDE") {
		case 0:
			v.IsPerInstance = p.parseEnum("vertex", "instance") == 1
		case 1:
			v.Format = p.parseFormat()
			stride = v.Format.ByteSize
		case 2:
			v.Offset = p.parseNonNegative("an offset")
		default:
			v.Stride = p.parseInteger("a stride", 1, maxElementBytes)
		}
	}
	if v.Stride == 0 {
		v.Stride = stride
	}
	if v.Format == nil {
		p.failf("VERTEX_DATA %s needs a FORMAT, because its type is a matrix or structure", b.Name)
	}
	replaceOrAppend(p, &pipeline.VertexInputs, v, func(old workload.VertexInput) bool { return old.Location == v.Location })
}

func (p *parser) parseColorAttachment(pipeline *workload.Pipeline, b *workload.Buffer) {
	p.requireKeyword("LOCATION")
	a := workload.Attachment{Buffer: p.requireTexelFormat(b), Location: p.parseInteger("a location", 0, sim.MaxColorTargets-1)}
	if p.acceptKeyword("BASE_MIP_LEVEL") {
		a.MipLevel = p.parseMipLevel(b)
	}
	replaceOrAppend(p, &pipeline.ColorAttachments, a, func(old workload.Attachment) bool { return old.Location == a.Location })
}

func listAttachments(pipeline *workload.Pipeline) []workload.Attachment {
	if pipeline.DepthStencil == nil {
		return pipeline.ColorAttachments
	}
	return append(slices.Clip(pipeline.ColorAttachments), workload.Attachment{Buffer: pipeline.DepthStencil})
}

func hasFramebufferSize(pipeline *workload.Pipeline, a workload.Attachment) bool {
	return a.Buffer.Width == pipeline.Width<<a.MipLevel && a.Buffer.Height == pipeline.Height<<a.MipLevel && a.Buffer.Depth == 1
}

// resizeAttachments gives attachments the size of the framebuffer, overriding their declared size.
func (p *parser) resizeAttachments(pipeline *workload.Pipeline) {
	for _, a := range listAttachments(pipeline) {
		if b := a.Buffer; !hasFramebufferSize(pipeline, a) {
			b.Dim, b.Width, b.Height, b.Depth = texture.Dim2D, pipeline.Width<<a.MipLevel, pipeline.Height<<a.MipLevel, 1
			p.chargeBufferBudget(b)
			if len(b.FillPattern) > b.Type.Stride && len(b.FillPattern) != b.Size() {
				p.failf("the data of %s does not fit a framebuffer of %d by %d", b.Name, b.Width, b.Height)
			}
		}
	}
}

// finalizeAttachments runs once no later statement can change a buffer's size.
func (p *parser) finalizeAttachments(pipeline *workload.Pipeline) {
	if len(pipeline.ColorAttachments) == 0 {
		b := p.buffers[defaultFramebufferName]
		if b == nil || b.Width != 0 && !hasFramebufferSize(pipeline, workload.Attachment{Buffer: b}) {
			b = &workload.Buffer{Name: defaultFramebufferName, Type: workload.NewTexelType(texture.MustParseFormat("B8G8R8A8_UNORM")), MipLevelCount: 1}
			p.workload.Buffers, p.buffers[defaultFramebufferName] = append(p.workload.Buffers, b), b
		}
		pipeline.ColorAttachments = []workload.Attachment{{Buffer: p.requireTexelFormat(b)}}
		p.resizeAttachments(&workload.Pipeline{Width: pipeline.Width, Height: pipeline.Height, ColorAttachments: pipeline.ColorAttachments})
	}
	for _, a := range listAttachments(pipeline) {
		if !hasFramebufferSize(pipeline, a) {
			p.failf("pipeline %s shares buffer %s with a pipeline that has a different FRAMEBUFFER_SIZE", pipeline.Name, a.Buffer.Name)
		}
	}
}
