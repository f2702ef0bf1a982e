package corpus

import (
	"cmp"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// kernelLanguageBySuffix lists the source languages that are passed to a toolchain without a front end.
var kernelLanguageBySuffix = map[string]string{".ll": amber.LLVMIR, ".cl": amber.OpenCL}

var (
	llvmFunctionPattern = lazyregexp.New(`(?m)^define\b(?:[^@\n]*\b(amdgpu_\w+))?[^@\n]*@(?:"([^"]+)"|([-\w$.]+))\(`)
	openCLKernelPattern = lazyregexp.New(`\b(?:__)?kernel\b[^;{}]*?\bvoid\s+(?:__attribute__\s*\(\(.*?\)\)+\s*)*(\w+)\s*\(`)
)

var stageByCallingConvention = map[string]string{
	"amdgpu_kernel": "compute", "amdgpu_cs": "compute", "amdgpu_ps": "fragment", "amdgpu_vs": "vertex",
	"amdgpu_gs": "geometry", "amdgpu_hs": "tessellation-control",
}

// prepareKernel makes a shader of a source that needs no front end.
func (c *Corpus) prepareKernel(s *Shader, language string, item Item, main sourceFile, virtualFiles map[string]string) {
	s.Language, s.Defines = language, item.permutation.Defines
	c.collectSources(s, item, new(config.FrontEnd), main, virtualFiles)
}

// loadKernels makes a shader of each function of LLVM IR, or each kernel of OpenCL C.
func (c *Corpus) loadKernels(language string, item Item, text string) (list []*Shader) {
	file, seen := new(Shader), map[string]bool{}
	if c.prepareKernel(file, language, item, sourceFile{item.path, text}, nil); file.Err != nil {
		return []*Shader{file}
	}
	add := func(name, stage string) {
		if !seen[name] {
			s := *file
			s.Key, s.EntryPoint = bench.Key{Shader: name, Stage: stage}, name
			list, seen[name] = append(list, &s), true
		}
	}
	if language == amber.LLVMIR {
		for _, m := range llvmFunctionPattern.FindAllStringSubmatch(text, -1) {
			add(m[2]+m[3], cmp.Or(stageByCallingConvention[m[1]], "function"))
		}
	} else {
		for _, m := range openCLKernelPattern.FindAllStringSubmatch(removeComments(text), -1) {
			add(m[1], "compute")
		}
	}
	if list == nil {
		file.Err = ir.NewUnsupportedError("files without a kernel or function")
		return []*Shader{file}
	}
	return list
}

// LanguageLLVMIR is the Language of a shader written in LLVM IR.
const LanguageLLVMIR = amber.LLVMIR
