package main

import (
	"fmt"
	"strings"
)

var suites = []suite{
	{"rx6900xt-latency", "rx6900xt", "rdna2-w32", "builtin", false, buildLatencyBenchmarks},
	{"rx6900xt-cache", "rx6900xt", "rdna2-w32", "builtin", false, buildCacheBenchmarks},
	{"rx6900xt-bandwidth", "rx6900xt", "rdna2-w32", "builtin", false, buildBandwidthBenchmarks},
	{"rx6900xt-stream", "rx6900xt", "rdna2-w32", "builtin", false, buildStreamBenchmarks},
	{"rdna2-strides", "rx6900xt", "rdna2-w32", "builtin", false, buildStrideBenchmarks},
	{"rx5700xt-loads", "rx6900xt", "rdna2-w32", "builtin", true, buildLoadBenchmarks},
	{"gen11-loads", "iris-xe", "gen12-simd16", "builtin", true, buildGen11LoadBenchmarks},
	{"dedispersion", "w6600", "rdna2-w32", "builtin", false, buildGLSLDedispersion},
	{"dedispersion", "w6600", "rdna2-w32", "llvm", false, buildOpenCLDedispersion},
	{"dedispersion", "w7800", "rdna3-w32", "llvm", false, buildOpenCLDedispersion},
	{"dedispersion", "w7800", "rdna3-w32", "radv", false, buildUnrolledDedispersion},
}

// maxDataKiB is the largest buffer that leaves room for the others within a script's limit.
const maxDataKiB = 240 << 10

// buildScript returns a script that runs a compute shader. Each buffer, such as "float SIZE 4 FILL 1",
// is bound as storage at its position.
func buildScript(source, grid string, buffers ...string) string {
	var declarations, bindings string
	for i, buffer := range buffers {
		declarations += fmt.Sprintf("BUFFER b%d DATA_TYPE %s\n", i, buffer)
		bindings += fmt.Sprintf("BIND BUFFER b%d AS storage DESCRIPTOR_SET 0 BINDING %[1]d\n", i)
	}
	return formatScript(source, declarations, bindings, grid)
}

func formatScript(source, declarations, bindings, grid string) string {
	return fmt.Sprintf("#!amber\nSHADER compute twin GLSL\n#version 450\n%s\nEND\n%s\nPIPELINE compute p\nATTACH twin\n%s\nEND\nRUN p %s\n", source, declarations, bindings, grid)
}

func computeGBPerSecond(byteCount float64) func(_, microseconds float64) float64 {
	return func(_, microseconds float64) float64 { return byteCount / microseconds / 1000 }
}

// buildLatencyBenchmarks chases one word in each line. The model has no prefetcher, so the order of the lines does not matter.
func buildLatencyBenchmarks(r record) []microbenchmark {
	const unrollCount, timedCount = 16, 4096
	lineCount := int(r.parseFloat("kib") * 8)
	step := fmt.Sprintf("pointer = next[pointer + position]; position = position == %du ? 0 : position + 32;\n", 32*(lineCount-1))
	build := func(loadCount int) string {
		return buildScript(fmt.Sprintf(`layout(local_size_x = 1) in;
layout(binding = 0) buffer A { uint next[]; };
layout(binding = 1) buffer B { uint result; };
void main() {
  uint pointer = gl_SubgroupInvocationID, position = 0;
  for (uint i = 0; i < %du; i++) {
    %s
  }
  result = pointer + 1;
}`, (loadCount+unrollCount-1)/unrollCount, strings.Repeat(step, unrollCount)), "1 1 1", fmt.Sprintf("uint32 SIZE %d FILL 0", 32*lineCount), "uint32 SIZE 1 FILL 0")
	}
	addExtension := strings.NewReplacer("#version 450", "#version 450\n#extension GL_KHR_shader_subgroup_basic : require", "twin GLSL", "twin GLSL TARGET_ENV spv1.3").Replace
	return []microbenchmark{{
		label: r["kib"] + " KiB", measuredValue: r.parseFloat("cycles"), script: addExtension(build(lineCount + timedCount)), baselineScript: addExtension(build(lineCount)),
		convertTime: func(cycles, _ float64) float64 { return cycles / timedCount },
	}}
}

func buildCacheBenchmarks(r record) []microbenchmark {
	kib := r.parseInt("kib")
	halfLength, passCount := kib*1024/32, 8192/kib
	source := fmt.Sprintf(`layout(local_size_x = 512) in;
layout(binding = 0) buffer A { vec4 a[]; };
layout(binding = 1) buffer B { vec4 result[]; };
layout(binding = 2) buffer C { uint zero; };
void main() {
  vec4 sum = vec4(0);
  uint t = gl_LocalInvocationIndex;
  for (int pass = 0; pass < %d; pass++) {
    t += zero;
    for (uint i = 0; i < %du; i += 512) sum += a[t + i] * a[t + i + %[2]du];
    sum *= 1.25;
  }
  result[gl_GlobalInvocationID.x] = sum;
}`, passCount, halfLength)
	script := buildScript(source, "40 1 1", fmt.Sprintf("float SIZE %d FILL 0", 8*halfLength), "float SIZE 81920 FILL 1", "uint32 SIZE 1 FILL 0")
	return []microbenchmark{{label: r["kib"] + " KiB", measuredValue: r.parseFloat("gb-per-second"), script: script, convertTime: computeGBPerSecond(float64(40 * passCount * kib << 10))}}
}

// buildBandwidthBenchmarks caps the data at maxDataKiB, which is already far past the last cache.
func buildBandwidthBenchmarks(r record) []microbenchmark {
	const groupCount = 200000
	chunkCount := min(r.parseInt("kib"), maxDataKiB) / 512
	source := fmt.Sprintf(`layout(local_size_x = 1024) in;
layout(binding = 0) buffer A { double a[]; };
layout(binding = 1) buffer B { double result[]; };
void main() {
  double sum = 0;
  for (uint i = 0; i < 32; i++) {
    uint index = 2048 * (%du * i + gl_WorkGroupID.x %% %[1]du) + gl_LocalInvocationIndex;
    sum += a[index] * a[index + 1024];
  }
  if (sum == 1233) result[gl_LocalInvocationIndex] = sum;
}`, chunkCount)
	script := buildScript(source, fmt.Sprint(groupCount, " 1 1"), fmt.Sprintf("double SIZE %d FILL 0", chunkCount<<16), "double SIZE 1024 FILL 0")
	return []microbenchmark{{label: r["kib"] + " KiB", measuredValue: r.parseFloat("gb-per-second"), script: script, convertTime: computeGBPerSecond(groupCount * 512 << 10)}}
}

// buildStreamBenchmarks uses arrays of 2²² doubles, which start outside the caches as the measured ones do.
func buildStreamBenchmarks(r record) (twins []microbenchmark) {
	const elementCount = 1 << 22
	size, groupsPerUnit := r.parseInt("workgroup"), r.parseInt("workgroups-per-cu")
	for _, kernel := range []struct {
		name, statement string
		byteCount       int
	}{
		{"init", "a[i] = 0.23lf;", 8},
		{"read", "double value = b[i]; if (value == 123.0lf) a[i] = value;", 8},
		{"scale", "a[i] = 1.2lf * b[i];", 16},
		{"triad", "a[i] = b[i] * d[i] + c[i];", 32},
		{"3pt", "a[i] = 0.5lf * b[i] - b[i + 1] + 0.5lf * b[i + 2];", 16},
		{"5pt", "a[i] = 0.25lf * (b[i] + b[i + 1] + b[i + 3] + b[i + 4]) - b[i + 2];", 16},
	} {
		source := fmt.Sprintf(`layout(local_size_x = %d) in;
layout(binding = 0) buffer A { double a[]; };
layout(binding = 1) buffer B { double b[]; };
layout(binding = 2) buffer C { double c[]; };
layout(binding = 3) buffer D { double d[]; };
layout(binding = 4) buffer E { uint zero; };
shared uint unused[%d];
void main() {
  uint i = gl_GlobalInvocationID.x;
  %s
  if (zero != 0) { unused[i] = i; barrier(); a[i] = unused[zero]; }
}`, size, 16384/groupsPerUnit-256, kernel.statement)
		array, groupCount := fmt.Sprintf("double SIZE %d FILL 0", elementCount+4), elementCount/size
		script := buildScript(source, fmt.Sprint(groupCount, " 1 1"), array, array, array, array, "uint32 SIZE 1 FILL 0")
		baseline := strings.Replace(script, fmt.Sprint("RUN p ", groupCount), fmt.Sprint("RUN p ", groupCount/4), 1)
		twins = append(twins, microbenchmark{
			label: fmt.Sprintf("%s %dx%d", kernel.name, size, groupsPerUnit), measuredValue: r.parseFloat(kernel.name), script: script, baselineScript: baseline,
			convertTime: computeGBPerSecond(float64((groupCount - groupCount/4) * size * kernel.byteCount)),
		})
	}
	return twins
}

func buildStrideBenchmarks(r record) []microbenchmark {
	const iterationCount = 128
	n, width, base := r.parseInt("n"), 1024, fmt.Sprintf("%su * (gl_LocalInvocationIndex %% 64)", r["n"])
	if r["kind"] == "block" {
		width, base = n, "gl_LocalInvocationID.x + 4098 * (1 + gl_LocalInvocationID.y % 32)"
	}
	source := fmt.Sprintf(`layout(local_size_x = %d, local_size_y = %d) in;
layout(binding = 0) buffer A { %s a[]; };
layout(binding = 1) buffer B { %[3]s result[]; };
layout(binding = 2) buffer C { uint zero; };
void main() {
  uint base = %s;
  %[3]s sum = 0;
  for (int i = 0; i < %[5]d; i++) {
    base += zero;
    for (uint j = 0; j < 32; j += 8) sum += a[base + j] * a[base + j + 4];
  }
  result[gl_LocalInvocationIndex] = sum;
}`, width, 1024/width, r["type"], base, iterationCount)
	script := buildScript(source, "1 1 1", r["type"]+" SIZE 140000 FILL 1", r["type"]+" SIZE 1024 FILL 0", "uint32 SIZE 1 FILL 0")
	return []microbenchmark{{
		label: r["type"] + " " + r["kind"] + " " + r["n"], measuredValue: r.parseFloat("cycles"), script: script,
		convertTime: func(cycles, _ float64) float64 { return cycles / (iterationCount * 8 * 32) },
	}}
}
