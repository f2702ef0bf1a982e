package toolchain_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus/fossilize/fossilizetest"
	"github.com/shaderbench/shaderbench/bench/measure"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// In these stages, a driver moves the uniform varying and the scaling to the other stage, and removes the unused output.
var linkedSources = []shaderSource{
	{"vert", `layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(binding = 0) uniform U { vec4 offset; };
layout(push_constant) uniform P { float scale; };
layout(location = 0) out vec4 unused;
layout(location = 3) out vec4 varied;
layout(location = 5) out vec4 constant;
void main() { gl_Position = position * scale; unused = exp2(tint); varied = sqrt(abs(tint)); constant = offset; }`},
	{"frag", `layout(location = 3) in vec4 varied;
layout(location = 5) in vec4 constant;
layout(binding = 0) uniform U { vec4 offset, gain; };
layout(binding = 1) uniform sampler2D image;
layout(push_constant) uniform P { layout(offset = 16) float bias; };
layout(location = 0) out vec4 color;
void main() { color = (varied * gain + constant * bias) * texture(image, varied.zw * 3.0 - 1.0) * (gl_FrontFacing ? 0.5 : 2.0); color.a *= 1e-33; }`},
}

// linkedState selects what differs from a pipeline of 32-bit formats and plain descriptors.
type linkedState struct {
	uniformBinding, samplerBinding, tintAttribute, extraState string
	colorFormat                                               int
}

var linkedStates = map[string]linkedState{
	"plain":                 {},
	"dynamic buffer":        {uniformBinding: `,"descriptorType":8`},
	"inline block":          {uniformBinding: `,"descriptorType":1000138000,"descriptorCount":32`},
	"immutable sampler":     {samplerBinding: `,"immutableSamplers":[#10]`},
	"bgra8 attribute":       {tintAttribute: `,"format":44`},
	"snorm16 attribute":     {tintAttribute: `,"format":92`},
	"instanced attribute":   {tintAttribute: `,"binding":2,"offset":0,"format":64`},
	"aliased attribute":     {tintAttribute: `,"offset":0`},
	"robust vertex input":   {extraState: `,"pNext":[{"sType":1000068000,"vertexInputs":2},{"sType":1000044002,"colorAttachmentFormats":[109]}]`},
	"dynamic vertex input":  {extraState: `,"dynamicState":{"dynamicState":[1000352000]}`},
	"dynamic write mask":    {extraState: `,"dynamicState":{"dynamicState":[1000455012]},"colorBlendState":{"attachments":[{}]}`},
	"write mask":            {extraState: `,"colorBlendState":{"attachments":[{"colorWriteMask":5}]}`},
	"culled front":          {extraState: `,"rasterizationState":{"cullMode":1,"lineWidth":1}`},
	"unorm8 target":         {colorFormat: 37},
	"unorm16 target":        {colorFormat: 91},
	"float16 target":        {colorFormat: 97},
	"red and alpha exports": {colorFormat: 100, extraState: `,"multisampleState":{"alphaToCoverageEnable":1}`},
}

// writeLinkedArchive relies on a repeated JSON member replacing the earlier one.
func writeLinkedArchive(t *testing.T, states map[string]linkedState) (dir string, namesByShader map[string]string) {
	a, namesByShader := fossilizetest.NewArchive(), map[string]string{}
	addModules(t, a, linkedSources)
	a.AddObject("samplers", 0x10, `{"magFilter":1,"addressModeU":3,"addressModeV":1,"borderColor":4,"maxLod":1.3}`)
	for name, s := range states {
		hash := uint64(0x100 + len(namesByShader))
		namesByShader[fmt.Sprintf("game.foz:%016x", hash)] = name
		a.AddObject("setLayouts", hash, `{"bindings":[{"descriptorType":6,"descriptorCount":1,"stageFlags":17`+s.uniformBinding+
			`},{"binding":1,"descriptorType":1,"descriptorCount":1,"stageFlags":17`+s.samplerBinding+`}]}`)
		a.AddObject("pipelineLayouts", hash, fmt.Sprintf(`{"setLayouts":["%016x"],"pushConstantRanges":[{"stageFlags":17,"size":32}]}`, hash))
		a.AddObject("graphicsPipelines", hash, fmt.Sprintf(`{"layout":"%016x","inputAssemblyState":{"topology":3},`+
			`"stages":[{"stage":1,"module":#1},{"stage":16,"module":#2}],"pNext":[{"sType":1000044002,"colorAttachmentFormats":[%d]}],`+
			`"vertexInputState":{"bindings":[{"stride":32},{"binding":2,"stride":4,"inputRate":1}],`+
			`"attributes":[{"format":109},{"location":1,"format":109,"offset":16%s}]}%s}`, hash, cmp.Or(s.colorFormat, 109), s.tintAttribute, s.extraState))
	}
	return writeTempFiles(t, map[string]string{"game.foz": string(a.Data)}), namesByShader
}

func TestLinkedCodeRunsWithRecordedState(t *testing.T) {
	requireKnownLayout(t)
	dir, names := writeLinkedArchive(t, linkedStates)
	request := measure.Request{Dir: dir, Paths: []string{"."}, Targets: []string{"rdna2-w32"}, KeepDetail: true}
	workloads := map[bench.Key]bench.Hash{}
	for _, r := range runRequest(t, newArchiveConfig(t, bench.BuiltinToolchain), request) {
		if workloads[r.Key] = r.WorkloadHash; r.Status != bench.OK {
			t.Errorf("%s: the built-in %s shader is %s: %s", names[r.Shader], r.Stage, r.Status, r.Reason)
		}
	}
	request.Targets = newerRADVTargets
	expectStatus(t, runRequest(t, newArchiveConfig(t, "radv"), request), bench.OK)
	request.Targets = []string{"rdna2-w32"}
	for _, r := range runRequest(t, newArchiveConfig(t, "radv"), request) {
		if r.Status != bench.OK || r.WorkloadHash != workloads[r.Key] {
			t.Errorf("%s: the %s shader is %s (%s) on workload %s, expected ok on %s", names[r.Shader], r.Stage, r.Status, r.Reason, r.WorkloadHash, workloads[r.Key])
		} else if profile := r.Detail.Profile; int(profile[len(profile)-1].Offset) >= len(r.Detail.Code) {
			t.Errorf("%s: the %s shader's profile is not that of its code", names[r.Shader], r.Stage)
		}
	}
}

func TestANVRunsLinkedCodeWithRecordedState(t *testing.T) {
	requireKnownLayout(t)
	dir, names := writeLinkedArchive(t, linkedStates)
	for _, r := range runRequest(t, newConfig(t, "anv", newPeerSettings(t, "brw")), measure.Request{Dir: dir, Paths: []string{"."}, Targets: []string{"gen12-simd16"}}) {
		if expected := map[bool]bench.Status{true: bench.Static, false: bench.OK}[names[r.Shader] == "inline block"]; r.Status != expected {
			t.Errorf("%s: the %s shader is %s (%s), expected %s", names[r.Shader], r.Stage, r.Status, r.Reason, expected)
		}
	}
}

func TestFaultyVaryingFailsBothLinkedStages(t *testing.T) {
	requireKnownLayout(t)
	dir, names := writeLinkedArchive(t, map[string]linkedState{"plain": {}, "unorm8 target": {colorFormat: 37}})
	plan := newPlan(t, newArchiveConfig(t, "radv"), measure.Request{Dir: dir, Paths: []string{"."}, Targets: []string{"rdna2-w32"}})
	// The square root is in the vertex shader, and only a varying depends on it.
	plan.Toolchain = codePatcher{Toolchain: plan.Toolchain, patchInstruction: replaceOpcode(isa.VSqrtF32, isa.VFractF32)}
	for _, r := range runPlan(t, plan) {
		if r.Status != bench.Wrong || !strings.Contains(r.Reason, "buffer outputs") {
			t.Errorf("%s: with a faulty varying, the %s shader is %s (%s), expected wrong", names[r.Shader], r.Stage, r.Status, r.Reason)
		}
	}
}

func TestLinkedCodeThatCannotRunHasNoCycles(t *testing.T) {
	requireKnownLayout(t)
	dir, reasons := writeLinkedArchive(t, map[string]linkedState{
		"overlaps another":        {tintAttribute: `,"offset":4`},
		"discards its primitives": {extraState: `,"rasterizationState":{"rasterizerDiscardEnable":1,"lineWidth":1}`},
	})
	for _, r := range runRequest(t, newArchiveConfig(t, "radv"), measure.Request{Dir: dir, Paths: []string{"."}, Targets: []string{"rdna2-w32"}}) {
		if _, hasCycles := r.Values[bench.Cycles]; hasCycles || r.Status != bench.Static || !strings.Contains(r.Reason, reasons[r.Shader]) {
			t.Errorf("the %s shader is %s (%s), expected static because it %s", r.Stage, r.Status, r.Reason, reasons[r.Shader])
		}
	}
}
