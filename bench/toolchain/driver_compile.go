package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

var vulkanStages = map[ir.Stage]vulkan.Stage{
	ir.Compute: vulkan.Compute, ir.Vertex: vulkan.Vertex, ir.Fragment: vulkan.Fragment, "geometry": vulkan.Geometry, "task": vulkan.Task, "mesh": vulkan.Mesh,
	"tessellation-control": vulkan.TessellationControl, "tessellation-evaluation": vulkan.TessellationEvaluation,
}

var errNoPipelineBinary = errors.New("the driver does not return its code through VK_KHR_pipeline_binary")

func (c *driverCompiler) Compile(ctx context.Context, pipeline Pipeline, target Target, variant Variant) ([]*Binary, error) {
	if pipeline.Shaders[0].Pipeline != nil {
		return pipeline.compileEachShader(func(shader *corpus.Shader) (*Binary, error) {
			return c.compileLinkedStage(ctx, shader, target, variant)
		})
	}
	request, err := c.buildRequest(pipeline, target)
	if err != nil {
		return nil, err
	}
	result, err := c.sendRequest(ctx, request, target, variant)
	if err != nil {
		return nil, err
	}
	return pipeline.compileEachShader(func(shader *corpus.Shader) (*Binary, error) {
		return c.extractBinary(result, shader, target, len(pipeline.Shaders))
	})
}

// sendRequest compiles in the worker that has the environment of the target and the variant.
func (c *driverCompiler) sendRequest(ctx context.Context, request *vulkan.Pipeline, target Target, variant Variant) (*vulkan.CompileResult, error) {
	env := variant.ExternalOptions
	if c.buildWidthEnv != nil && request.Shaders[0].Stage != vulkan.Compute {
		env = slices.Concat(env, c.buildWidthEnv(target.WaveWidth, slices.Concat(os.Environ(), c.buildEnvironment(), env)))
	}
	if target.emulatedFamily != "" {
		env = slices.Concat(c.buildFamilyEnv(target.emulatedFamily), env)
	}
	key := strings.Join(env, "\x00")
	if c.workersByEnv[key] == nil {
		c.workersByEnv[key] = c.newWorker(env)
	}
	if err := c.checkEmulation(ctx, c.workersByEnv[key], target.emulatedFamily); err != nil {
		return nil, err
	}
	result, err := c.workersByEnv[key].Compile(ctx, request)
	if feature, ok := errors.AsType[vulkan.MissingFeatureError](err); ok {
		return nil, ir.NewUnsupportedError("%s", string(feature))
	}
	return result, err
}

// checkEmulation fails if a worker does not emulate family, since a driver on a real GPU ignores the request.
func (c *driverCompiler) checkEmulation(ctx context.Context, worker *vulkan.Worker, family string) error {
	if err, isChecked := c.emulationErrors[family]; isChecked || family == "" {
		return err
	}
	const format = "GPU family %s: the driver %s; it needs a Mesa release that has the family, and its drm-shim (see docs/toolchains.md)"
	device, err := worker.DescribeDevice(ctx)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		err = ir.NewUnsupportedError(format, family, StartFailureText+" ("+err.Error()+")")
	case c.parseFamily(device) != family:
		err = ir.NewUnsupportedError(format, family, "reports "+device.Device)
	}
	c.emulationErrors[family] = err
	return err
}

func (c *driverCompiler) buildRequest(pipeline Pipeline, target Target) (*vulkan.Pipeline, error) {
	request := &vulkan.Pipeline{State: pipeline.State}
	for _, shader := range pipeline.Shaders {
		stage := vulkanStages[ir.Stage(shader.Stage)]
		if stage == 0 {
			return nil, ir.NewUnsupportedError("%s shaders", shader.Stage)
		}
		if err := requireSPIRV(shader); err != nil {
			return nil, err
		}
		if c.checkShader != nil {
			if err := c.checkShader(&c.frontEnd, shader, target); err != nil {
				return nil, err
			}
		}
		request.Shaders = append(request.Shaders, vulkan.Shader{
			SPIRV: shader.SPIRV, Entry: cmp.Or(shader.EntryPoint, "main"), Stage: stage, Constants: shader.SpecConstants, SubgroupSize: target.WaveWidth,
			Recorded: shader.StageState,
		})
	}
	return request, nil
}

// extractBinary returns the binary of one shader, with an equal share of the time of shaderCount shaders.
func (c *driverCompiler) extractBinary(result *vulkan.CompileResult, shader *corpus.Shader, target Target, shaderCount int) (*Binary, error) {
	p := &compiledPipeline{CompileResult: result, shader: shader, target: target, stage: ir.Stage(shader.Stage), frontEnd: &c.frontEnd}
	// The driver chooses the wave size of the other stages.
	hasRequiredWidth := p.stage == ir.Compute || p.stage == ir.Fragment
	i := slices.IndexFunc(p.Executables, func(e vulkan.Executable) bool {
		return e.Stages&vulkanStages[p.stage] != 0 && (e.SubgroupSize == target.WaveWidth || !hasRequiredWidth)
	})
	if i < 0 {
		return nil, ir.NewUnsupportedError("%s shaders of %d lanes: the driver produced no executable of that width", p.stage, target.WaveWidth)
	}
	b := c.convertExecutable(p.Executables[i])
	b.CompileTime, p.listing = p.CompileTime/time.Duration(shaderCount), b.Listing
	if bytesPerWave, ok := b.Values[bench.ScratchBytes]; ok {
		b.Values[bench.ScratchBytes] = bytesPerWave / float64(b.Width)
	}
	if c.convertMetrics != nil {
		c.convertMetrics(b, c.deviceDescription)
	}
	if err := cmp.Or(checkLinkedStage(shader.Pipeline), c.parseCode(b, p)); err != nil {
		b.Launch, b.StaticReason = Launch{}, err.Error()
	}
	return b, nil
}

// parseCode sets the Code and Launch of b as far as it can. Its error says why b cannot be simulated.
func (c *driverCompiler) parseCode(b *Binary, p *compiledPipeline) (err error) {
	if p.target.Architecture() == "" {
		return errors.New("only gfx1030, gfx1100, gfx1201 and Tiger Lake are simulated")
	}
	var dumpErr error
	if c.readDumpedCode != nil {
		dumpErr = c.readDumpedCode(b, p)
	}
	if p.layout, err = mesabin.FindLayout(c.Version()); err != nil || dumpErr != nil {
		return cmp.Or(err, dumpErr)
	}
	return c.parsePipelineBinary(b, p)
}

func (c *driverCompiler) convertExecutable(e vulkan.Executable) *Binary {
	b := &Binary{Detail: bench.Detail{Listing: e.Assembly}, Width: e.SubgroupSize, IsExternal: true, Values: map[string]float64{}}
	for label, value := range e.Statistics {
		name := bench.NormalizeMetricName(label)
		if mapped, ok := c.metricNames[name]; ok {
			name = mapped
		}
		if name != "" && !strings.HasSuffix(name, "hash") {
			b.Values[name] = value
		}
	}
	return b
}

// setDriverCode replaces the listing with the driver's code, if it has the reported size and decodeErr is nil.
func (b *Binary) setDriverCode(code []byte, decodeErr error) error {
	if expected := int(b.Values[bench.CodeBytes]); len(code) != expected {
		return fmt.Errorf("the driver's code has %d bytes, but its statistics report %d", len(code), expected)
	}
	if decodeErr != nil {
		return fmt.Errorf("cannot decode the driver's code: %w", decodeErr)
	}
	b.Code, b.Listing = code, ""
	return nil
}

// reflectInterface returns a graphics shader's interface, unless drivers hold one of its inputs in another form than the reference does.
func (p *compiledPipeline) reflectInterface(width int) (*ir.Interface, error) {
	f, err := p.frontEnd.Reference(p.shader.BuildCompilerInput(), width)
	if err != nil {
		return nil, fmt.Errorf("no reference: %w", err)
	}
	if p.stage == ir.Fragment && f.Interface.CullDistances > 0 {
		return nil, errors.New("the cull distance inputs of a driver's code are not simulated")
	}
	return f.Interface, nil
}
