// Package toolchain provides one interface to the built-in compiler, Vulkan drivers and LLVM.
package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// Toolchain is a compiler with its targets and variants.
type Toolchain interface {
	Version() string
	Targets() []Target
	// Variants starts with the default.
	Variants() []Variant
	// SetOption sets one option of a variant. The error lists the valid options.
	SetOption(v *Variant, name, value string) error
	// NewCompiler returns a compiler for one goroutine.
	NewCompiler() Compiler
}

// Compiler compiles one pipeline at a time.
type Compiler interface {
	// Compile returns a binary for each shader. Its error is an *ir.UnsupportedError for valid input that needs a missing feature.
	Compile(ctx context.Context, pipeline Pipeline, target Target, variant Variant) ([]*Binary, error)
	Close() error
}

// RelaxationCapturer is a Compiler whose binaries are not external.
type RelaxationCapturer interface {
	// CaptureRelaxation returns the IR before and after the one pass that may change floating-point results.
	CaptureRelaxation(shader *corpus.Shader, target Target, variant Variant) (before, after *ir.Func, err error)
}

// Variant is a named set of options.
type Variant struct {
	Name string
	// Passes are the options of the built-in compiler.
	Passes option.Set
	// ExternalOptions holds the flags or environment variables of an external toolchain.
	ExternalOptions []string
	// Verify runs the built-in compiler's verifiers after each pass. It does not change the code.
	Verify bool
}

// toolchainConstructors holds the constructor of each kind of toolchain.
var toolchainConstructors = map[string]func(context.Context, Settings) (Toolchain, error){
	bench.BuiltinToolchain: func(context.Context, Settings) (Toolchain, error) { return builtinToolchain{}, nil },
	"radv":                 radvBackend.openToolchain,
	"anv":                  anvBackend.openToolchain,
	"llvm":                 openLLVM,
}

// ListNames lists the toolchains that can be opened.
func ListNames(configured map[string]config.Toolchain) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(toolchainConstructors)), maps.Keys(configured))
	slices.Sort(names)
	return slices.Compact(names)
}

// Open returns the named toolchain, which needs no section in the configuration if it is named for its kind.
// Its programs run in the directory dir, which paths in the settings are relative to.
func Open(ctx context.Context, name, dir string, configured map[string]config.Toolchain) (Toolchain, error) {
	return OpenWithOptions(ctx, name, dir, configured, OpenOptions{})
}

// OpenWithOptions is Open with options.
func OpenWithOptions(ctx context.Context, name, dir string, configured map[string]config.Toolchain, options OpenOptions) (Toolchain, error) {
	settings := Settings{configured[name], dir, options}
	kind := cmp.Or(settings.Kind, name)
	if toolchainConstructors[kind] == nil {
		return nil, fmt.Errorf("unknown toolchain %q; expected one of %s", kind, strings.Join(ListNames(configured), ", "))
	}
	return toolchainConstructors[kind](ctx, settings)
}
