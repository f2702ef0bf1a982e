package toolchain

import (
	"context"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
)

// Pipeline is what a toolchain compiles. A driver links its stages, and the other toolchains take each one alone.
type Pipeline struct {
	// Shaders has at most one shader of each stage.
	Shaders []*corpus.Shader
	// State is nil if a driver should derive it from the shaders' declarations.
	State *vulkan.State
}

// CompileShader compiles a pipeline that has only one shader.
func CompileShader(ctx context.Context, c Compiler, shader *corpus.Shader, target Target, variant Variant) (*Binary, error) {
	binaries, err := c.Compile(ctx, Pipeline{Shaders: []*corpus.Shader{shader}}, target, variant)
	if err != nil {
		return nil, err
	}
	return binaries[0], nil
}

// compileEachShader stops at the first error.
func (p Pipeline) compileEachShader(compile func(*corpus.Shader) (*Binary, error)) ([]*Binary, error) {
	binaries := make([]*Binary, len(p.Shaders))
	for i, shader := range p.Shaders {
		var err error
		if binaries[i], err = compile(shader); err != nil {
			return nil, err
		}
	}
	return binaries, nil
}
