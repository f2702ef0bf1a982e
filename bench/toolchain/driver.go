package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// driverBackend holds what differs between Vulkan drivers.
type driverBackend struct {
	name     string
	driverID vulkan.DriverID
	// fallbackFamily is tried when there is no GPU and no family is configured.
	fallbackFamily string
	// buildFamilyEnv returns the variables that make the driver emulate a GPU family.
	buildFamilyEnv func(family string) []string
	// buildWidthEnv returns the variables that select the wave size of graphics stages. It may be nil.
	// env holds the variables that are set so far.
	buildWidthEnv func(width int, env []string) []string
	listTargets   func(vulkan.DeviceDescription) []Target
	// addEmulatedTargets adds the targets of other GPUs, given the configured family. parseFamily then names a device's family.
	// Both may be nil.
	addEmulatedTargets func(deviceTargets []Target, family string) []Target
	parseFamily        func(vulkan.DeviceDescription) string
	// checkShader rejects a shader that the driver would compile but the hardware cannot launch. It may be nil.
	checkShader func(frontEnd *compiler.Compiler, shader *corpus.Shader, target Target) error
	// metricNames maps the driver's statistics to metric names. An empty name drops the statistic.
	metricNames map[string]string
	// convertMetrics gives the values our units. It may be nil.
	convertMetrics func(*Binary, vulkan.DeviceDescription)
	// dumpVariable names the directory to which the driver writes its code, which readDumpedCode gives to b. Both may be unset.
	dumpVariable   string
	readDumpedCode func(b *Binary, p *compiledPipeline) error
	// parsePipelineBinary sets the Code and Launch of b as far as it can. Its error says why b cannot be simulated.
	parsePipelineBinary func(b *Binary, p *compiledPipeline) error
}

// compiledPipeline is a driver's output, with what is needed to parse one of its shaders.
type compiledPipeline struct {
	*vulkan.CompileResult
	shader   *corpus.Shader
	target   Target
	stage    ir.Stage
	listing  string
	layout   *mesabin.Layout
	frontEnd *compiler.Compiler
}

// driverToolchain is a toolchain that compiles through Vulkan.
type driverToolchain struct {
	*driverBackend
	Settings
	deviceDescription vulkan.DeviceDescription
}

func (v *driverBackend) openToolchain(ctx context.Context, settings Settings) (Toolchain, error) {
	if file := settings.Driver; file != "" {
		if !filepath.IsAbs(file) {
			file = filepath.Join(settings.baseDir, file)
		}
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("toolchain %s: the driver file: %w", v.name, err)
		}
	}
	d := &driverToolchain{driverBackend: v, Settings: settings}
	err := d.queryDevice(ctx)
	if err != nil && d.Family == "" && v.fallbackFamily != "" && ctx.Err() == nil {
		if d.Family = v.fallbackFamily; d.queryDevice(ctx) == nil {
			err = nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("toolchain %s cannot start: %w; without a GPU it needs Mesa's drm-shim and a family (see docs/toolchains.md)", v.name, err)
	}
	return d, nil
}

func (d *driverToolchain) queryDevice(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startupTimeout, fmt.Errorf("timed out after %s", startupTimeout))
	defer cancel()
	worker := d.newWorker(nil)
	if d.options.ShouldIdentify {
		d.deviceDescription, err = worker.IdentifyDriver(ctx)
		return err
	}
	d.deviceDescription, err = worker.DescribeDevice(ctx)
	return errors.Join(err, worker.Close())
}

func (d *driverToolchain) newWorker(extraEnv []string) *vulkan.Worker {
	env := []string{"VK_ENABLE_PIPELINE_CACHE=false", "MESA_SHADER_CACHE_DISABLE=true"}
	if d.Driver != "" {
		env = append(env, "VK_DRIVER_FILES="+d.Driver, "VK_ICD_FILENAMES="+d.Driver)
	}
	if d.Family != "" {
		env = append(env, d.buildFamilyEnv(d.Family)...)
	}
	return &vulkan.Worker{Driver: d.driverID, WorkingDirectory: d.baseDir, WrapperCommand: d.Wrapper, DumpVariable: d.dumpVariable,
		BaseEnv: d.options.BaseEnv, Env: slices.Concat(env, d.buildEnvironment(), extraEnv)}
}

func (d *driverToolchain) Version() string     { return d.deviceDescription.Version }
func (d *driverToolchain) Variants() []Variant { return d.listVariants() }

func (d *driverToolchain) Targets() []Target {
	targets := d.listTargets(d.deviceDescription)
	if d.addEmulatedTargets != nil {
		return d.addEmulatedTargets(targets, strings.ToLower(d.Family))
	}
	return targets
}

// SetOption sets an environment variable of the driver.
func (d *driverToolchain) SetOption(v *Variant, name, value string) error {
	if name != strings.ToUpper(name) {
		return fmt.Errorf("%q is not an environment variable such as ACO_DEBUG; a driver has no other options", name)
	}
	v.ExternalOptions = append(slices.Clip(v.ExternalOptions), name+"="+value)
	return nil
}

func (d *driverToolchain) NewCompiler() Compiler {
	return &driverCompiler{driverToolchain: d, workersByEnv: map[string]*vulkan.Worker{}, emulationErrors: map[string]error{}}
}

type driverCompiler struct {
	*driverToolchain
	// workersByEnv is keyed by the additional environment variables.
	workersByEnv map[string]*vulkan.Worker
	// emulationErrors holds the result of checkEmulation for each family.
	emulationErrors map[string]error
	frontEnd        compiler.Compiler
	linkCache       linkCache
}

func (c *driverCompiler) Close() (err error) {
	for _, w := range c.workersByEnv {
		err = errors.Join(err, w.Close())
	}
	return err
}
